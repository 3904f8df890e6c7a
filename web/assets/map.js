import { address, get, repeat, sleep } from "./api.js";
import { button, emptyState, fill, html, pagesLink } from "./dom.js";
import { DomainDetails, statusFilters } from "./domain_details.js";
import { domainTest } from "./domain_search.js";
import { Folds } from "./folds.js";
import { count, plural } from "./format.js";
import { patch } from "./patch.js";
import { go, recall, remember } from "./router.js";
import { Tree } from "./tree.js";
import { TreeView } from "./tree_view.js";

/**
 * @import {Domain, Domains} from "./api.js"
 * @import {Rule, SavedFolds} from "./folds.js"
 * @import {Position} from "./viewport.js"
 *
 * @typedef {{folds: SavedFolds, position: Position, selected: string}} Outlook What the user has in view.
 */

const readableScale = 0.9;

/** @param {Domain[]} domains */
function legendItems(domains) {
  return ["reached", "unreachable", "skipped", "listed"].map((kind) => {
    const number = domains.filter(({ status }) => status === kind).length;
    const [text, filters] = [`${count(number)} ${kind}`, statusFilters[kind]];
    return html("li", { class: kind }, filters && number > 0 ? pagesLink(filters, text) : text);
  });
}

/** The map with its toolbar and its panel of details. */
class MapPage {
  #input = html("input", { type: "search", "aria-label": "Find a domain", placeholder: "Find a domain" });
  #summary = html("p", { class: "muted", role: "status" });
  #legend = html("ul", { class: "legend" });
  #details = new DomainDetails((name) => this.#follow(name));
  #view = new TreeView(
    () => this.#changed(),
    () => remember("position", this.#view.viewport.position),
  );
  #map;
  /** @type {?Outlook} The view to go back to when the search is cleared. Null without a search. */
  #beforeSearch = null;

  /** @param {Domains} map */
  constructor(map) {
    this.#map = map;
    this.#input.addEventListener("input", () => this.#find());
    this.#input.addEventListener("keydown", ({ key }) => key === "Enter" && this.#goToMatch());
  }

  /**
   * Draws the map as the user last left it in this visit.
   * @param {HTMLElement} main
   * @param {AbortSignal} left
   */
  async show(main, left) {
    const view = this.#view;
    const toolbar = html("div", { class: "toolbar" }, this.#input, this.#summary, this.#controls());
    const canvas = html("div", { class: "canvas" }, view.element, this.#legend);
    fill(main, html("div", { class: "map" }, toolbar, canvas, this.#details.element));

    const [saved, position] = [recall("map"), recall("position")];
    this.#input.value = saved?.text ?? "";
    this.#beforeSearch = saved?.beforeSearch ?? null;
    view.folds = new Folds(saved?.folds);
    view.selected = saved?.selected ?? "";
    const complete = this.#update(this.#map);
    if (position) view.viewport.position = position;
    else view.fit(readableScale);

    const resizes = new ResizeObserver(() => view.draw());
    resizes.observe(canvas);
    left.addEventListener("abort", () => resizes.disconnect());
    await complete;
  }

  /**
   * Takes in what the crawl has found since.
   * @param {AbortSignal} left
   */
  async refresh(left) {
    const map = await get("domains", { known: `${this.#map.version}` }, left);
    if (!map || left.aborted) return;
    this.#summary.classList.toggle("updating", !map.current);
    if (map.domains?.length > 0) this.#update(map);
  }

  /**
   * Shows a later map in the place of the present one, and keeps the user's place in it.
   * @param {Domains} map
   */
  #update(map) {
    const view = this.#view;
    const showedSelection = view.showsSelection;
    this.#map = map;
    view.tree = new Tree(map.domains);
    this.#filter();
    const selected = view.tree.byName.get(view.selected);
    if (selected && showedSelection) view.folds.expose(selected);
    view.draw();
    patch(this.#legend, legendItems(map.domains));
    return this.#changed();
  }

  #controls() {
    const { viewport } = this.#view;
    return html(
      "div",
      { class: "controls" },
      button({}, () => this.#refold("all"), "Unfold"),
      button({}, () => this.#refold("roots"), "Fold"),
      button({ "aria-label": "Zoom out" }, () => viewport.zoom(0.8), "−"),
      button({ "aria-label": "Zoom in" }, () => viewport.zoom(1.25), "+"),
      button({}, () => this.#view.fit(0.1), "Fit"),
    );
  }

  /** @param {Rule} rule */
  #refold(rule) {
    this.#view.folds = new Folds({ rule });
    this.#view.draw();
    if (rule !== "all") this.#view.fit(readableScale);
    this.#changed();
  }

  /** Remembers the user's place, and shows the details of the selected domain, or else of the first. */
  #changed() {
    const { tree, folds, selected } = this.#view;
    remember("map", {
      folds: folds.save(),
      selected,
      text: this.#input.value,
      beforeSearch: this.#beforeSearch,
    });
    return this.#details.show(tree.byName.get(selected)?.domain ?? this.#map.domains[0], this.#map.group);
  }

  /** Narrows the tree to what is typed, and says how many domains it then has. */
  #filter() {
    const { total, domains, group } = this.#map;
    const { tree } = this.#view;
    const matches = tree.filter(domainTest(this.#input.value, group));
    const all =
      (total > domains.length ? `${count(domains.length)} nearest of ` : "") + plural(total, "domain");
    const text = tree.filtered ? `${count(matches.length)} found among ${all}` : all;
    patch(this.#summary, [tree.filtered ? html("span", {}, text) : pagesLink({}, text)]);
    return matches;
  }

  #find() {
    const view = this.#view;
    this.#filter();
    if (view.tree.filtered) {
      this.#beforeSearch ??= {
        folds: view.folds.save(),
        position: view.viewport.position,
        selected: view.selected,
      };
      this.#refold("matches");
    } else if (this.#beforeSearch) {
      this.#endSearch(this.#beforeSearch);
    }
  }

  /**
   * Goes back to the view from before the search, and on to any domain that was selected during it.
   * @param {Outlook} before
   */
  #endSearch(before) {
    const view = this.#view;
    this.#beforeSearch = null;
    view.folds = new Folds(before.folds);
    view.draw();
    view.viewport.position = before.position;
    const chosen = view.selected !== before.selected && view.tree.byName.get(view.selected);
    if (chosen) view.reveal(chosen);
    this.#changed();
  }

  /** Selects the match with the shortest name, which is the exact one if there is one. */
  #goToMatch() {
    const [best] = this.#filter().sort((a, b) => a.name.length - b.name.length);
    if (best) this.#view.goTo(best);
  }

  /** @param {string} name A domain that the selected one links to. */
  #follow(name) {
    const branch = this.#view.tree.byName.get(name);
    if (!branch) return go(address("/pages", { domain: name }));
    this.#input.value = "";
    this.#find();
    this.#view.goTo(branch);
  }
}

/** @type {import("./main.js").View} */
export async function showMap(main, _, left) {
  document.title = "Map · Weft";
  /** @type {?Domains} */
  let map;
  while (!(map = await get("domains", {}, left)) || map.total === 0) {
    fill(
      main,
      map?.current
        ? emptyState("No domains yet", "They appear here as soon as the crawl has tried a URL.")
        : emptyState("Drawing the map…"),
    );
    await sleep(1000);
  }
  const page = new MapPage(map);
  await page.show(main, left);
  repeat(() => page.refresh(left), left);
}
