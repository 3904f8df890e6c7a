// The domain map's tree: which domains match a search, and where each visible one stands.

import { batch } from "./folds.js";

/**
 * @import {Domain} from "./api.js"
 * @import {Folds} from "./folds.js"
 */

/** How many rows the domains that are open from the start may add. */
const rowsAtFirst = 16;

export class Branch {
  /**
   * @param {?Domain} domain Null for the trunk, whose children are the roots.
   * @param {?Branch} parent
   */
  constructor(domain, parent) {
    this.domain = domain;
    this.name = domain?.domain ?? "";
    this.parent = parent;
    /** @type {Branch[]} */
    this.children = [];
    this.size = 1;
    this.opensAtFirst = true;
    this.matches = false;
    this.leadsToMatch = false;
  }
}

/**
 * @typedef {object} Place
 * @property {Branch} branch
 * @property {number} more Above 0, this place stands for that many hidden children of `branch`.
 * @property {boolean} open
 * @property {?Place} parent
 * @property {number} column
 * @property {number} row
 * @property {number} rowAbove The row of its elder sibling, or else of its parent.
 */

export class Tree {
  /** @param {Domain[]} domains Parents come before their children. */
  constructor(domains) {
    this.trunk = new Branch(null, null);
    /** @type {Branch[]} */
    this.branches = [];
    for (const domain of domains) {
      const parent = domain.parent === null ? this.trunk : this.branches[domain.parent];
      const branch = new Branch(domain, parent);
      parent.children.push(branch);
      this.branches.push(branch);
    }
    for (const branch of [...this.branches].reverse()) {
      if (branch.parent) branch.parent.size += branch.size;
      const weights = new Map(branch.domain?.links.map(({ to, weight }) => [to, weight]));
      const weight = (/** @type {Branch} */ child) => weights.get(child.name) ?? 0;
      branch.children.sort((a, b) => b.size - a.size || weight(b) - weight(a));
    }
    this.byName = new Map(this.branches.map((branch) => [branch.name, branch]));
    this.filtered = false;
    this.#chooseFirstOpen();
  }

  /** Opens the roots, and then the nearest domains for as long as they fit. */
  #chooseFirstOpen() {
    let rows = rowsAtFirst;
    for (const branch of this.branches) {
      const added = Math.max(Math.min(branch.children.length, batch + 1) - 1, 0);
      branch.opensAtFirst =
        branch.parent === this.trunk || (Boolean(branch.parent?.opensAtFirst) && added <= rows);
      if (branch.opensAtFirst) rows -= added;
    }
  }

  /**
   * Keeps the domains whose names pass `test`, and the way to them, and returns those that pass.
   * @param {?(name: string) => boolean} test Null keeps every domain.
   */
  filter(test) {
    this.filtered = test !== null;
    for (const branch of this.branches) branch.leadsToMatch = false;
    for (const branch of [...this.branches].reverse()) {
      branch.matches = test?.(branch.name) ?? false;
      if (branch.parent && (branch.matches || branch.leadsToMatch)) branch.parent.leadsToMatch = true;
    }
    return this.branches.filter((branch) => branch.matches);
  }

  /**
   * The visible domains in reading order.
   * @param {Folds} folds
   * @param {boolean} indented Each has a row of its own; otherwise a first child shares its parent's.
   */
  layout(folds, indented) {
    /** @type {Place[]} */
    const places = [];
    const pending = this.#placesUnder(folds, this.trunk, null).reverse();
    /** @type {Map<?Place, number>} */
    const lastRowUnder = new Map();
    let row = 0;
    for (let place; (place = pending.pop());) {
      place.row = row;
      place.rowAbove = lastRowUnder.get(place.parent) ?? place.parent?.row ?? row;
      lastRowUnder.set(place.parent, row);
      places.push(place);
      const children = place.open ? this.#placesUnder(folds, place.branch, place) : [];
      if (indented || children.length === 0) ++row;
      for (const child of children.reverse()) pending.push(child);
    }
    return places;
  }

  /**
   * @param {Folds} folds
   * @param {Branch} branch
   * @param {?Place} parent
   * @returns {Place[]}
   */
  #placesUnder(folds, branch, parent) {
    const narrowed = this.filtered && (branch.leadsToMatch || branch === this.trunk);
    const children = branch.children.filter((child) => !narrowed || child.matches || child.leadsToMatch);
    const common = { parent, column: parent ? parent.column + 1 : 0, row: 0, rowAbove: 0 };
    const places = children.slice(0, folds.limit(branch)).map((child) => {
      return { ...common, branch: child, more: 0, open: child.children.length > 0 && folds.isOpen(child) };
    });
    const more = children.length - places.length;
    return more > 0 ? [...places, { ...common, branch, more, open: false }] : places;
  }
}
