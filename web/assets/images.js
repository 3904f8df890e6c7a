import { button, fill, html, outsideLink, recordLink, webUrl } from "./dom.js";
import { plural, shortUrl } from "./format.js";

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
function picture(hit) {
  return html("img", {
    referrerpolicy: "no-referrer",
    loading: "lazy",
    alt: hit.alt ?? "",
    src: webUrl(hit.url),
  });
}

/** @param {() => ImageHit[]} shown */
function makePreview(shown) {
  const dialog = html("dialog", { class: "preview", "aria-label": "Image preview" });
  const content = html("div");
  /** @type {?ImageHit} */
  let current = null;

  /** @param {ImageHit} hit */
  function open(hit) {
    current = hit;
    const image = picture(hit);
    const size = html("span", { class: "muted" });
    image.addEventListener("load", () => fill(size, `${image.naturalWidth} × ${image.naturalHeight}`));
    const links = [outsideLink(hit.page, "Visit page"), outsideLink(hit.url, "Open image")];
    fill(
      content,
      html("div", { class: "stage" }, image),
      html("h2", { dir: "auto" }, hit.alt ?? hit.snippet),
      html("cite", {}, shortUrl(hit.page)),
      html("p", { class: "actions" }, ...links, recordLink(hit.page, "Details"), size),
    );
    if (!dialog.open) dialog.showModal();
  }

  /** @param {number} by */
  function step(by) {
    const hits = shown();
    const next = current && hits[hits.indexOf(current) + by];
    if (next) open(next);
  }

  dialog.addEventListener("keydown", ({ key }) => step({ ArrowLeft: -1, ArrowRight: 1 }[key] ?? NaN));
  dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
  const controls = html(
    "div",
    { class: "controls" },
    button({ "aria-label": "Previous image" }, () => step(-1), "←"),
    button({ "aria-label": "Next image" }, () => step(1), "→"),
    button({ "aria-label": "Close", autofocus: true }, () => dialog.close(), "×"),
  );
  return { dialog: fill(dialog, controls, content), open };
}

/** @param {ImageHit[]} found */
export function imageGrid(found) {
  const hits = found.filter(mayLoad);
  const broken = new Set(found.filter((hit) => !mayLoad(hit)));
  const note = html("p", { class: "muted" });
  const tell = () => fill(note, `Hidden: ${plural(broken.size, "image")} that didn’t load.`);
  if (broken.size > 0) tell();
  const preview = makePreview(() => hits.filter((hit) => !broken.has(hit)));
  const tiles = hits.map((hit) => {
    const image = picture(hit);
    const caption = [
      html("b", { dir: "auto" }, hit.alt ?? hit.snippet),
      html("cite", {}, shortUrl(hit.page)),
    ];
    const tile = html(
      "li",
      {},
      button({}, () => preview.open(hit), image, ...caption),
    );
    image.addEventListener("error", () => {
      tile.hidden = true;
      broken.add(hit);
      tell();
    });
    return tile;
  });
  return html("div", {}, html("ul", { class: "grid" }, ...tiles), note, preview.dialog);
}
