import { fill, svg } from "./dom.js";
import { count } from "./format.js";
import { Viewport } from "./viewport.js";

/**
 * @import {Domain} from "./api.js"
 * @import {Place, Tree} from "./tree.js"
 */

const box = { width: 232, height: 30 };
const rowHeight = 38;
const indent = 28;
const longestLabel = 24;

/**
 * @param {Place} place
 * @param {number} columnWidth
 */
function connector({ parent, column, row }, columnWidth) {
  if (!parent) return "";
  const [x, top, y] = [column * columnWidth, parent.row * rowHeight, row * rowHeight];
  return y === top ? `M${x - columnWidth} ${y}H${x}` : `M${x - indent / 2} ${top}V${y - 10}q0 10 10 10H${x}`;
}

/**
 * @param {Place} place
 * @param {number} columnWidth
 */
function drawPlace({ branch, more, column, row }, columnWidth) {
  const name = more > 0 ? `Show ${count(more)} more…` : (branch.domain?.domain ?? "");
  const status = more > 0 ? "more" : (branch.domain?.status ?? "");
  const folds = more === 0 && branch.children.length > 0;
  return svg(
    "g",
    {
      class: `node ${status}${more === 0 && branch.matches ? " match" : ""}`,
      transform: `translate(${column * columnWidth} ${row * rowHeight})`,
      role: "treeitem",
      tabindex: -1,
      "aria-label": more > 0 ? name : `${name}, ${status}`,
      "aria-level": column + 1,
      "aria-expanded": folds && String(branch.open),
    },
    svg("title", {}, name),
    svg("rect", { y: -box.height / 2, ...box, rx: 8 }),
    svg("circle", { cx: 14, r: 4 }),
    svg("text", { x: 26 }, name.length > longestLabel ? `${name.slice(0, longestLabel - 1)}…` : name),
    folds &&
      svg("text", { class: "fold", x: box.width - 10 }, branch.open ? "−" : `+${count(branch.size - 1)}`),
  );
}

/** Draws a Tree, and folds it by pointer and by keyboard. */
export class TreeView {
  /** @type {Place[]} */
  #places = [];
  /** @type {SVGGElement[]} */
  #nodes = [];

  /**
   * @param {Tree} tree
   * @param {(domain: Domain) => void} onSelect
   */
  constructor(tree, onSelect) {
    this.tree = tree;
    this.onSelect = onSelect;
    this.drawing = svg("g");
    this.element = svg("svg", { class: "tree", role: "tree", "aria-label": "Domains" }, this.drawing);
    this.viewport = new Viewport(this.element, this.drawing);
  }

  draw() {
    const narrow = this.element.clientWidth < 2.5 * box.width;
    const columnWidth = indent + (narrow ? 0 : box.width);
    this.#places = this.tree.layout(narrow);
    this.#nodes = this.#places.map((place) => drawPlace(place, columnWidth));
    const edges = this.#places.map((place) => connector(place, columnWidth));
    fill(this.drawing, svg("path", { class: "edges", d: edges.join("") }));
    this.#nodes.forEach((node, i) => {
      node.addEventListener("click", () => this.#toggle(i));
      node.addEventListener("keydown", (event) => this.#onKey(event, i));
      this.drawing.append(node);
    });
    this.#nodes[0]?.setAttribute("tabindex", "0");
  }

  /** @param {number} index */
  #select(index) {
    const chosen = this.#nodes[index];
    if (!chosen) return;
    for (const node of this.#nodes) {
      node.tabIndex = node === chosen ? 0 : -1;
      node.ariaSelected = String(node === chosen);
    }
    chosen.focus({ preventScroll: true });
    this.viewport.reveal(chosen);
    const { domain } = this.#places[index].branch;
    if (domain) this.onSelect(domain);
  }

  /** @param {number} index */
  #toggle(index) {
    const { branch, more } = this.#places[index];
    if (more > 0) branch.showMore();
    else branch.open = !branch.open;
    this.draw();
    this.#select(index);
  }

  /**
   * @param {KeyboardEvent} event
   * @param {number} index
   */
  #onKey(event, index) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { parent } = this.#places[index];
    const up = parent ? this.#places.indexOf(parent) : index;
    const open = this.#nodes[index].ariaExpanded === "true";
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      ArrowUp: () => this.#select(index - 1),
      ArrowDown: () => this.#select(index + 1),
      ArrowLeft: () => (open ? this.#toggle(index) : this.#select(up)),
      ArrowRight: () => (open ? this.#select(index + 1) : this.#toggle(index)),
      Home: () => this.#select(0),
      End: () => this.#select(this.#nodes.length - 1),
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
