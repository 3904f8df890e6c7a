// The Pages view: every URL that the crawl has a record of, filtered as the address says.

import { Refusal, address, get, repeat } from "./api.js";
import { badge, button, downloadLink, emptyState, explain, fill, html, wholeUrlLink } from "./dom.js";
import { count, plural, size } from "./format.js";
import { filterForm, filtersIn } from "./pages_filters.js";
import { pageNumber, pager, stretch } from "./paging.js";
import { go, recall, remember } from "./router.js";

/** @import {PageRow, Pages} from "./api.js" */

const limit = 100;

/**
 * @param {string} label
 * @param {?string} url
 */
function mention(label, url) {
  return url && html("p", { class: "muted" }, `${label} `, wholeUrlLink(url));
}

/** @param {PageRow} row */
function listItem(row) {
  const kind = [row.content_type?.split(";")[0], row.bytes !== null && size(row.bytes)];
  return html(
    "li",
    {},
    html("div", {}, badge(row)),
    html(
      "div",
      {},
      wholeUrlLink(row.url),
      row.title && html("p", { dir: "auto" }, row.title),
      row.detail && html("p", { class: "muted" }, row.detail),
      mention("Redirects to", row.redirect_to),
      row.outcome !== "ok" && mention("Found on", row.parent),
    ),
    html("p", { class: "muted" }, kind.filter(Boolean).join(" · ")),
  );
}

/** @param {Pages} found */
function list({ rows, total, pending_records }) {
  if (rows.length > 0) return html("ol", { class: "card rows" }, ...rows.map(listItem));
  if (pending_records > 0) return emptyState("Nothing yet", "The crawl’s records are still being read.");
  if (total > 0) return emptyState("No more URLs", "This page is past the last one.");
  return emptyState(
    "No URLs",
    "No record matches. A URL has none while it is queued, or if it is out of scope.",
  );
}

/**
 * @param {Pages} found
 * @param {number} offset
 */
function tally({ rows, total, pending_records }, offset) {
  const counted =
    rows.length > 0 && total > limit ? `${stretch(offset, rows.length, total)} URLs` : plural(total, "URL");
  return pending_records > 0
    ? `${counted} so far, with ${plural(pending_records, "record")} to read`
    : counted;
}

/** @type {import("./main.js").View} */
export async function showPages(main, parameters, left) {
  document.title = "Pages · Weft";
  const filters = filtersIn(parameters);
  const withFilters = (/** @type {Record<string, string | number>} */ more) =>
    new URLSearchParams([...filters, ...Object.entries(more).map(([name, value]) => [name, `${value}`])]);
  const page = pageNumber(parameters);
  const offset = (page - 1) * limit;
  const form = filterForm(filters);
  const results = html("div", { class: "stack" });
  const newer = button({ class: "link", hidden: true }, () => go(address("/pages", filters)));

  // The list stays as it was when it was first read whole, so that neither Next nor Back finds it shifted.
  /** @type {?string} */
  let asOf = parameters.get("as_of") ?? recall("as_of");
  let total = 0;

  async function draw() {
    /** @type {Pages} */
    const found = await get("pages", withFilters({ offset, limit, ...(asOf && { as_of: asOf }) }), left);
    asOf = found.pending_records === 0 ? `${found.as_of}` : null;
    remember("as_of", asOf);
    total = found.total;
    const pinned = asOf ? { as_of: asOf } : null;
    form.offer(found);
    const download = downloadLink(address("/api/pages.csv", withFilters({ ...pinned })));
    fill(
      results,
      html("div", { class: "tally" }, html("p", { role: "status" }, tally(found, offset)), newer, download),
      list(found),
      pager(page, Math.ceil(total / limit), (to) => address("/pages", withFilters({ ...pinned, page: to }))),
    );
  }

  async function lookForMore() {
    /** @type {Pages} */
    const latest = await get("pages", withFilters({ limit: 0 }), left);
    newer.hidden = latest.total === total;
    fill(newer, `Now ${count(latest.total)}. Refresh`);
  }

  try {
    await draw();
    repeat(() => (asOf ? lookForMore() : draw()), left);
  } catch (error) {
    if (!(error instanceof Refusal && error.status === 400)) throw error;
    fill(results, emptyState("Check the filters", explain(error)));
  }
  fill(main, html("div", { class: "wide stack" }, html("h1", {}, "Pages"), form.element, results));
}
