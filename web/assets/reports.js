// The Reports view: the audit's summary, the findings of one report, or the pages that have one finding.

import { address, get, repeat } from "./api.js";
import { button, card, downloadLink, emptyState, fill, html, webUrl, wholeUrlLink } from "./dom.js";
import { count, plural, words } from "./format.js";
import { pageNumber, pager, stretch } from "./paging.js";
import { recall, remember } from "./router.js";

/** @import {Audit, Entry, Place, Report} from "./api.js" */

const limit = 50;
// An audit that took less time than this is run again without being asked, if the crawl has grown.
const quickMs = 3000;
const severities = { error: "Error", warning: "Warning", advice: "Advice", unknown: "Unchecked" };

/** @param {Report} report */
function isAwaited({ total, not_run }) {
  return total === null && not_run === null;
}

/**
 * @param {string} name
 * @param {string} label
 */
function reportLink(name, label) {
  return html("a", { href: address("/reports", { name }) }, label);
}

/** @param {string} target A URL, or a text such as a title. */
function targetText(target) {
  const isUrl = webUrl(target) && URL.canParse(target) && !/[^!-~]/.test(target);
  return isUrl ? wholeUrlLink(target) : html("bdi", {}, target);
}

/** @param {Place} place */
function placeItem({ page, note }) {
  return html(
    "li",
    {},
    targetText(page),
    note && html("span", { class: "muted" }, " ", html("bdi", {}, note)),
  );
}

/** @param {Entry} entry */
function entryHeading({ target, problem }) {
  return html(
    "h3",
    { class: "finding" },
    target && targetText(target),
    problem && html("bdi", { class: "problem" }, problem),
  );
}

/**
 * @param {Report} report
 * @param {number} offset The index of its first entry.
 */
function entryList({ name, entries }, offset) {
  const items = entries.map((entry, i) => {
    const all = address("/reports", { name, entry: `${offset + i}` });
    return html(
      "li",
      {},
      (entry.target || entry.problem) && entryHeading(entry),
      html(
        "ul",
        { class: "places" },
        ...entry.places.map(placeItem),
        entry.pages > entry.places.length &&
          html("li", {}, html("a", { href: all }, `All ${plural(entry.pages, "page")}`)),
      ),
    );
  });
  return html("ol", { class: "entries" }, ...items);
}

/**
 * @param {"h1" | "h2"} tag
 * @param {Report} report
 */
function reportHeading(tag, report) {
  const { name, title, severity, explanation, total } = report;
  const kinds = Object.entries(report.kinds).map(([kind, number]) => `${count(number)} ${words(kind)}`);
  return html(
    "header",
    { class: "report" },
    html(tag, {}, reportLink(name, report.count ? `${title}: ${plural(report.count, report.unit)}` : title)),
    html("span", { class: "badge", "data-kind": severity }, severities[severity]),
    !!total && downloadLink(address("/api/report.csv", { name })),
    html("p", { class: "muted" }, explanation, kinds.length > 1 && ` ${kinds.join(", ")}.`),
  );
}

/** @param {Report} report */
function reportCard(report) {
  const { name, total, entries } = report;
  const more = (total ?? 0) > entries.length;
  return html(
    "section",
    { class: "card" },
    reportHeading("h2", report),
    entryList(report, 0),
    more && reportLink(name, "Show all"),
  );
}

/** @param {Audit} audit */
function verdict({ running, reports }) {
  if (running) {
    const title = reports.find(({ name }) => name === running.report)?.title;
    const percent = running.total > 0 ? `, ${Math.floor((100 * running.done) / running.total)}%` : "";
    const ended = reports.length - reports.filter(isAwaited).length;
    return `Running report ${ended + 1} of ${reports.length}: ${title}. ${running.step}${percent}`;
  }
  const found = (/** @type {string} */ wanted) =>
    reports.reduce((sum, report) => sum + (report.severity === wanted ? (report.count ?? 0) : 0), 0);
  const [errors, warnings] = [plural(found("error"), "error"), plural(found("warning"), "warning")];
  return `${errors}, ${warnings}, ${plural(found("unknown"), "unchecked link")}`;
}

/**
 * A card that only names some reports. It is left out if there are none.
 * @param {string} heading
 * @param {Report[]} reports
 */
function namesCard(heading, reports) {
  const items = reports.map(({ name, title, not_run }) =>
    html("li", {}, reportLink(name, title), not_run && `: ${not_run}`),
  );
  return items.length > 0 && card(heading, html("ul", { class: "names" }, ...items));
}

