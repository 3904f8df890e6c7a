import { address, get, sleep } from "./api.js";
import { button, emptyState, fill, html } from "./dom.js";
import { count, plural, words } from "./format.js";
import { Tree } from "./tree.js";
import { TreeView } from "./tree_view.js";

/** @import {Domain, Domains} from "./api.js" */

const readableScale = 0.9;

/** @param {Domain} domain */
function describe({ domain, depth, status, reason, pages, links }) {
  const heaviest = links.map(({ to, weight }) => html("li", {}, html("span", {}, to), count(weight)));
  return [
    html("h2", {}, domain),
    html("span", { class: "badge", "data-kind": status }, reason ? `${status}: ${words(reason)}` : status),
    html("p", { class: "muted" }, `Depth ${depth} · ${plural(pages, "page")} fetched`),
    pages > 0 && html("a", { href: address("/", { q: `site:${domain}` }) }, "Search its pages"),
    links.length > 0 && html("h3", {}, "Links most to"),
    html("ul", {}, ...heaviest),
  ];
}

function legend() {
  const kinds = ["reached", "unreachable", "skipped", "listed"];
  return html("ul", { class: "legend" }, ...kinds.map((kind) => html("li", { class: kind }, kind)));
}

/**
 * @param {HTMLElement} main
 * @param {Domains} map
 */
function drawMap(main, { total, domains }) {
  const tree = new Tree(domains);
  const details = html("aside", { class: "card" }, ...describe(domains[0]));
  const view = new TreeView(tree, (domain) => fill(details, ...describe(domain)));
  const whole =
    (total > domains.length ? `The nearest ${count(domains.length)} of ` : "") + plural(total, "domain");
  const summary = html("p", { class: "muted", role: "status" }, whole);
  const input = html("input", {
    type: "search",
    "aria-label": "Find a domain",
    placeholder: "Find a domain",
  });

  /** @param {() => void} change */
  const redraw = (change) => () => {
    change();
    view.draw();
    view.viewport.fit(readableScale);
  };
  const find = () => {
    const matches = tree.filter(input.value.trim().toLowerCase());
    fill(summary, tree.filtered ? `${plural(matches, "domain")} found` : whole);
  };
  input.addEventListener("input", redraw(find));

  const controls = html(
    "div",
    { class: "controls" },
    button(
      {},
      redraw(() => tree.unfold(1000)),
      "Unfold",
    ),
    button(
      {},
      redraw(() => tree.unfold(-1)),
      "Fold",
    ),
    button({ "aria-label": "Zoom out" }, () => view.viewport.zoom(0.8), "−"),
    button({ "aria-label": "Zoom in" }, () => view.viewport.zoom(1.25), "+"),
    button({}, () => view.viewport.fit(0.1), "Fit"),
  );
  const toolbar = html("div", { class: "toolbar" }, input, summary, controls);
  const canvas = html("div", { class: "canvas" }, view.element, legend());
  redraw(() => fill(main, html("div", { class: "map" }, toolbar, canvas, details)))();
}

/** @type {import("./main.js").View} */
export async function showMap(main, _, left) {
  document.title = "Map · Weft";
  /** @type {?Domains} */
  let map;
  while (!(map = await get("domains", {}, left)) || map.total === 0) {
    fill(
      main,
      map ? emptyState("No domains yet", "The crawl has no records.") : emptyState("Drawing the map…"),
    );
    await sleep(1000);
  }
  drawMap(main, map);
}
