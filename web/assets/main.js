import { mayPass, sleep } from "./api.js";
import { showDashboard } from "./dashboard.js";
import { emptyState, explain, fill } from "./dom.js";
import { showMap } from "./map.js";
import { showPage } from "./page.js";
import { showPages } from "./pages.js";
import { showReports } from "./reports.js";
import { startRouter } from "./router.js";
import { showSearch } from "./search.js";
import { startStatusBar } from "./status_bar.js";

/**
 * A view returns once it has drawn itself, and the user's place in it is then restored. It may go on updating
 * itself until `left` is aborted. If it throws because the server is away, it is called again.
 * @typedef {(main: HTMLElement, parameters: URLSearchParams, left: AbortSignal) => Promise<void> | void} View
 */

/** @type {Record<string, View>} */
const views = {
  "/page": showPage,
  "/pages": showPages,
  "/reports": showReports,
  "/map": showMap,
  "/dashboard": showDashboard,
};

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
let attempt = new AbortController();

/** Draws the view at the present address, trying for as long as the server is away. False if the user left. */
async function show() {
  for (const link of document.querySelectorAll(".top nav a")) {
    link.ariaCurrent = link.getAttribute("href") === location.pathname ? "page" : null;
  }
  main.focus({ preventScroll: true });
  for (;;) {
    attempt.abort();
    const { signal } = (attempt = new AbortController());
    try {
      await (views[location.pathname] ?? showSearch)(main, new URLSearchParams(location.search), signal);
      return !signal.aborted;
    } catch (error) {
      if (signal.aborted) return false;
      const passing = mayPass(error);
      fill(main, emptyState(passing ? "Waiting for the server" : "That didn’t work", explain(error)));
      if (!passing) return true;
    }
    await sleep(1000);
    if (signal.aborted) return false;
  }
}

addEventListener("keydown", (event) => {
  const box = main.querySelector("input");
  if (event.key !== "/" || !box || event.target instanceof HTMLInputElement) return;
  event.preventDefault();
  box.focus();
  box.select();
});

startStatusBar();
startRouter(show);