/** @param {Audit} audit */
function summaryCards({ caveats, reports }) {
  return [
    ...caveats.map((sentence) => html("p", { class: "muted" }, sentence)),
    ...reports.filter(({ total }) => total).map(reportCard),
    namesCard("Still to run", reports.filter(isAwaited)),
    namesCard(
      "Nothing found",
      reports.filter(({ total }) => total === 0),
    ),
    namesCard(
      "Not run",
      reports.filter(({ not_run }) => not_run),
    ),
  ];
}

/** @type {import("./main.js").View} */
async function showSummary(main, _, left) {
  const state = html("p", { role: "status" });
  const update = button({ class: "link" }, () => draw({ update: "1" }).catch(() => {}));
  const cards = html("div", { class: "stack" });
  let shown = "";

  /** @param {Record<string, string>} [parameters] */
  async function draw(parameters) {
    /** @type {Audit} */
    const audit = await get("reports", parameters, left);
    fill(state, verdict(audit));
    fill(update, `${plural(audit.pending_records, "record")} came later. Run again`);
    update.hidden = audit.running !== null || audit.pending_records === 0;
    const latest = JSON.stringify(audit.reports);
    if (latest !== shown) fill(cards, ...summaryCards(audit));
    shown = latest;
    return audit;
  }

  const { pending_records, elapsed_ms } = await draw();
  if (pending_records > 0 && elapsed_ms < quickMs && !recall("seen")) await draw({ update: "1" });
  remember("seen", true);
  const tally = html("div", { class: "tally" }, state, update);
  fill(main, html("div", { class: "wide stack" }, html("h1", {}, "Reports"), tally, cards));
  repeat(draw, left);
}

/**
 * One page of a report's entries, or of the places of one entry.
 * @param {URLSearchParams} parameters
 * @param {AbortSignal} left
 */
async function loadFindings(parameters, left) {
  const name = parameters.get("name") ?? "";
  const entry = parameters.get("entry");
  const page = pageNumber(parameters);
  const offset = (page - 1) * limit;
  const window = { offset: `${offset}`, limit: `${limit}` };
  /** @type {Report} */
  const report = await get("report", { name, ...(entry ? { offset: entry, limit: "1" } : window) }, left);

  /**
   * @param {HTMLElement[]} list
   * @param {number} shown
   * @param {number} total
   */
  const paged = (list, shown, total) => [
    html("section", { class: "card" }, ...list),
    shown > 0 &&
      total > limit &&
      html("p", { class: "muted", role: "status" }, stretch(offset, shown, total)),
    pager(page, Math.ceil(total / limit), (to) =>
      address("/reports", { name, ...(entry && { entry }), page: `${to}` }),
    ),
  ];
  const [first] = report.entries;
  let body;
  if (report.not_run) {
    body = [emptyState("Not run", report.not_run)];
  } else if (report.total === null) {
    body = [emptyState("Running the report…", "Its findings will appear here.")];
  } else if (!first) {
    body = [
      report.total > 0
        ? emptyState("No more findings", "This is past the last one.")
        : emptyState("Nothing found"),
    ];
  } else if (entry) {
    /** @type {Place[]} */
    const places = await get("report/places", { name, entry, ...window }, left);
    body = paged(
      [entryHeading(first), html("ul", { class: "places" }, ...places.map(placeItem))],
      places.length,
      first.pages,
    );
  } else {
    body = paged([entryList(report, offset)], report.entries.length, report.total);
  }
  return { report, body };
}

/** @type {import("./main.js").View} */
async function showFindings(main, parameters, left) {
  let waiting = true;
  async function draw() {
    const { report, body } = await loadFindings(parameters, left);
    waiting = isAwaited(report);
    document.title = `${report.title} · Weft`;
    const up = html("p", {}, html("a", { href: "/reports" }, "← All reports"));
    const { pending_records } = report;
    const later = pending_records && `This leaves out ${plural(pending_records, "record")} that came later.`;
    fill(
      main,
      html(
        "div",
        { class: "wide stack" },
        up,
        reportHeading("h1", report),
        later ? html("p", { class: "muted" }, later) : null,
        ...body,
      ),
    );
  }
  await draw();
  repeat(async () => waiting && draw(), left);
}

/** @type {import("./main.js").View} */
export function showReports(main, parameters, left) {
  document.title = "Reports · Weft";
  return (parameters.get("name") ? showFindings : showSummary)(main, parameters, left);
}
