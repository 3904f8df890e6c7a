// The JSON API, as docs/web.md describes it.

/**
 * @typedef {{url: string, snippet: string, marks: [number, number][], missing?: string[]}} Hit
 * @typedef {Hit & {title: ?string}} PageHit
 * @typedef {Hit & {alt: ?string, page: string, width: ?number, height: ?number}} ImageHit
 *
 * @typedef {{total: ?number, pending_records?: number, first: {url: string, text: ?string}[]}} Links
 * @typedef {{total: number, first: Record<string, string | string[] | null>[]}} Items
 * @typedef {{outcome: string, status: ?number, error: ?string, fetched_at: string, elapsed_ms: number,
 *   depth: number, parent: ?string, content_type: ?string, bytes: ?number, redirect_to: ?string,
 *   title: ?string, description: ?string, keywords: ?string, lang: ?string, canonical: ?string,
 *   noindex: boolean, text: ?string, author: ?string, published: ?string, markdown: ?string,
 *   items: Items, rendered: boolean}} Page
 * @typedef {{reason: string, detail: ?string, depth: number, parent: ?string}} Skipped
 * @typedef {{url: string, page: ?Page, skipped: ?Skipped, links_in: Links, links_out: Links}} PageView
 *
 * @typedef {{url: string, outcome: ?string, status: ?number, reason: ?string, detail: ?string, title: ?string,
 *   content_type: ?string, bytes: ?number, redirect_to: ?string, parent: ?string}} PageRow
 * @typedef {{total: number, as_of: number, pending_records: number, rows: PageRow[],
 *   outcomes: Record<string, number>, statuses: Record<string, number>, reasons: Record<string, number>}} Pages
 *
 * @typedef {{page: string, note: ?string}} Place
 * @typedef {{target: ?string, problem: ?string, pages: number, places: Place[]}} Entry
 * @typedef {{name: string, title: string, explanation: string, total: ?number, not_run: ?string,
 *   severity: "error" | "warning" | "advice" | "unknown", entries: Entry[],
 *   count: ?number, unit: string, kinds: Record<string, number>, pending_records?: number}} Report
 * @typedef {{running: ?{report: string, step: string, done: number, total: number}, elapsed_ms: number,
 *   pending_records: number, caveats: string[], reports: Report[]}} Audit
 *
 * @typedef {{to: string, weight: number}} DomainLink
 * @typedef {{domain: string, depth: number, parent: ?number, status: string, reason: ?string, pages: number,
 *   hosts: string[], link_count: number, links: DomainLink[]}} Domain
 * @typedef {{version: number, current: boolean, group: string, total: number, domains: Domain[]}} Domains
 *
 * @typedef {{host: string, queued: ?number, fetched: number, mean_ms: number, tail_seconds: ?number,
 *   waiting_for: ?string}} Host
 * @typedef {{shard: number, state: string, pages: number, queued: number, outbox: number,
 *   pages_per_second: number}} Shard
 * @typedef {{at_ms: number, pages_per_second: number, bytes_per_second: number, queued: number}} Sample
 * @typedef {{pages: number, pending_records: number, step: ?string, done: number, total: number,
 *   error: ?string}} Index
 * @typedef {{name: string, state: string, pages: number, queued: number, skipped: number, hosts: number,
 *   bytes: number, running_ms: number, outcomes: Record<string, number>,
 *   skip_reasons: Record<string, number>, pages_per_second: number, bytes_per_second: number,
 *   in_flight: number, active_hosts: number, limited_by: ?string, explanation: ?string,
 *   incomplete: boolean, notes: string[], silent_ms: number, directories: number,
 *   longest_tails: Host[], busiest_hosts: Host[], slowest_hosts: Host[], shards: Shard[], history: Sample[],
 *   index: Index}} Status
 */

/**
 * @template T
 * @typedef {{total: number, total_is_exact: boolean, partial: boolean, spelling: ?string,
 *   pending_records: number, elapsed_us: number, ranking: number, results: T[]}} Results
 */

/** The server answered, but with an error. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** The server gave no answer, or only part of one. */
export class NoAnswer extends Error {}

/**
 * Whether asking again later may work. A reverse proxy answers 502 or 504 while the server behind it is away.
 * @param {unknown} error
 */
export function mayPass(error) {
  return error instanceof NoAnswer || (error instanceof Refusal && [502, 503, 504].includes(error.status));
}

/**
 * @param {string} path
 * @param {Record<string, string> | URLSearchParams} parameters
 */
export function address(path, parameters) {
  return `${path}?${new URLSearchParams(parameters)}`.replace(/\?$/, "");
}

/**
 * @param {string} name
 * @param {Record<string, string> | URLSearchParams} [parameters]
 * @param {AbortSignal} [signal]
 */
export async function get(name, parameters = {}, signal) {
  let response, body;
  try {
    response = await fetch(address(`/api/${name}`, parameters), { signal });
    const isJson = response.headers.get("Content-Type") === "application/json";
    body = isJson
      ? await response.json()
      : { error: `the answer was ${response.status} ${response.statusText}` };
  } catch (cause) {
    throw new NoAnswer("The server doesn’t answer. Is weft serve still running?", { cause });
  }
  if (!response.ok) throw new Refusal(response.status, body.error);
  return body;
}

/** @param {number} ms */
export function sleep(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/**
 * Runs `step` each second while the window is visible, until `left`. If a request fails, the next step makes
 * it again, and the status bar says meanwhile that the server is away.
 * @param {() => Promise<unknown>} step
 * @param {AbortSignal} left
 */
export async function repeat(step, left) {
  for (await sleep(1000); !left.aborted; await sleep(1000)) {
    try {
      if (!document.hidden) await step();
    } catch (error) {
      if (!(error instanceof NoAnswer || error instanceof Refusal)) throw error;
    }
  }
}
