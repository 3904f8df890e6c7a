// The form above the Pages view. It only changes the address, from which the view is then drawn.

import { address } from "./api.js";
import { fill, html } from "./dom.js";
import { count, words } from "./format.js";
import { readableHost } from "./readable.js";
import { go } from "./router.js";

/** @import {Pages} from "./api.js" */

const fates = ["kind", "outcome", "status", "reason"];
const texts = { url: "URL contains", host: "Host", domain: "Domain", shard: "Shard" };

/** @param {URLSearchParams} parameters */
export function filtersIn(parameters) {
  return new URLSearchParams(
    [...parameters].filter(([name, value]) => value && (fates.includes(name) || Object.hasOwn(texts, name))),
  );
}

/** @param {Record<string, number>} counts */
function sum(counts) {
  return Object.values(counts).reduce((total, number) => total + number, 0);
}

/**
 * A menu's choices are queries, such as "outcome=timeout", each with its label and its number of rows.
 * @typedef {[query: string, label: string, rows: ?number]} Choice
 * @param {string} name
 * @param {Record<string, number>} counts
 * @returns {Choice[]}
 */
function choicesOf(name, counts) {
  return Object.entries(counts).map(([value, rows]) => [`${name}=${value}`, words(value), rows]);
}

/**
 * @param {Pick<Pages, "outcomes" | "statuses" | "reasons">} found
 * @returns {Choice[][]} Those of each menu.
 */
function allChoices({ outcomes, statuses, reasons }) {
  const fetched = sum(outcomes);
  const classes = /** @type {Record<string, number>} */ ({});
  for (const [status, rows] of Object.entries(statuses)) {
    classes[`${status[0]}xx`] = (classes[`${status[0]}xx`] ?? 0) + rows;
  }
  return [
    [
      ["kind=fetched", "any fetched", fetched],
      ["outcome=failed", "any failure", fetched - (outcomes.ok ?? 0) - (outcomes.redirect ?? 0)],
      ["kind=skipped", "skipped", sum(reasons)],
      ...choicesOf("outcome", outcomes),
    ],
    [...choicesOf("status", statuses), ...choicesOf("status", classes)],
    choicesOf("reason", reasons),
  ];
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
function field(label, control) {
  return html("label", {}, html("span", {}, label), control);
}

/** @param {URLSearchParams} filters */
export function filterForm(filters) {
  const only = (/** @type {string[]} */ names) =>
    `${new URLSearchParams([...filters].filter(([name]) => names.includes(name)))}`;
  const chosen = [only(["kind", "outcome"]), only(["status"]), only(["reason"])];
  const menus = chosen.map(() => html("select"));
  const [outcome, status, reason] = menus;
  const shownTexts = Object.entries(texts).filter(
    ([name]) => name === "url" || name === "host" || filters.has(name),
  );
  const inputs = shownTexts.map(([name]) => {
    const value = name === "url" ? filters.get(name) : filters.getAll(name).map(readableHost).join(", ");
    return html("input", { type: "search", name, value, autocapitalize: "off", spellcheck: "false" });
  });

  function submit() {
    const query = new URLSearchParams(menus.map((menu) => menu.value).join("&"));
    for (const { name, value } of inputs) {
      const values = name === "url" ? [value.trim()] : value.split(/[\s,]+/);
      for (const text of values.filter(Boolean)) query.append(name, text);
    }
    go(address("/pages", query), { keepFocus: true });
  }

  /**
   * @param {HTMLSelectElement} menu
   * @param {HTMLSelectElement[]} contradicted No URL could match these as well.
   */
  const onChoice = (menu, contradicted) =>
    menu.addEventListener("change", () => {
      if (menu.value) for (const other of contradicted) other.value = "";
      submit();
    });
  onChoice(outcome, [status, reason]);
  onChoice(status, [reason]);
  onChoice(reason, [outcome, status]);

  /** @param {Parameters<typeof allChoices>[0]} found */
  function offer(found) {
    for (const [i, choices] of allChoices(found).entries()) {
      if (menus[i].matches(":focus")) continue;
      if (chosen[i] && !choices.some(([query]) => query === chosen[i])) {
        choices.push([chosen[i], words([...new URLSearchParams(chosen[i]).values()].join(", ")), null]);
      }
      const options = choices.map(([value, label, rows]) =>
        html("option", { value }, rows === null ? label : `${label} (${count(rows)})`),
      );
      fill(menus[i], html("option", { value: "" }, "all"), ...options).value = chosen[i];
    }
  }

  const clear = filters.size > 0 && html("a", { href: "/pages" }, "Clear");
  const element = html(
    "form",
    { class: "filters", role: "search" },
    ...shownTexts.map(([, label], i) => field(label, inputs[i])),
    field("Outcome", outcome),
    field("Status", status),
    field("Skip reason", reason),
    html("div", { class: "controls" }, html("button", {}, "Filter"), clear),
  );
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
  offer({ outcomes: {}, statuses: {}, reasons: {} });
  return { element, offer };
}
