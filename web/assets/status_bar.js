// The crawl's state at the top of every view, and any notice at its foot. Both stay in sight.

import { fill, html } from "./dom.js";
import { plural } from "./format.js";
import { condition, onNews, watchStatus } from "./status.js";

/** @import {News} from "./status.js" */

const state = /** @type {HTMLElement} */ (document.getElementById("state"));
const notice = /** @type {HTMLElement} */ (document.getElementById("notice"));

/**
 * The most urgent thing to tell. A screen reader speaks each change, so none of these counts seconds.
 * @param {News} news
 */
function noticeFor({ status, trouble }) {
  if (trouble || !status) return trouble;
  if (status.silent_ms > 0)
    return "The crawl isn’t responding. It may be suspended, or waiting for its disk.";
  const { error, step, done, total, pending_records, pages } = status.index;
  const percent = total > 0 ? `, ${Math.floor((100 * done) / total)}%` : "";
  return error ?? (step && pending_records > pages ? `Building the search index. ${step}${percent}` : null);
}

/** @param {News} news */
function showNews(news) {
  state.dataset.state = condition(news);
  fill(
    state,
    html("b", {}, condition(news)),
    news.status && html("span", {}, plural(news.status.pages, "page")),
  );
  const text = noticeFor(news);
  notice.hidden = !text;
  if (notice.textContent !== text) notice.textContent = text;
}

export function startStatusBar() {
  onNews(showNews);
  watchStatus();
}
