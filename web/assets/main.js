import { showDashboard } from "./dashboard.js";
import { emptyState, explain, fill, html } from "./dom.js";
import { plural } from "./format.js";
import { showMap } from "./map.js";
import { showPage } from "./page.js";
import { startRouter } from "./router.js";
import { showSearch } from "./search.js";
import { onStatus, watchStatus } from "./status.js";

/**
 * @import {Status} from "./api.js"
 * @typedef {(main: HTMLElement, parameters: URLSearchParams, left: AbortSignal) => Promise<void> | void} View
 */

/** @type {Record<string, View>} */
const views = { "/page": showPage, "/map": showMap, "/dashboard": showDashboard };

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const state = /** @type {HTMLElement} */ (document.getElementById("state"));
const notice = /** @type {HTMLElement} */ (document.getElementById("notice"));
let visit = new AbortController();

async function show() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  for (const link of document.querySelectorAll(".top nav a")) {
    link.ariaCurrent = link.getAttribute("href") === location.pathname ? "page" : null;
  }
  main.focus({ preventScroll: true });
  try {
    await (views[location.pathname] ?? showSearch)(main, new URLSearchParams(location.search), signal);
  } catch (error) {
    if (!signal.aborted) fill(main, emptyState("That didn’t work", explain(error)));
  }
}

/** @param {?string} text */
function announce(text) {
  notice.hidden = !text;
  if (notice.textContent !== text) notice.textContent = text;
}

/** @param {Status} status */
function showState({ state: name, pages, index }) {
  state.dataset.state = name;
  fill(state, html("b", {}, name), html("span", {}, plural(pages, "page")));
  const percent = index.total > 0 ? `, ${Math.floor((100 * index.done) / index.total)}%` : "";
  const building = index.step && index.pending_records > index.pages;
  announce(index.error ?? (building ? `Building the search index. ${index.step}${percent}` : null));
}

addEventListener("keydown", (event) => {
  const box = main.querySelector("input");
  if (event.key !== "/" || !box || event.target === box) return;
  event.preventDefault();
  box.focus();
  box.select();
});

onStatus(showState);
watchStatus((error) => announce(explain(error)));
startRouter(show);
