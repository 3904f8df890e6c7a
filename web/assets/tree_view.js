import { svg } from "./dom.js";
import { Folds } from "./folds.js";
import { patch } from "./patch.js";
import { Tree } from "./tree.js";
import { box, connector, drawPlace, indent, rowHeight } from "./tree_shapes.js";
import { Viewport } from "./viewport.js";

/** @import {Branch, Place} from "./tree.js" */

/** Only this many rows above and below the middle of the frame are in the document, so any map is quick. */
const rowsEachWay = 800;

/** Draws a Tree, and folds it and selects in it by pointer and by keyboard. */
export class TreeView {
  tree = new Tree([]);
  folds = new Folds();
  /** The name of the selected domain, which may be folded away. */
  selected = "";

  /** @type {Place[]} */
  #places = [];
  /** The index of the place that the keys act on. It is the selected one, unless it is a "Show more". */
  #cursor = -1;
  #columnWidth = 0;
  #middleRow = 0;

  /**
   * @param {() => void} onChange Called when the user has selected or folded something.
   * @param {() => void} onMove Called when the drawing has been panned or zoomed.
   */
  constructor(onChange, onMove) {
    this.onChange = onChange;
    this.drawing = svg("g");
    this.element = svg("svg", { class: "tree", role: "tree", "aria-label": "Domains" }, this.drawing);
    this.viewport = new Viewport(this.element, this.drawing, () => {
      if (Math.abs(this.#rowInMiddle() - this.#middleRow) > rowsEachWay / 2) this.#render();
      onMove();
    });
    this.element.addEventListener("click", (event) => this.#onClick(event));
    this.element.addEventListener("keydown", (event) => this.#onKey(event));
  }

  get showsSelection() {
    return this.#indexOf(this.selected) >= 0;
  }

  /** Lays the tree out again. What the user is looking at stays where it is on the screen. */
  draw() {
    const anchor = this.#anchor();
    const before = anchor && this.#boxOf(anchor);
    const narrow = this.element.clientWidth < 2.5 * box.width;
    this.#columnWidth = indent + (narrow ? 0 : box.width);
    this.#places = this.tree.layout(this.folds, narrow);
    this.#cursor = this.#indexOf(this.selected);
    const moved = anchor && this.#places[this.#indexOf(anchor.branch.name)];
    if (before && moved) {
      const [after, { scale }] = [this.#boxOf(moved), this.viewport.position];
      this.viewport.pan((before.x - after.x) * scale, (before.y - after.y) * scale);
    }
    this.#render();
  }

  /** @param {number} smallest The scale below which it shows the top left instead of the whole. */
  fit(smallest) {
    const columns = this.#places.reduce((most, { column }) => Math.max(most, column), 0);
    const width = columns * this.#columnWidth + box.width;
    const height = (this.#places.at(-1)?.row ?? 0) * rowHeight + box.height;
    this.viewport.fit({ x: 0, y: -box.height / 2, width, height }, smallest);
  }

  /**
   * Brings a domain into view.
   * @param {Branch} branch
   */
  reveal(branch) {
    this.folds.expose(branch);
    this.draw();
    this.viewport.reveal(this.#boxOf(this.#places[this.#indexOf(branch.name)]));
  }

  /**
   * Brings a domain into view, selects it and gives it the focus.
   * @param {Branch} branch
   */
  goTo(branch) {
    this.reveal(branch);
    this.#moveTo(this.#indexOf(branch.name));
  }

  /** @param {string} name */
  #indexOf(name) {
    return this.#places.findIndex(({ branch, more }) => more === 0 && branch.name === name);
  }

  /** @param {Place} place */
  #boxOf({ column, row }) {
    return { x: column * this.#columnWidth, y: row * rowHeight - box.height / 2, ...box };
  }

  #rowInMiddle() {
    const { y, height } = this.viewport.visible;
    return (y + height / 2) / rowHeight;
  }

  /** The selected domain if it is in the frame, or else the first that is. */
  #anchor() {
    const { y, height } = this.viewport.visible;
    const inFrame = this.#places.filter(
      ({ row, more }) => more === 0 && row * rowHeight >= y && row * rowHeight <= y + height,
    );
    return inFrame.find(({ branch }) => branch.name === this.selected) ?? inFrame.at(0);
  }

  #render() {
    this.#middleRow = this.#rowInMiddle();
    const [top, bottom] = [this.#middleRow - rowsEachWay, this.#middleRow + rowsEachWay];
    const edges = this.#places
      .filter(({ row, rowAbove }) => row >= top && rowAbove <= bottom)
      .map((place) => connector(place, this.#columnWidth));
    const near = [...this.#places.entries()].filter(([, { row }]) => row >= top && row <= bottom);
    const tabStop = near.some(([index]) => index === this.#cursor) ? this.#cursor : near.at(0)?.[0];
    const nodes = near.map(([index, place]) =>
      drawPlace(place, this.#columnWidth, {
        "data-index": index,
        tabindex: index === tabStop ? 0 : -1,
        "aria-selected": String(place.more === 0 && place.branch.name === this.selected),
      }),
    );
    const hadFocus = this.element.contains(document.activeElement);
    patch(this.drawing, [svg("path", { class: "edges", d: edges.join("") }), ...nodes]);
    if (hadFocus) this.#focus();
  }

  #focus() {
    const node = this.drawing.querySelector("[tabindex='0']");
    if (node instanceof SVGElement) node.focus({ preventScroll: true });
  }

  /** @param {number} index */
  #moveTo(index) {
    this.#cursor = Math.min(Math.max(index, 0), this.#places.length - 1);
    const place = this.#places[this.#cursor];
    if (place.more === 0) this.selected = place.branch.name;
    this.viewport.reveal(this.#boxOf(place));
    this.#render();
    this.#focus();
    this.onChange();
  }

  /** @param {number} index */
  #toggle(index) {
    const { branch, more } = this.#places[index];
    if (more > 0) this.folds.showAllChildren(branch);
    else if (branch.children.length > 0) this.folds.toggle(branch);
    this.draw();
    this.#moveTo(index);
  }

  /** @param {Event} event */
  #targetOf({ target }) {
    const node = target instanceof Element ? target.closest("[data-index]") : null;
    return node && Number(node.getAttribute("data-index"));
  }

  /**
   * A click selects a domain and opens it. Only its handle folds it again.
   * @param {MouseEvent} event
   */
  #onClick(event) {
    const index = this.#targetOf(event);
    if (index === null) return;
    const onHandle = event.target instanceof Element && event.target.closest(".fold");
    if (this.#places[index].open && !onHandle) this.#moveTo(index);
    else this.#toggle(index);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const index = this.#targetOf(event);
    if (index === null || event.ctrlKey || event.metaKey || event.altKey) return;
    const { parent, open } = this.#places[index];
    const screenful = Math.floor(this.viewport.visible.height / rowHeight);
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      ArrowUp: () => this.#moveTo(index - 1),
      ArrowDown: () => this.#moveTo(index + 1),
      ArrowLeft: () =>
        open ? this.#toggle(index) : this.#moveTo(parent ? this.#places.indexOf(parent) : index),
      ArrowRight: () => (open ? this.#moveTo(index + 1) : this.#toggle(index)),
      PageUp: () => this.#moveTo(index - screenful),
      PageDown: () => this.#moveTo(index + screenful),
      Home: () => this.#moveTo(0),
      End: () => this.#moveTo(Infinity),
      Enter: () => this.#toggle(index),
      " ": () => this.#toggle(index),
      "+": () => this.viewport.zoom(1.25),
      "-": () => this.viewport.zoom(0.8),
    };
    const action = actions[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }
}
