// Every element is made here, and strings only ever become text nodes.

import { address } from "./api.js";
import { shortUrl, words } from "./format.js";
import { readableHost, readableUrl } from "./readable.js";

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

const rightToLeft = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;

/**
 * Text such as a URL, whose parts must stay in order. Each part in Arabic or Hebrew is isolated, since the
 * browser would otherwise swap neighbouring ones. Its tooltip is the exact form, if that differs.
 * @param {string} text
 * @param {string} exact
 */
function inOrder(text, exact) {
  const parts = rightToLeft.test(text) ? text.split(/([/.:?&=#@])/) : [text];
  const isolated = parts.map((part) => (rightToLeft.test(part) ? html("bdi", {}, part) : part));
  return html("span", { dir: "ltr", title: text !== exact && exact }, ...isolated);
}

/**
 * A URL for reading, which wraps instead of being cut.
 * @param {string} url
 * @param {(url: string) => string} [form]
 */
export function urlText(url, form = shortUrl) {
  return inOrder(form(url), url);
}

/** @param {string} host */
export function hostText(host) {
  return inOrder(readableHost(host), host);
}

/**
 * A link to the Pages view.
 * @param {Record<string, string>} filters
 * @param {Child[]} children
 */
export function pagesLink(filters, ...children) {
  return html("a", { href: address("/pages", filters) }, ...children);
}

/**
 * A link to the live page. A file of a crawled folder has none, so its link leads to its record.
 * @param {string} url
 * @param {Child[]} children
 */
export function outsideLink(url, ...children) {
  if (/^http:\/\/[^/]*\.folder\.invalid\//.test(url)) return recordLink(url, ...children);
  return html("a", { href: webUrl(url), rel: "noreferrer noopener" }, ...children);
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
 * A URL as a link to its record. It keeps its scheme, which may be all that a redirect changes.
 * @param {string} url
 */
export function wholeUrlLink(url) {
  return recordLink(url, urlText(url, readableUrl));
}

/** @param {string} href */
export function downloadLink(href) {
  return html("a", { class: "download", href, download: "" }, "Download CSV");
}

/**
 * What became of a URL: its status and outcome, or the reason that it was skipped.
 * @param {{outcome?: ?string, status?: ?number, reason?: ?string}} record
 */
export function badge({ outcome, status, reason }) {
  const text = outcome ? `${status ?? ""} ${words(outcome)}`.trim() : `skipped: ${words(reason ?? "")}`;
  return html("span", { class: "badge", "data-kind": outcome ?? "skipped" }, text);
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
  const message = error instanceof Error ? error.message : String(error);
  return message.charAt(0).toUpperCase() + message.slice(1);
}
