import { chart } from "./chart.js";
import { card, emptyState, fill, hostText, html, pagesLink } from "./dom.js";
import { count, duration, plural, size, words } from "./format.js";
import { patch } from "./patch.js";
import { readableHost } from "./readable.js";
import { condition, onNews } from "./status.js";

/**
 * @import {Host, Status} from "./api.js"
 * @import {Child} from "./dom.js"
 */

/**
 * A link to the URLs behind a figure. The Pages view covers every directory, but the dashboard only the first.
 * @param {Status} status
 * @param {Record<string, string>} filters
 * @param {Child[]} children
 */
function urlsLink({ directories }, filters, ...children) {
  return pagesLink({ ...filters, ...(directories > 1 && { shard: "0" }) }, ...children);
}

/** @param {?string} sentence One of the crawl's own, which names hosts in Punycode. */
function withReadableHosts(sentence) {
  return sentence && sentence.replace(/[\w.-]*xn--[\w.-]*\w/g, readableHost);
}

/**
 * @param {Status} status
 * @param {string} state As condition() gives it.
 */
function heading({ name, limited_by, explanation, notes }, state) {
  const verdict = state === "running" && limited_by ? `Limited by ${words(limited_by)}` : state;
  const detail = state === "no answer" ? "These are the last figures that the server sent." : explanation;
  return html(
    "header",
    { class: "heading" },
    html("h1", {}, name),
    html("p", {}, html("span", { class: "badge", "data-kind": state }, verdict), withReadableHosts(detail)),
    ...notes.map((note) => html("p", { class: "muted" }, withReadableHosts(note))),
  );
}

/**
 * @param {string} label
 * @param {Child} value
 * @param {Child[]} note
 */
function tile(label, value, ...note) {
  return card(label, html("strong", {}, value), html("p", { class: "muted" }, ...note));
}

/**
 * @param {Status} status
 * @param {boolean} live
 */
function figures(status, live) {
  const seconds = status.running_ms / 1000 || Infinity;
  const pace = live ? status.pages_per_second : status.pages / seconds;
  const flow = live ? status.bytes_per_second : status.bytes / seconds;
  const pages = urlsLink(status, { kind: "fetched" }, count(status.pages));
  const skipped = urlsLink(status, { kind: "skipped" }, `${plural(status.skipped, "URL")} skipped`);
  const failures = status.pages - (status.outcomes.ok ?? 0) - (status.outcomes.redirect ?? 0);
  const failed =
    failures > 0 ? [" · ", urlsLink(status, { outcome: "failed" }, `${count(failures)} failed`)] : [];
  return html(
    "div",
    { class: "figures" },
    tile("Pages", pages, `in ${duration(status.running_ms)}`, ...failed),
    tile("Pages/s", count(pace), live ? `${count(status.in_flight)} in flight` : "on average"),
    tile("MB/s", count(flow / 1e6), `${live ? "" : "on average; "}${size(status.bytes)} in all`),
    tile(live ? "Queued" : "Left to fetch", count(status.queued), skipped),
    tile(
      "Hosts",
      urlsLink(status, {}, count(status.hosts)),
      live ? `${count(status.active_hosts)} active` : "met",
    ),
  );
}

/**
 * @param {Status} status
 * @param {boolean} live
 */
function charts({ history }, live) {
  return [
    card(
      "Pages a second",
      chart(history, (sample) => sample.pages_per_second, count, live),
    ),
    card(
      "Bytes a second",
      chart(history, (sample) => sample.bytes_per_second, size, live),
    ),
    card(
      "Frontier",
      chart(history, (sample) => sample.queued, count, live),
    ),
  ];
}

/**
 * @param {Status} status
 * @param {"outcome" | "reason"} filter The filter of the Pages view that the bars stand for.
 */
function breakdown(status, filter) {
  const skipped = filter === "reason";
  const entries = Object.entries(skipped ? status.skip_reasons : status.outcomes).sort((a, b) => b[1] - a[1]);
  const total = entries.reduce((sum, [, number]) => sum + number, 0);
  const rows = entries.map(([name, number]) => {
    const bar = html("i", { "data-kind": skipped ? "skipped" : name });
    bar.style.width = `${(100 * number) / total}%`;
    const cells = [html("span", {}, words(name)), html("div", {}, bar), html("b", {}, count(number))];
    return html("li", {}, urlsLink(status, { [filter]: name }, ...cells));
  });
  return card(
    skipped ? "Skipped" : "Outcomes",
    total > 0 ? html("ul", { class: "bars" }, ...rows) : html("p", { class: "muted" }, "None."),
  );
}

/**
 * @template Row
 * @param {string} title
 * @param {Row[]} rows
 * @param {Record<string, (row: Row) => Child>} columns
 */
function table(title, rows, columns) {
  if (rows.length === 0) return null;
  const head = html("tr", {}, ...Object.keys(columns).map((name) => html("th", { scope: "col" }, name)));
  const body = rows.map((row) =>
    html("tr", {}, ...Object.values(columns).map((cell) => html("td", {}, cell(row)))),
  );
  return card(title, html("table", {}, html("thead", {}, head), html("tbody", {}, ...body)));
}

/**
 * @param {Status} status
 * @param {boolean} live
 */
function hosts(status, live) {
  const Host = (/** @type {Host} */ { host }) => urlsLink(status, { host }, hostText(host));
  const Queued = (/** @type {Host} */ row) => count(row.queued ?? 0);
  const Fetched = (/** @type {Host} */ { host, fetched }) =>
    urlsLink(status, { host, kind: "fetched" }, count(fetched));
  return [
    table("Busiest hosts", status.busiest_hosts, { Host, Fetched, ...(live && { Queued }) }),
    table("Slowest hosts", status.slowest_hosts, { Host, Fetched, Response: (row) => duration(row.mean_ms) }),
    table("Longest queues", live ? status.longest_tails : [], {
      Host,
      Queued,
      "Time left": (row) => duration((row.tail_seconds ?? 0) * 1000),
      "Waits for": (row) => row.waiting_for,
    }),
  ];
}

/**
 * @param {Status} status
 * @param {boolean} live
 */
function cluster({ shards }, live) {
  const pages = shards.reduce((sum, shard) => sum + shard.pages, 0);
  const title = `Cluster: ${plural(pages, "page")} in ${plural(shards.length, "shard")}`;
  return table(live ? title : `${title}, as last heard`, shards, {
    Shard: (row) => `${row.shard} · ${row.state}`,
    Pages: (row) => count(row.pages),
    ...(live && { "Pages/s": (row) => count(row.pages_per_second) }),
    Queued: (row) => count(row.queued),
    Outbox: (row) => count(row.outbox),
  });
}

/** @param {import("./status.js").News} news */
function dashboard(news) {
  const { status } = news;
  if (!status) return [emptyState("Waiting for the server", news.trouble)];
  const state = condition(news);
  const live = state === "running" && status.limited_by !== null;
  const row = (/** @type {Child[]} */ cards) => html("div", { class: "cards" }, ...cards);
  return [
    heading(status, state),
    figures(status, live),
    row(charts(status, live)),
    cluster(status, live),
    row([breakdown(status, "outcome"), breakdown(status, "reason")]),
    row(hosts(status, live)),
  ];
}

/** @type {import("./main.js").View} */
export function showDashboard(main, _, left) {
  document.title = "Dashboard · Weft";
  const view = html("div", { class: "dashboard wide stack" });
  fill(main, view);
  return new Promise((drawn) =>
    onNews((news) => {
      patch(view, dashboard(news));
      if (news.status) drawn();
    }, left),
  );
}
