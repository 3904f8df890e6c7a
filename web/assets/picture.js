// An image from a crawled site, or a note in its place.

import { fill, html, webUrl } from "./dom.js";
import { shortUrl } from "./format.js";

/** @import {ImageHit} from "./api.js" */

const localHost = /^[^.]*\.?$|^[\d.]+$|\.(localhost|local|internal|lan|home\.arpa)\.?$/;

/**
 * A crawled page must not make the browser reach into the viewer's network. An image at an IP address or a
 * local name is loaded only from the very server that its page was crawled from.
 * @param {ImageHit} hit
 */
function mayLoad(hit) {
  if (!URL.canParse(hit.url) || !URL.canParse(hit.page)) return false;
  const image = new URL(hit.url);
  return !localHost.test(image.hostname) || image.host === new URL(hit.page).host;
}

/** @param {ImageHit} hit */
export function caption(hit) {
  return hit.alt || hit.snippet || shortUrl(hit.url);
}

/**
 * @param {ImageHit} hit
 * @param {(image: HTMLImageElement) => void} [onLoad]
 */
export function picture(hit, onLoad) {
  const frame = html("span", { class: "picture" });
  const giveUp = (/** @type {string} */ reason) => fill(frame, html("span", { class: "absent" }, reason));
  if (!mayLoad(hit)) return giveUp("Not loaded from a local address");
  const image = html("img", {
    referrerpolicy: "no-referrer",
    loading: "lazy",
    alt: hit.alt ?? "",
    src: webUrl(hit.url),
  });
  image.addEventListener("load", () => onLoad?.(image));
  image.addEventListener("error", () => giveUp("The image didn’t load"));
  return fill(frame, image);
}
