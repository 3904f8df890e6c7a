// The Details view: all that the crawl knows of one URL.

import { Refusal, get, repeat } from "./api.js";
import { badge, card, fill, html, outsideLink, urlText, wholeUrlLink } from "./dom.js";
import { count, duration, plural, shortUrl, size, words } from "./format.js";
import { turningList } from "./paging.js";
import { readableUrl } from "./readable.js";

/**
 * @import {Items, Links, Page, PageView, Skipped} from "./api.js"
 * @typedef {Record<string, import("./dom.js").Child>} Fields
 */

/** @param {?string} url */
function linked(url) {
  return url && wholeUrlLink(url);
}

/**
 * @param {Page} page
 * @returns {Fields}
 */
function pageFields(page) {
  return {
    Error: page.error,
    "Redirects to": linked(page.redirect_to),
    Fetched: `${new Date(page.fetched_at).toLocaleString()}, in ${duration(page.elapsed_ms)}`,
    Type: page.content_type,
    Size: page.bytes !== null && size(page.bytes),
    Rendered: page.rendered && "In a browser, after its scripts ran",
    Depth: String(page.depth),
    "Found on": linked(page.parent),
    Canonical: linked(page.canonical),
    Author: page.author,
    Published: page.published,
    Language: page.lang,
    Description: page.description,
    Keywords: page.keywords,
    Robots: page.noindex && "noindex, so it stays out of search",
  };
}

/**
 * @param {Skipped} skipped
 * @returns {Fields}
 */
function skippedFields({ reason, detail, depth, parent }) {
  return { Reason: words(reason), Detail: detail, Depth: String(depth), "Found on": linked(parent) };
}

/** @param {Fields} fields */
function fieldList(fields) {
  const rows = Object.entries(fields).flatMap(([name, value]) =>
    value ? [html("dt", {}, name), html("dd", { dir: "auto" }, value)] : [],
  );
  return html("dl", { class: "fields" }, ...rows);
}

/** @param {Items} items */
function itemsCard({ total, first }) {
  const list = first.map((item) => {
    const fields = Object.entries(item).filter(([name]) => name !== "page" && name !== "item");
    const values = fields.map(([name, value]) => [name, [value ?? []].flat().join("\n") || "—"]);
    return html("li", {}, html("h3", {}, `${item.item}`), fieldList(Object.fromEntries(values)));
  });
  return card(
    `Items (${count(total)})`,
    html("ul", { class: "items text", tabindex: 0 }, ...list),
    total > first.length &&
      html("p", { class: "muted" }, `weft export gives all. These are the first ${count(first.length)}.`),
  );
}

/**
 * @param {string} heading
 * @param {?string} text
 */
function textCard(heading, text) {
  return text && card(heading, html("pre", { class: "text", tabindex: 0 }, text));
}

/** @param {Links} links */
function linksNote({ total, pending_records }) {
  if (total === null) return "Not counted yet. The crawl’s records are still being indexed.";
  if (pending_records) return `This leaves out ${plural(pending_records, "record")} still to be indexed.`;
  return total === 0 ? "None." : "";
}

/**
 * @param {string} url
 * @param {"in" | "out"} direction
 * @param {AbortSignal} left
 */
async function linkCard(url, direction, left) {
  const heading = html("h2");
  const note = html("p", { class: "muted" });
  let counted = false;
  const list = await turningList(direction, async (window) => {
    /** @type {Links} */
    const links = await get("links", { url, direction, ...window }, left);
    counted = links.total !== null;
    fill(heading, `Links ${direction}`, links.total !== null && ` (${count(links.total)})`);
    fill(note, linksNote(links));
    const items = links.first.map((link) =>
      html("li", {}, linked(link.url), link.text && html("span", { class: "muted", dir: "auto" }, link.text)),
    );
    return { total: links.total ?? 0, items };
  });
  repeat(async () => counted || list.reload(), left);
  return html("section", { class: "card" }, heading, note, list.element);
}

/**
 * @param {string} url
 * @param {?string} title
 * @param {HTMLElement} state
 */
function heading(url, title, state) {
  const live = html("p", {}, state, outsideLink(url, urlText(url, readableUrl)));
  return html("header", { class: "heading" }, html("h1", { dir: "auto" }, title ?? urlText(url)), live);
}

/**
 * @param {PageView} view
 * @param {AbortSignal} left
 */
async function recorded({ url, page, skipped }, left) {
  const links = await Promise.all([linkCard(url, "in", left), page && linkCard(url, "out", left)]);
  return [
    heading(url, page?.title ?? null, badge(page ?? skipped ?? {})),
    card("Record", page && fieldList(pageFields(page)), skipped && fieldList(skippedFields(skipped))),
    page && page.items.total > 0 && itemsCard(page.items),
    html("div", { class: "cards" }, ...links),
    page && textCard("Markdown", page.markdown),
    page && textCard("Text", page.text),
  ];
}

/**
 * @param {string} url
 * @param {AbortSignal} left
 */
async function unrecorded(url, left) {
  return [
    heading(url, null, html("span", { class: "badge", "data-kind": "listed" }, "Not in this crawl")),
    html(
      "p",
      { class: "muted" },
      "The crawl has no record of this URL. If pages link to it, it is out of scope or still queued.",
    ),
    await linkCard(url, "in", left),
  ];
}

/**
 * A URL in the form that records have, where the only fragment is a route such as "#/guide".
 * @param {string} typed
 */
function canonical(typed) {
  const { origin, pathname, search, hash } = new URL(typed);
  return origin + pathname + search + (/^#[/!]/.test(hash) ? hash : "");
}

/** @type {import("./main.js").View} */
export async function showPage(main, parameters, left) {
  const url = parameters.get("url") ?? "";
  document.title = `${shortUrl(url)} · Weft`;
  /** @type {?PageView} */
  const view = await get("page", { url }, left).catch((error) => {
    if (error instanceof Refusal && error.status === 404) return null;
    throw error;
  });
  const parts = await (view ? recorded(view, left) : unrecorded(canonical(url), left));
  fill(main, html("div", { class: "wide stack" }, ...parts));
}
