import { button, html, outsideLink, urlText } from "./dom.js";
import { ImagePreview } from "./image_preview.js";
import { caption, picture } from "./picture.js";
import { recall, remember } from "./router.js";

/** @import {ImageHit, Results} from "./api.js" */

/**
 * One page of images, each with its caption and its page, whether or not it loads.
 * @param {Results<ImageHit>} found
 * @param {number} offset The position of its first result among all.
 * @param {import("./image_preview.js").LoadResults} load Gives the other pages, for the preview.
 * @param {AbortSignal} left
 */
export function imageGrid(found, offset, load, left) {
  const preview = new ImagePreview(found, offset, load);
  const tiles = found.results.map((hit, i) => {
    const open = () => {
      remember("opened tile", i);
      preview.open(offset + i);
    };
    const opener = button({}, open, picture(hit), html("b", { dir: "auto" }, caption(hit)));
    return html("li", {}, opener, html("cite", {}, outsideLink(hit.page, urlText(hit.page))));
  });
  // By the time this runs, the caller has put the grid in the document, unless it is empty.
  queueMicrotask(() => {
    if (!preview.element.isConnected) return;
    // A dialog that closes gives the focus back to what had it before, also if Back has opened it again.
    tiles[recall("opened tile")]?.querySelector("button")?.focus({ preventScroll: true });
    preview.start(left);
  });
  return html("div", {}, html("ul", { class: "grid" }, ...tiles), preview.element);
}
