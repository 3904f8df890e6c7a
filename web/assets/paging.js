// Ways to go through a long list, a page at a time.

import { button, explain, fill, html } from "./dom.js";
import { count } from "./format.js";
import { recall, remember } from "./router.js";

/** @param {URLSearchParams} parameters */
export function pageNumber(parameters) {
  return Math.min(Math.max(1, parseInt(parameters.get("page") ?? "") || 1), 1e9);
}

/**
 * "51–100 of 527"
 * @param {number} offset
 * @param {number} shown
 * @param {number} total
 */
export function stretch(offset, shown, total) {
  return `${count(offset + 1)}–${count(offset + shown)} of ${count(total)}`;
}

/**
 * Links to the pages of a view's main list. It is left out if everything fits on this one.
 * @param {number} current
 * @param {number} pages
 * @param {(page: number) => string} addressOf
 */
export function pager(current, pages, addressOf) {
  if (pages === 0 || (pages === 1 && current === 1)) return null;
  const to = (/** @type {number} */ page, label = count(page)) =>
    html("a", { href: addressOf(page), "aria-current": page === current && "page" }, label);
  const first = Math.max(1, Math.min(current - 2, pages - 4));
  return html(
    "nav",
    { class: "pager", "aria-label": "Pages of results" },
    current > 1 && to(Math.min(current - 1, pages), "Previous"),
    first > 1 && to(1, "First"),
    ...Array.from({ length: Math.min(5, pages) }, (_, i) => to(first + i)),
    first + 4 < pages && to(pages, "Last"),
    current < pages && to(current + 1, "Next"),
  );
}

/**
 * A list within a view, whose pages turn in place. The visit remembers which one is open.
 * @param {string} name Tells it from the view's other lists.
 * @param {(window: {offset: string, limit: string}) => Promise<{total: number, items: HTMLElement[]}>} load
 */
export async function turningList(name, load) {
  const limit = 50;
  const list = html("ul", { class: "links" });
  const where = html("span", { class: "muted", role: "status" });
  let offset = recall(name) ?? 0;
  let total = 0;

  /** @param {number} from */
  async function show(from) {
    const page = await load({ offset: `${from}`, limit: `${limit}` });
    [offset, total] = [from, page.total];
    remember(name, offset);
    fill(list, ...page.items).scrollTop = 0;
    fill(where, stretch(offset, page.items.length, total));
    // A button that is really disabled would lose the focus.
    previous.ariaDisabled = String(offset === 0);
    next.ariaDisabled = String(offset + limit >= total);
    controls.hidden = total <= limit && offset === 0;
  }

  /** @param {number} by */
  function turn(by) {
    if (offset + by < 0 || (by > 0 && offset + by >= total)) return;
    show(offset + by).catch((error) => fill(where, explain(error)));
  }

  const previous = button({}, () => turn(-limit), "Previous");
  const next = button({}, () => turn(limit), "Next");
  const controls = html("div", { class: "controls turning" }, where, previous, next);
  await show(offset);
  return { element: html("div", {}, list, controls), reload: () => show(offset) };
}
