// The user's place in a view: how far the window and each box in it are scrolled, and what has the focus.

/**
 * @typedef {number[]} Path An element, as its position among its siblings at each level below <main>.
 * @typedef {{top: number, focus: ?Path, boxes: {path: Path, left: number, top: number}[]}} Place
 */

const main = /** @type {HTMLElement} */ (document.querySelector("main"));

/**
 * @param {Element} element
 * @returns {Path}
 */
function pathTo(element) {
  const parent = element.parentElement;
  return element === main || !parent ? [] : [...pathTo(parent), [...parent.children].indexOf(element)];
}

/** @param {Path} path */
function elementAt(path) {
  return path.reduce((parent, index) => parent?.children[index], /** @type {Element | undefined} */ (main));
}

/** @returns {Place} */
export function notePlace() {
  const focused = document.activeElement;
  const boxes = [...main.querySelectorAll("*")].filter((box) => box.scrollTop !== 0 || box.scrollLeft !== 0);
  return {
    top: scrollY,
    focus: focused && main.contains(focused) ? pathTo(focused) : null,
    boxes: boxes.map((box) => ({ path: pathTo(box), left: box.scrollLeft, top: box.scrollTop })),
  };
}

/** @param {Place} [place] Without one, the view starts at its top. */
export function restorePlace(place) {
  const focused = place?.focus && elementAt(place.focus);
  if (focused instanceof HTMLElement || focused instanceof SVGElement) focused.focus({ preventScroll: true });
  for (const { path, left, top } of place?.boxes ?? []) elementAt(path)?.scrollTo(left, top);
  scrollTo(0, place?.top ?? 0);
}
