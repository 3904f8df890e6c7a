// The domain map's tree: what is folded, what matches, and where each visible domain stands.

/** @import {Domain} from "./api.js" */

/** How many of a domain's children appear at a time. */
const batch = 12;

export class Branch {
  /**
   * @param {?Domain} domain Null for the trunk, whose children are the seeds.
   * @param {?Branch} parent
   */
  constructor(domain, parent) {
    this.domain = domain;
    this.parent = parent;
    /** @type {Branch[]} */
    this.children = [];
    this.size = 1;
    this.open = domain === null || domain.depth === 0;
    this.limit = batch;
    this.matches = false;
    this.leadsToMatch = false;
  }

  showMore() {
    this.limit += 4 * batch;
  }
}

/**
 * @typedef {object} Place
 * @property {Branch} branch
 * @property {number} more Above 0, this place stands for that many hidden children of `branch`.
 * @property {?Place} parent
 * @property {number} column
 * @property {number} row
 */

export class Tree {
  /** @param {Domain[]} domains Parents come before their children. */
  constructor(domains) {
    this.trunk = new Branch(null, null);
    /** @type {Branch[]} */
    this.branches = [];
    this.filtered = false;
    for (const domain of domains) {
      const parent = domain.parent === null ? this.trunk : this.branches[domain.parent];
      const branch = new Branch(domain, parent);
      parent.children.push(branch);
      this.branches.push(branch);
    }
    for (const branch of [...this.branches].reverse()) {
      if (branch.parent) branch.parent.size += branch.size;
      const weights = new Map(branch.domain?.links.map(({ to, weight }) => [to, weight]));
      const weight = (/** @type {Branch} */ child) => weights.get(child.domain?.domain ?? "") ?? 0;
      branch.children.sort((a, b) => b.size - a.size || weight(b) - weight(a));
    }
    this.unfold(16);
  }

  /**
   * Opens the nearest domains for as long as they fit.
   * @param {number} rows
   */
  unfold(rows) {
    for (const branch of this.branches) {
      const added = Math.max(Math.min(branch.children.length, batch + 1) - 1, 0);
      branch.open = branch.parent === this.trunk || (Boolean(branch.parent?.open) && added <= rows);
      if (branch.open) rows -= added;
    }
  }

  /**
   * Keeps the domains whose names hold `text`, and the way to them. Returns how many match.
   * @param {string} text
   */
  filter(text) {
    this.filtered = text !== "";
    for (const branch of this.branches) branch.leadsToMatch = false;
    for (const branch of [...this.branches].reverse()) {
      branch.matches = this.filtered && Boolean(branch.domain?.domain.includes(text));
      if (this.filtered) branch.open = branch.leadsToMatch;
      if (branch.parent && (branch.matches || branch.leadsToMatch)) branch.parent.leadsToMatch = true;
    }
    return this.branches.filter((branch) => branch.matches).length;
  }

  /**
   * The visible domains in reading order.
   * @param {boolean} indented Each has a row of its own; otherwise a first child shares its parent's.
   */
  layout(indented) {
    /** @type {Place[]} */
    const places = [];
    const pending = this.#placesUnder(this.trunk, null);
    let row = 0;
    for (let place; (place = pending.pop());) {
      place.row = row;
      places.push(place);
      const children = place.more === 0 && place.branch.open ? this.#placesUnder(place.branch, place) : [];
      if (indented || children.length === 0) ++row;
      pending.push(...children);
    }
    return places;
  }

  /**
   * @param {Branch} branch
   * @param {?Place} parent
   * @returns {Place[]} The last first.
   */
  #placesUnder(branch, parent) {
    const narrowed = this.filtered && (branch.leadsToMatch || branch === this.trunk);
    const children = branch.children.filter((child) => !narrowed || child.matches || child.leadsToMatch);
    const common = { parent, column: parent ? parent.column + 1 : 0, row: 0 };
    const places = children.slice(0, branch.limit).map((child) => ({ ...common, branch: child, more: 0 }));
    if (children.length > branch.limit)
      places.push({ ...common, branch, more: children.length - branch.limit });
    return places.reverse();
  }
}
