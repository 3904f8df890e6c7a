// The shapes of the domain map: a box for each place, and the lines between them.

import { svg } from "./dom.js";
import { count } from "./format.js";
import { readableHost } from "./readable.js";

/** @import {Place} from "./tree.js" */

export const box = { width: 232, height: 30 };
export const rowHeight = 38;
export const indent = 28;
const foldWidth = 52;

/** Chinese, Japanese and Korean characters take twice the room of others. */
const widthOf = (/** @type {string} */ character) => (character >= "\u2e80" ? 2 : 1);

/**
 * Cuts the middle out of a name that is wider than `room` letters, since both ends tell domains apart.
 * @param {string} name
 * @param {number} room
 */
function shortened(name, room) {
  const characters = Array.from(name);
  const width = characters.reduce((sum, character) => sum + widthOf(character), 0);
  if (width <= room) return name;
  const kept = Math.floor(((room - 1) * characters.length) / width / 2);
  return `${characters.slice(0, kept).join("")}…${characters.slice(-kept).join("")}`;
}

/**
 * The line to a place from its parent, less the part that leads to its elder siblings.
 * @param {Place} place
 * @param {number} columnWidth
 */
export function connector({ parent, column, row, rowAbove }, columnWidth) {
  if (!parent) return "";
  const [x, y] = [column * columnWidth, row * rowHeight];
  if (row === parent.row) return `M${x - columnWidth} ${y}H${x}`;
  const top = rowAbove * rowHeight - (rowAbove === parent.row ? 0 : 10);
  return `M${x - indent / 2} ${top}V${y - 10}q0 10 10 10H${x}`;
}

/** @param {Place} place */
function foldHandle({ branch, open }) {
  return svg(
    "g",
    { class: "fold" },
    svg("rect", {
      x: box.width - foldWidth,
      y: -box.height / 2,
      width: foldWidth,
      height: box.height,
      rx: 8,
    }),
    svg("text", { x: box.width - 10 }, open ? "−" : `+${count(branch.size - 1)}`),
  );
}

/**
 * @param {Place} place
 * @param {number} columnWidth
 * @param {import("./dom.js").Attributes} attributes
 */
export function drawPlace(place, columnWidth, attributes) {
  const { branch, more, open, column, row } = place;
  const name = more > 0 ? `Show ${count(more)} more…` : readableHost(branch.name);
  const status = more > 0 ? "more" : (branch.domain?.status ?? "");
  const folds = more === 0 && branch.children.length > 0;
  return svg(
    "g",
    {
      class: `node ${status}${more === 0 && branch.matches ? " match" : ""}`,
      transform: `translate(${column * columnWidth} ${row * rowHeight})`,
      role: "treeitem",
      "aria-label": more > 0 ? name : `${name}, ${status}`,
      "aria-level": column + 1,
      "aria-expanded": folds && String(open),
      ...attributes,
    },
    svg("title", {}, name),
    svg("rect", { y: -box.height / 2, ...box, rx: 8 }),
    svg("circle", { cx: 14, r: 4 }),
    svg("text", { x: 26 }, shortened(name, folds ? 22 : 27)),
    folds && foldHandle(place),
  );
}
