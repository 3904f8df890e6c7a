// The large view of one image, which steps through all the results of a search, page after page.

import { address } from "./api.js";
import { button, explain, fill, html, urlText, webUrl } from "./dom.js";
import { count } from "./format.js";
import { caption, picture } from "./picture.js";
import { onOverlay, setOverlay } from "./router.js";

/**
 * @import {ImageHit, Results} from "./api.js"
 * @typedef {(offset: number) => Promise<Results<ImageHit>>} LoadResults
 */

/** @param {string} text */
const outward = (text) => html("a", { rel: "noreferrer noopener" }, text);

// The links and buttons are made once and then only changed, so whichever has the focus keeps it.
export class ImagePreview {
  element = html("dialog", { class: "preview", "aria-label": "Image preview" });
  #stage = html("div", { class: "stage" });
  #caption = html("h2", { dir: "auto" });
  #source = html("cite");
  #size = html("span", { class: "muted" });
  #counter = html("p", { class: "muted", role: "status" });
  #links = { page: outward("Visit page"), image: outward("Open image"), details: html("a", {}, "Details") };
  #previous = button({ "aria-label": "Previous image" }, () => this.#step(-1), "←");
  #next = button({ "aria-label": "Next image" }, () => this.#step(1), "→");

  /** @type {Map<number, ImageHit>} The results that are known, by their position among all. */
  #hits = new Map();
  /** @type {?number} */
  #position = null;
  #total = 0;
  #totalIsExact = true;
  #pageSize;
  #load;

  /**
   * @param {Results<ImageHit>} found
   * @param {number} offset The position of its first result.
   * @param {LoadResults} load
   */
  constructor(found, offset, load) {
    this.#learn(found, offset);
    this.#pageSize = found.results.length;
    this.#load = load;
    const close = button({ "aria-label": "Close", autofocus: true }, () => this.element.close(), "×");
    const actions = html("p", { class: "actions" }, ...Object.values(this.#links), this.#size);
    fill(
      this.element,
      html("div", { class: "controls" }, this.#previous, this.#next, this.#counter, close),
      html("div", {}, this.#stage, this.#caption, this.#source, actions),
    );
    this.element.addEventListener("click", ({ target }) => target === this.element && this.element.close());
    this.element.addEventListener("close", () => this.#position !== null && setOverlay(null));
  }

  /** @param {number} position */
  open(position) {
    setOverlay(`${position}`);
  }

  /**
   * Makes the preview follow the browser's history and the arrow keys. It must be in the document by now.
   * @param {AbortSignal} left
   */
  start(left) {
    onOverlay((overlay) => this.#show(overlay === null ? null : Number(overlay)), left);
    addEventListener("keydown", (event) => this.#onKey(event), { signal: left });
    left.addEventListener("abort", () => this.#show(null));
  }

  /** @param {KeyboardEvent} event */
  #onKey({ key, altKey, ctrlKey, metaKey }) {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (by && !altKey && !ctrlKey && !metaKey) this.#step(by);
  }

  /** @param {number} by */
  #step(by) {
    const position = (this.#position ?? NaN) + by;
    if (position >= 0 && position < this.#total) this.open(position);
  }

  /**
   * @param {Results<ImageHit>} found
   * @param {number} offset
   */
  #learn({ results, total, total_is_exact }, offset) {
    results.forEach((hit, i) => this.#hits.set(offset + i, hit));
    [this.#total, this.#totalIsExact] = [total, total_is_exact];
  }

  /** @param {?number} position Null closes the preview. */
  async #show(position) {
    this.#position = position;
    if (position === null) return this.element.close();
    if (!this.element.open) this.element.showModal();
    let problem = "There are no more images.";
    if (!this.#hits.has(position)) {
      const offset = position - (position % this.#pageSize);
      await this.#load(offset).then(
        (found) => this.#learn(found, offset),
        (error) => (problem = explain(error)),
      );
      if (position !== this.#position) return;
    }
    const hit = this.#hits.get(position);
    if (hit) this.#draw(hit, position);
    else fill(this.#counter, problem);
  }

  /**
   * @param {ImageHit} hit
   * @param {number} position
   */
  #draw(hit, position) {
    fill(this.#size);
    const image = picture(hit, ({ naturalWidth, naturalHeight }) => {
      if (image.isConnected) fill(this.#size, `${naturalWidth} × ${naturalHeight}`);
    });
    fill(this.#stage, image);
    fill(this.#caption, caption(hit));
    fill(this.#source, urlText(hit.page));
    fill(
      this.#counter,
      `${count(position + 1)} of ${this.#totalIsExact ? "" : "at least "}${count(this.#total)}`,
    );
    this.#links.page.href = webUrl(hit.page) ?? "";
    this.#links.image.href = webUrl(hit.url) ?? "";
    this.#links.details.href = address("/page", { url: hit.page });
    // A button that was really disabled would lose the focus.
    this.#previous.ariaDisabled = String(position === 0);
    this.#next.ariaDisabled = String(position + 1 >= this.#total);
  }
}
