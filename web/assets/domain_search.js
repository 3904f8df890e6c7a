// Which domains of the map a typed text means.

import { readableHost } from "./readable.js";

/**
 * The canonical host of a URL, an e-mail address or a host name, or null if the text is none of these.
 * @param {string} text
 */
function hostIn(text) {
  const url = /^[a-z][a-z\d+.-]*:\/\//.test(text) ? text.replace(/^[^:]*/, "http") : `http://${text}`;
  return URL.canParse(url) ? new URL(url).hostname.replace(/\.$/, "") : null;
}

/**
 * Returns a test of a domain's name. It passes a name that holds the text, in Punycode or as it is read, and
 * the domain that a whole host name or URL belongs to.
 * @param {string} typed
 * @param {string} group How hosts were grouped into domains: "host" or "site".
 * @returns {?(name: string) => boolean} Null if nothing is typed.
 */
export function domainTest(typed, group) {
  const text = typed.trim().normalize("NFKC").toLowerCase();
  if (text === "") return null;
  const host = hostIn(text);
  const part = text.replace(/^(https?:\/\/)?(www\.(?=.))?/, "");
  return (name) =>
    name.includes(part) ||
    (name.includes("xn--") && readableHost(name).includes(part)) ||
    host === name ||
    host === `www.${name}` ||
    (group === "site" && host !== null && host.endsWith(`.${name}`));
}
