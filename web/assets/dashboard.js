import { chart } from "./chart.js";
import { card, fill, html } from "./dom.js";
import { count, duration, plural, size, words } from "./format.js";
import { onStatus } from "./status.js";

/** @import {Host, Shard, Status} from "./api.js" */

/** @param {Status} status */
function heading({ name, state, limited_by, explanation, incomplete, notes }) {
  const ending = incomplete && state !== "running" ? "incomplete" : state;
  const verdict = limited_by ? `Limited by ${words(limited_by)}` : ending;
  return html(
    "header",
    { class: "heading" },
    html("h1", {}, name),
    html("p", {}, html("span", { class: "badge", "data-kind": ending }, verdict), explanation),
    ...notes.map((note) => html("p", { class: "muted" }, note)),
  );
}

/** @param {Status} status */
function figures(status) {
  const running = status.state === "running";
  const seconds = status.running_ms / 1000 || Infinity;
  const pace = running ? status.pages_per_second : status.pages / seconds;
  const flow = running ? status.bytes_per_second : status.bytes / seconds;
  const tiles = [
    ["Pages", count(status.pages), `in ${duration(status.running_ms)}`],
    ["Pages/s", count(pace), running ? `${count(status.in_flight)} in flight` : "on average"],
    ["MB/s", count(flow / 1e6), `${size(status.bytes)} in all`],
    ["Queued", count(status.queued), `${plural(status.skipped, "URL")} skipped`],
    ["Hosts", count(status.hosts), running ? `${count(status.active_hosts)} active` : "met"],
  ].map(([label, value, note]) =>
    card(label, html("strong", {}, value), html("p", { class: "muted" }, note)),
  );
  return html("div", { class: "figures" }, ...tiles);
}

/** @param {Status} status */
function charts({ history, state }) {
  const live = state === "running";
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
 * @param {string} title
 * @param {Record<string, number>} counts
 */
function breakdown(title, counts) {
  const entries = Object.entries(counts).sort((a, b) => b[1] - a[1]);
  const total = entries.reduce((sum, [, number]) => sum + number, 0);
  const rows = entries.map(([name, number]) => {
    const bar = html("i", { "data-kind": title === "Skipped" ? "skipped" : name });
    bar.style.width = `${(100 * number) / total}%`;
    return html("li", {}, html("span", {}, words(name)), html("div", {}, bar), html("b", {}, count(number)));
  });
  return card(
    title,
    total > 0 ? html("ul", { class: "bars" }, ...rows) : html("p", { class: "muted" }, "None."),
  );
}

/**
 * @template Row
 * @param {string} title
 * @param {Row[]} rows
 * @param {Record<string, (row: Row) => string>} columns
 */
function table(title, rows, columns) {
  if (rows.length === 0) return null;
  const head = html("tr", {}, ...Object.keys(columns).map((name) => html("th", { scope: "col" }, name)));
  const body = rows.map((row) =>
    html("tr", {}, ...Object.values(columns).map((cell) => html("td", {}, cell(row)))),
  );
  return card(title, html("table", {}, html("thead", {}, head), html("tbody", {}, ...body)));
}

/** @param {Status} status */
function hosts({ busiest_hosts, slowest_hosts, longest_tails }) {
  const Host = (/** @type {Host} */ row) => row.host;
  const Queued = (/** @type {Host} */ row) => count(row.queued);
  const Fetched = (/** @type {Host} */ row) => count(row.fetched);
  return [
    table("Busiest hosts", busiest_hosts, { Host, Fetched, Queued }),
    table("Slowest hosts", slowest_hosts, { Host, Fetched, Response: (row) => duration(row.mean_ms) }),
    table("Longest queues", longest_tails, {
      Host,
      Queued,
      "Time left": (row) => duration(row.tail_seconds * 1000),
      "Waits for": (row) => row.waiting_for,
    }),
  ];
}

/** @param {Shard[]} shards */
function cluster(shards) {
  const pages = shards.reduce((sum, shard) => sum + shard.pages, 0);
  return table(`Cluster: ${plural(pages, "page")} in ${plural(shards.length, "shard")}`, shards, {
    Shard: (row) => `${row.shard} · ${row.state}`,
    Pages: (row) => count(row.pages),
    "Pages/s": (row) => count(row.pages_per_second),
    Queued: (row) => count(row.queued),
    Outbox: (row) => count(row.outbox),
  });
}

/** @type {import("./main.js").View} */
export function showDashboard(main, _, left) {
  document.title = "Dashboard · Weft";
  const view = html("div", { class: "wide stack" });
  const row = (/** @type {import("./dom.js").Child[]} */ cards) => html("div", { class: "cards" }, ...cards);
  let shown = "";
  fill(main, view);
  onStatus((status) => {
    // Drawing again would drop the text that the user has selected.
    const latest = JSON.stringify(status);
    if (latest === shown) return;
    shown = latest;
    fill(
      view,
      heading(status),
      figures(status),
      row(charts(status)),
      cluster(status.shards),
      row([breakdown("Outcomes", status.outcomes), breakdown("Skipped", status.skip_reasons)]),
      row(hosts(status)),
    );
  }, left);
}
