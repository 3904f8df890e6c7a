// The crawl's status, asked for once a second on behalf of every view.

import { get, sleep } from "./api.js";
import { explain } from "./dom.js";

/**
 * @import {Status} from "./api.js"
 * @typedef {object} News
 * @property {?Status} status The last that the server sent, if any.
 * @property {?string} trouble Why `status` is out of date, if it is.
 */

/** A suspended server accepts the connection and says nothing, so no error would ever tell of it. */
const lateAfterMs = 3000;
const giveUpAfterMs = 30_000;

/** @type {Set<(news: News) => void>} */
const listeners = new Set();
/** @type {News} */
let latest = { status: null, trouble: null };

/**
 * Calls `listener` with what is known now, and again after each answer or lack of one.
 * @param {(news: News) => void} listener
 * @param {AbortSignal} [until]
 */
export function onNews(listener, until) {
  if (until?.aborted) return;
  listeners.add(listener);
  until?.addEventListener("abort", () => listeners.delete(listener));
  if (latest.status || latest.trouble) listener(latest);
}

/**
 * Calls `listener` with each status that the server sends.
 * @param {(status: Status) => void} listener
 * @param {AbortSignal} [until]
 */
export function onStatus(listener, until) {
  onNews(({ status, trouble }) => status && !trouble && listener(status), until);
}

/**
 * The crawl's state in a word or two. It is "running" only while its figures are fresh.
 * @param {News} news
 */
export function condition({ status, trouble }) {
  if (trouble || !status) return "no answer";
  if (status.state === "running") return status.silent_ms > 0 ? "not responding" : "running";
  return status.incomplete ? "incomplete" : status.state;
}

/** @param {Partial<News>} change */
function publish(change) {
  latest = { ...latest, ...change };
  for (const listener of listeners) listener(latest);
}

async function askForStatus() {
  const trouble = "The server doesn’t answer. It may be suspended, or very busy.";
  const timer = setTimeout(() => publish({ trouble }), lateAfterMs);
  const change = await get("status", {}, AbortSignal.timeout(giveUpAfterMs)).then(
    (status) => ({ status, trouble: null }),
    (error) => ({ trouble: explain(error) }),
  );
  clearTimeout(timer);
  publish(change);
}

export async function watchStatus() {
  for (;;) {
    // A fault in one view's listener must not end the news for all of them.
    if (!latest.status || !document.hidden) await askForStatus().catch(reportError);
    await sleep(1000);
  }
}
