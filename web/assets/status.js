// The crawl's status, asked for once a second on behalf of every view.

import { get, sleep } from "./api.js";

/** @import {Status} from "./api.js" */

/** @type {Set<(status: Status) => void>} */
const listeners = new Set();
/** @type {?Status} */
let latest = null;

/**
 * @param {(status: Status) => void} listener
 * @param {AbortSignal} [until]
 */
export function onStatus(listener, until) {
  if (until?.aborted) return;
  listeners.add(listener);
  until?.addEventListener("abort", () => listeners.delete(listener));
  if (latest) listener(latest);
}

/** @param {(error: unknown) => void} onFailure */
export async function watchStatus(onFailure) {
  for (;;) {
    try {
      if (!latest || !document.hidden) {
        const status = await get("status");
        latest = status;
        for (const listener of listeners) listener(status);
      }
    } catch (error) {
      onFailure(error);
    }
    await sleep(1000);
  }
}
