import { address, get } from "./api.js";
import { emptyState, fill, html, outsideLink, recordLink, svg, urlText } from "./dom.js";
import { duration, plural } from "./format.js";
import { imageGrid } from "./images.js";
import { pageNumber, pager } from "./paging.js";
import { go, recall, remember } from "./router.js";
import { onStatus } from "./status.js";

/**
 * @import {Hit, PageHit, Results} from "./api.js"
 * @typedef {{q: string, type: string, page: number}} Search
 */

const tips = [
  ['"exact phrase"', "words in this order"],
  ["-word", "leave pages out"],
  ["site:example.com", "one site only"],
];

/**
 * @param {Search} search
 * @param {string} [ranking] Keeps the results in the order that they had, although the index has changed.
 */
function link({ q, type, page }, ranking) {
  const kind = type === "images" && { type };
  return address("/", { q, ...kind, ...(page > 1 && { page: String(page) }), ...(ranking && { ranking }) });
}

/** @param {Search} search */
function searchBox(search) {
  const label = "Search the crawl";
  const input = html("input", {
    type: "search",
    "aria-label": label,
    placeholder: label,
    dir: "auto",
    value: search.q,
  });
  const lens = svg("path", { d: "M16 16l4.5 4.5M18 11a7 7 0 1 1-14 0 7 7 0 0 1 14 0" });
  const submit = html("button", { "aria-label": "Search" }, svg("svg", { viewBox: "0 0 24 24" }, lens));
  const form = html("form", { class: "search-box", role: "search" }, input, submit);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    go(link({ ...search, q: input.value, page: 1 }));
  });
  return form;
}

/**
 * @param {HTMLElement} main
 * @param {Search} search
 * @param {AbortSignal} left
 */
function showWelcome(main, search, left) {
  const size = html("p", { class: "muted" });
  const help = tips.map(([syntax, meaning]) => html("li", {}, html("code", {}, syntax), meaning));
  const heading = html("h1", {}, "Search your crawl");
  fill(main, html("div", { class: "welcome" }, heading, size, searchBox(search), html("ul", {}, ...help)));
  main.querySelector("input")?.focus();
  onStatus(({ index, name }) => fill(size, `${plural(index.pages, "page")} indexed in ${name}`), left);
}

/** @param {Search} search */
function tabs(search) {
  const links = Object.entries({ pages: "Sites", images: "Images" }).map(([type, label]) =>
    html("a", { href: link({ ...search, type, page: 1 }), "aria-current": type === search.type }, label),
  );
  return html("nav", { "aria-label": "Kind of result" }, ...links);
}

/** @param {Hit} hit */
function markedSnippet({ snippet, marks }) {
  const characters = Array.from(snippet);
  const part = (/** @type {number} */ from, /** @type {number} */ to) => characters.slice(from, to).join("");
  const parts = marks.flatMap(([begin, end], i) => [
    part(marks[i - 1]?.[1] ?? 0, begin),
    html("mark", {}, part(begin, end)),
  ]);
  return html("p", { dir: "auto" }, ...parts, part(marks.at(-1)?.[1] ?? 0, characters.length));
}

/** @param {Hit} hit */
function missingWords({ missing = [] }) {
  const words = missing.flatMap((word) => [" ", html("s", { dir: "auto" }, word)]);
  return missing.length > 0 && html("p", { class: "missing" }, "Missing:", ...words);
}

/** @param {PageHit} hit */
function pageResult(hit) {
  return html(
    "li",
    {},
    html("div", { class: "source" }, html("cite", {}, urlText(hit.url)), recordLink(hit.url, "Details")),
    html("h2", { dir: "auto" }, outsideLink(hit.url, hit.title ?? urlText(hit.url))),
    markedSnippet(hit),
    missingWords(hit),
  );
}

/** @param {Results<unknown>} found */
function summary({ total, total_is_exact, elapsed_us }) {
  return `${total_is_exact ? "" : "At least "}${plural(total, "result")} in ${duration(elapsed_us / 1000)}`;
}

/**
 * @param {Search} search
 * @param {Results<unknown>} found
 */
function advice(search, { partial, spelling }) {
  if (!partial && spelling === null) return false;
  const offer = (/** @type {string} */ q) =>
    html("a", { href: link({ ...search, q, page: 1 }), dir: "auto" }, q);
  return html(
    "div",
    { class: "advice" },
    spelling !== null && html("p", {}, "Did you mean ", offer(spelling), "?"),
    partial &&
      html("p", { class: "muted" }, "Nothing matches the whole query, so these results match part of it."),
  );
}

/** @param {Results<unknown>} found */
function nothingFound({ total, pending_records }) {
  if (total > 0) return emptyState("No more results", "This page is past the last one.");
  if (pending_records > 0) return emptyState("No results yet", "The newest pages are still being indexed.");
  return emptyState("No results", "Try other words, or fewer quotes and filters.");
}

/**
 * @param {HTMLElement} main
 * @param {Search} search
 * @param {AbortSignal} left
 */
function askAgainOnceIndexed(main, search, left) {
  /** @type {?number} */
  let before = null;
  onStatus(({ index }) => {
    before ??= index.pages;
    if (index.pages !== before && !main.querySelector("input:focus")) go(link(search));
  }, left);
}

/** @type {import("./main.js").View} */
export async function showSearch(main, parameters, left) {
  const search = {
    q: parameters.get("q") ?? "",
    type: parameters.get("type") === "images" ? "images" : "pages",
    page: pageNumber(parameters),
  };
  document.title = search.q ? `${search.q} · Weft` : "Weft";
  if (!search.q.trim()) return showWelcome(main, search, left);

  const images = search.type === "images";
  const limit = images ? 48 : 10;
  const request = {
    q: search.q,
    type: search.type,
    limit: `${limit}`,
    offset: `${(search.page - 1) * limit}`,
    ranking: recall("ranking") ?? parameters.get("ranking") ?? "",
  };
  const found = await get("search", request, left);
  request.ranking = `${found.ranking}`;
  if (found.total > 0) remember("ranking", request.ranking);
  const load = (/** @type {number} */ offset) => get("search", { ...request, offset: `${offset}` }, left);
  const results = images
    ? imageGrid(found, Number(request.offset), load, left)
    : html("ol", { class: "results" }, ...found.results.map(pageResult));
  const view = html(
    "div",
    { class: images ? "wide" : "column" },
    searchBox(search),
    html("div", { class: "tabs" }, tabs(search), html("p", { role: "status" }, summary(found))),
    advice(search, found),
    found.results.length > 0 ? results : nothingFound(found),
    pager(search.page, Math.ceil(found.total / limit), (page) => link({ ...search, page }, request.ranking)),
  );
  fill(main, view);
  if (found.total === 0 && found.pending_records > 0) askAgainOnceIndexed(main, search, left);
}
