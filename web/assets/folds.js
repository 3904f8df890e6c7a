// What is open on the domain map. It goes by the domains' names, so it still holds when the crawl has grown.

/**
 * @import {Branch} from "./tree.js"
 * @typedef {"nearest" | "all" | "roots" | "matches"} Rule Which domains are open where the user has not said.
 * @typedef {{rule: Rule, open: [string, boolean][], limits: [string, number][]}} SavedFolds
 */

/** How many of a domain's children appear at first. */
export const batch = 12;

export class Folds {
  #rule;
  #open;
  #limits;

  /** @param {Partial<SavedFolds>} [saved] */
  constructor({ rule = "nearest", open = [], limits = [] } = {}) {
    this.#rule = rule;
    this.#open = new Map(open);
    this.#limits = new Map(limits);
  }

  /** @returns {SavedFolds} */
  save() {
    return { rule: this.#rule, open: [...this.#open], limits: [...this.#limits] };
  }

  /** @param {Branch} branch */
  isOpen(branch) {
    const byRule = {
      nearest: branch.opensAtFirst,
      all: true,
      roots: branch.domain?.depth === 0,
      matches: branch.leadsToMatch,
    };
    return this.#open.get(branch.name) ?? byRule[this.#rule];
  }

  /**
   * How many of its children are shown while it is open.
   * @param {Branch} branch
   */
  limit(branch) {
    return this.#rule === "all" || this.#rule === "matches"
      ? Infinity
      : (this.#limits.get(branch.name) ?? batch);
  }

  /** @param {Branch} branch */
  toggle(branch) {
    this.#open.set(branch.name, !this.isOpen(branch));
  }

  /** @param {Branch} branch */
  showAllChildren(branch) {
    this.#limits.set(branch.name, Number.MAX_SAFE_INTEGER);
  }

  /**
   * Opens the way to a domain.
   * @param {Branch} branch
   */
  expose(branch) {
    for (let child = branch; child.parent; child = child.parent) {
      const { parent } = child;
      this.#open.set(parent.name, true);
      const needed = parent.children.indexOf(child) + 1;
      if (needed > this.limit(parent)) this.#limits.set(parent.name, needed);
    }
  }
}
