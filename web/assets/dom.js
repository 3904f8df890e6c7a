// Every element is made here, and strings only ever become text nodes.

import { Refusal, address } from "./api.js";

/**
 * @typedef {Node | string | null | false} Child
 * @typedef {Record<string, string | number | boolean | null>} Attributes
 */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.filter((child) => child !== null && child !== false));
  return element;
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes Those that are null or false are left out.
 */
function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== null && value !== false) element.setAttribute(name, String(value));
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return fill(set(document.createElement(tag), attributes), ...children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(set(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes), ...children);
}

/**
 * @param {Attributes} attributes
 * @param {() => void} action
 * @param {Child[]} children
 */
export function button(attributes, action, ...children) {
  const element = html("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("click", action);
  return element;
}

/** @param {string} url */
export function webUrl(url) {
  return /^https?:\/\//.test(url) ? url : null;
}

/**
 * A link to the live page.
 * @param {string} url
 * @param {Child[]} children
 */
export function outsideLink(url, ...children) {
  return html("a", { href: webUrl(url), rel: "noreferrer noopener", dir: "auto" }, ...children);
}

/**
 * A link to the crawl's record of a page.
 * @param {string} url
 * @param {Child[]} children
 */
export function recordLink(url, ...children) {
  return html("a", { href: address("/page", { url }) }, ...children);
}

/**
 * @param {string} heading
 * @param {Child[]} detail
 */
export function emptyState(heading, ...detail) {
  return html("div", { class: "empty" }, html("h2", {}, heading), html("p", {}, ...detail));
}

/**
 * @param {string} heading
 * @param {Child[]} children
 */
export function card(heading, ...children) {
  return html("section", { class: "card" }, html("h2", {}, heading), ...children);
}

/** @param {unknown} error */
export function explain(error) {
  if (!(error instanceof Refusal)) return "The server doesn’t answer. Is weft serve still running?";
  return error.message.charAt(0).toUpperCase() + error.message.slice(1);
}
