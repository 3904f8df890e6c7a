// The crawl's state and any notice, in the bar that stays at the top of every view.

import { explain, fill, html } from "./dom.js";
import { plural } from "./format.js";
import { onStatus, watchStatus } from "./status.js";

/** @import {Status} from "./api.js" */

const state = /** @type {HTMLElement} */ (document.getElementById("state"));
const notice = /** @type {HTMLElement} */ (document.getElementById("notice"));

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

export function startStatusBar() {
  onStatus(showState);
  watchStatus((error) => announce(explain(error)));
}
