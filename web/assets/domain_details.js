// The panel beside the map, which describes the selected domain and lists its links.

import { address, get } from "./api.js";
import { hostText, html } from "./dom.js";
import { count, plural, words } from "./format.js";
import { patch } from "./patch.js";

/** @import {Domain, DomainLink} from "./api.js" */

const linksAtFirst = 200;

/** @type {Record<string, Record<string, string> | undefined>} The URLs that give a domain its status. */
export const statusFilters = {
  reached: { outcome: "ok" },
  unreachable: { outcome: "failed" },
  skipped: { kind: "skipped" },
};

/**
 * A link to the domain's URLs in the Pages view, or plain text if it has none.
 * @param {Domain} domain
 * @param {string} group
 * @param {Record<string, string>} filters
 * @param {import("./dom.js").Child} text
 */
function urlsOf({ domain, hosts }, group, filters, text) {
  if (hosts.length === 0) return text;
  const where = group === "site" ? [["domain", domain]] : hosts.map((host) => ["host", host]);
  return html("a", { href: `/pages?${new URLSearchParams([...where, ...Object.entries(filters)])}` }, text);
}

/**
 * @param {Domain} domain
 * @param {string} group
 */
function describe(domain, group) {
  const { domain: name, depth, status, reason, pages } = domain;
  const badge = html(
    "span",
    { class: "badge", "data-kind": status },
    reason ? `${status}: ${words(reason)}` : status,
  );
  const fetched = `${plural(pages, "page")} fetched`;
  // A domain whose robots.txt keeps failing is unreachable, but its URLs were skipped and not tried.
  const cause =
    reason === "robots_unavailable" ? { reason } : pages > 0 || reason ? statusFilters[status] : null;
  return [
    html("h2", {}, urlsOf(domain, group, {}, hostText(name))),
    html("p", {}, urlsOf(domain, group, cause ?? {}, badge)),
    html(
      "p",
      { class: "muted" },
      `Depth ${depth} · `,
      pages > 0 ? urlsOf(domain, group, { outcome: "ok" }, fetched) : fetched,
    ),
    pages > 0 && html("a", { href: address("/", { q: `site:${name}` }) }, "Search its pages"),
  ];
}

/** @param {DomainLink} link */
function linkRow({ to, weight }) {
  const name = html("button", { type: "button", "data-domain": to }, hostText(to));
  return html("li", {}, name, html("span", { title: plural(weight, "link") }, count(weight)));
}

export class DomainDetails {
  element = html("aside", { class: "card", "aria-label": "The selected domain" });
  /** @type {?Domain} */
  #domain = null;
  #group = "";
  /** @type {DomainLink[]} */
  #links = [];
  #limit = linksAtFirst;

  /** @param {(name: string) => void} onChoose Called when the user clicks one of the links. */
  constructor(onChoose) {
    this.element.addEventListener("click", ({ target }) => {
      const button = target instanceof Element ? target.closest("button") : null;
      if (button?.dataset.domain) onChoose(button.dataset.domain);
      else if (button) this.#showMore();
    });
  }

  /**
   * Draws at once what the map holds, and resolves when the rest of the links have come.
   * @param {Domain} domain
   * @param {string} group How hosts were grouped into domains: "host" or "site".
   */
  async show(domain, group) {
    if (domain === this.#domain) return;
    const isAnother = domain.domain !== this.#domain?.domain;
    [this.#domain, this.#group] = [domain, group];
    if (isAnother || domain.links.length === domain.link_count) this.#links = domain.links;
    if (isAnother) [this.#limit, this.element.scrollTop] = [linksAtFirst, 0];
    this.#draw(domain);
    if (domain.links.length < domain.link_count) await this.#loadLinks(domain);
  }

  /** @param {Domain} domain */
  async #loadLinks(domain) {
    // If this fails, the status bar says why, and "Show more" tries again.
    const answer = await get("domains", { links: domain.domain }).catch(() => null);
    if (!answer || domain !== this.#domain) return;
    this.#links = answer.links;
    this.#draw(domain);
  }

  #showMore() {
    if (!this.#domain) return;
    this.#limit *= 5;
    this.#loadLinks(this.#domain);
  }

  /** @param {Domain} domain */
  #draw(domain) {
    const shown = this.#links.slice(0, this.#limit);
    patch(this.element, [
      ...describe(domain, this.#group),
      domain.link_count > 0 && html("h3", {}, `Links to ${plural(domain.link_count, "domain")}`),
      html("ul", {}, ...shown.map(linkRow)),
      shown.length < domain.link_count && html("button", { type: "button" }, "Show more"),
    ]);
  }
}
