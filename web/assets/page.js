import { Refusal, get } from "./api.js";
import { card, emptyState, fill, html, outsideLink, recordLink } from "./dom.js";
import { count, duration, shortUrl, size, words } from "./format.js";

/**
 * @import {Links, Page, PageView, Skipped} from "./api.js"
 * @typedef {Record<string, import("./dom.js").Child>} Fields
 */

/** @param {?string} url */
function linked(url) {
  return url && recordLink(url, shortUrl(url));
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
    Depth: String(page.depth),
    "Found on": linked(page.parent),
    Canonical: linked(page.canonical),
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
    value ? [html("dt", {}, name), html("dd", {}, value)] : [],
  );
  return html("dl", { class: "fields" }, ...rows);
}

/**
 * @param {string} heading
 * @param {Links} links
 */
function linkCard(heading, { total, first }) {
  const items = first.map(({ url, text }) =>
    html(
      "li",
      {},
      recordLink(url, shortUrl(url)),
      text && html("span", { class: "muted", dir: "auto" }, text),
    ),
  );
  return card(
    `${heading} (${count(total)})`,
    total === 0 ? html("p", { class: "muted" }, "None.") : html("ul", { class: "links" }, ...items),
    total > first.length && html("p", { class: "muted" }, `The first ${count(first.length)} are shown.`),
  );
}

/** @param {PageView} view */
function record({ url, page, skipped, links_in, links_out }) {
  const outcome = page?.outcome ?? "skipped";
  const badge = html(
    "span",
    { class: "badge", "data-kind": outcome },
    `${page?.status ?? ""} ${words(outcome)}`,
  );
  return html(
    "div",
    { class: "wide stack" },
    html(
      "header",
      { class: "heading" },
      html("h1", { dir: "auto" }, page?.title ?? shortUrl(url)),
      html("p", {}, badge, outsideLink(url, url)),
    ),
    card("Record", page && fieldList(pageFields(page)), skipped && fieldList(skippedFields(skipped))),
    html("div", { class: "cards" }, linkCard("Links in", links_in), linkCard("Links out", links_out)),
    page?.text ? card("Text", html("p", { class: "text", dir: "auto", tabindex: 0 }, page.text)) : null,
  );
}

/** @type {import("./main.js").View} */
export async function showPage(main, parameters, left) {
  const url = parameters.get("url") ?? "";
  document.title = `${shortUrl(url)} · Weft`;
  try {
    fill(main, record(await get("page", { url }, left)));
  } catch (error) {
    if (!(error instanceof Refusal && error.status === 404)) throw error;
    const reason = " is out of the crawl’s scope, still queued, or was never linked to.";
    fill(main, emptyState("Not in this crawl", outsideLink(url, url), reason));
  }
}
