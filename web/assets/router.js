// Moves between views without loading the page again.
//
// A view's address says what it shows. The rest belongs to the visit, which is one entry of the browser's
// history: where the user had scrolled, what had the focus, and whatever the view asks to have remembered.
// Back, Forward and Reload bring all of that back.

import { notePlace, restorePlace } from "./place.js";

/**
 * @typedef {{visit: string, overlay: ?string}} Entry What history.state holds.
 * @typedef {{place?: import("./place.js").Place, values: Record<string, unknown>}} Memory
 */

const mostVisitsKept = 1000;

/** @type {Set<(overlay: ?string) => void>} */
const overlayListeners = new Set();
/** @type {() => Promise<boolean>} */
let drawView;
let visit = "";
/** @type {Memory} */
let memory = { values: {} };
let drawn = false;

/** @returns {Entry} */
function entry() {
  if (!history.state?.visit) history.replaceState({ visit: `${Math.random()}`, overlay: null }, "");
  return history.state;
}

// The memory is kept in session storage, so that it outlasts a trip to another site.
function saveVisit() {
  if (!drawn) return;
  memory.place = notePlace();
  try {
    if (sessionStorage.length >= mostVisitsKept) sessionStorage.clear();
    sessionStorage.setItem(visit, JSON.stringify(memory));
  } catch {
    // The storage is full or forbidden. Back then leads to the top of the view.
  }
}

/** @returns {Memory} */
function loadVisit() {
  try {
    return JSON.parse(sessionStorage.getItem(visit) ?? "") ?? { values: {} };
  } catch {
    return { values: {} };
  }
}

/** @param {import("./place.js").Place} [place] Where a new visit starts. */
async function arrive(place) {
  saveVisit();
  visit = entry().visit;
  memory = loadVisit();
  drawn = false;
  if (!(await drawView())) return;
  drawn = true;
  restorePlace(memory.place ?? place);
}

function tellOfOverlay() {
  for (const listener of overlayListeners) listener(entry().overlay);
}

/**
 * Starts a new visit. One to the present address takes the place of the present visit.
 * @param {string} address
 * @param {{keepFocus?: boolean}} [options] For a control that the next view has in the same place.
 */
export function go(address, { keepFocus = false } = {}) {
  const same = address === location.pathname + location.search;
  history[same ? "replaceState" : "pushState"](null, "", address);
  arrive(keepFocus ? { top: 0, focus: notePlace().focus, boxes: [] } : undefined);
}

/**
 * Changes the address of this visit, and draws nothing.
 * @param {string} address
 */
export function replaceAddress(address) {
  history.replaceState(entry(), "", address);
}

/**
 * Keeps a value with this visit. It is cheap enough to call on every change.
 * @param {string} name
 * @param {unknown} value Anything that JSON can hold.
 */
export function remember(name, value) {
  memory.values[name] = value;
}

/**
 * What was remembered in this visit. A new visit has nothing.
 * @param {string} name
 * @returns {any}
 */
export function recall(name) {
  return memory.values[name];
}

/**
 * Opens, changes or closes something that lies over the view, such as an image's preview. Opening it adds an
 * entry to the history, so Back closes it and leaves the view as it is.
 * @param {?string} overlay What it shows, or null to close it.
 */
export function setOverlay(overlay) {
  const isOpen = entry().overlay !== null;
  if (overlay !== null) {
    history[isOpen ? "replaceState" : "pushState"]({ visit, overlay }, "");
    tellOfOverlay();
  } else if (isOpen) {
    history.back();
  }
}

/**
 * Calls `listener` with the overlay that should be open, now and after each change.
 * @param {(overlay: ?string) => void} listener
 * @param {AbortSignal} until
 */
export function onOverlay(listener, until) {
  if (until.aborted) return;
  overlayListeners.add(listener);
  until.addEventListener("abort", () => overlayListeners.delete(listener));
  listener(entry().overlay);
}

/** @param {() => Promise<boolean>} draw Draws the view at the address. False if the user left before that. */
export function startRouter(draw) {
  drawView = draw;
  history.scrollRestoration = "manual";
  addEventListener("popstate", () => (entry().visit === visit ? tellOfOverlay() : arrive()));
  addEventListener("pagehide", saveVisit);
  addEventListener("click", (event) => {
    const link =
      event.target instanceof Element ? event.target.closest("a[href^='/']:not([download])") : null;
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    go(link.getAttribute("href") ?? "/");
  });
  arrive();
}
