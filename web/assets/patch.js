// Redraws a part of the page in place. Replacing its elements instead would drop the focus, the selected text
// and any click that is under way.

/**
 * @param {HTMLElement | SVGElement} present
 * @param {HTMLElement | SVGElement} wanted
 */
function patchAttributes(present, wanted) {
  for (const name of present.getAttributeNames()) {
    if (!wanted.hasAttribute(name)) present.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (present.getAttribute(name) === value) continue;
    // The content security policy refuses a style that is set as an attribute.
    if (name === "style") present.style.cssText = value;
    else present.setAttribute(name, value);
  }
}

/**
 * @param {ChildNode} present
 * @param {Node} wanted
 */
function patchNode(present, wanted) {
  if (present.isEqualNode(wanted)) return;
  if (present.nodeName !== wanted.nodeName) return present.replaceWith(wanted);
  if (wanted instanceof HTMLElement || wanted instanceof SVGElement) {
    const element = /** @type {typeof wanted} */ (present);
    patchAttributes(element, wanted);
    patch(element, [...wanted.childNodes]);
  } else {
    present.nodeValue = wanted.nodeValue;
  }
}

/**
 * Makes the children of `parent` look like `children`. Event listeners are not copied, so they belong on
 * `parent`.
 * @param {Element} parent
 * @param {(Node | null | false)[]} children
 */
export function patch(parent, children) {
  const present = [...parent.childNodes];
  const wanted = children.filter((child) => child !== null && child !== false);
  wanted.forEach((child, i) => (i < present.length ? patchNode(present[i], child) : parent.append(child)));
  for (const extra of present.slice(wanted.length)) extra.remove();
}
