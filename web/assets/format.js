import { readableUrl } from "./readable.js";

/** @param {number} number */
export function count(number) {
  return number.toLocaleString("en", { maximumFractionDigits: number < 1 ? 2 : number < 100 ? 1 : 0 });
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function plural(number, noun) {
  return `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/** @param {number} bytes */
export function size(bytes) {
  const units = ["B", "kB", "MB", "GB", "TB"];
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), units.length - 1);
  return `${count(bytes / 1000 ** power)} ${units[power]}`;
}

/** @param {number} ms */
export function duration(ms) {
  const seconds = Math.round(ms / 1000);
  if (ms < 1000) return `${count(ms)} ms`;
  if (seconds < 60) return `${count(ms / 1000)} s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`.replace(" 0 s", "");
  return `${Math.floor(seconds / 3600)} h ${Math.floor(seconds / 60) % 60} min`;
}

/** @param {string} name such as "dns_error" */
export function words(name) {
  return name.replaceAll("_", " ").replace(/\b(dns|tls|https?|ok)\b/, (word) => word.toUpperCase());
}

/** @param {string} url */
export function shortUrl(url) {
  return readableUrl(url).replace(/^https?:\/\//, "").replace(/^([^/]*)\/$/, "$1");
}
