// URLs and host names as people write them: "bücher.test/wiki/Москва", with no Punycode or percent escapes.
// A crawled site chooses these texts, so whatever could pass for something else keeps its ASCII form.

const plain = /^[\p{L}\p{M}\p{N}\p{Pd}\p{Pi}\p{Pf}\p{Ps}\p{Pe}\p{Sc}、،・·°]$/u;
// Invisible characters, and letters that are drawn as a slash, a colon, a dot or a question mark.
const deceptive = /[\p{Default_Ignorable_Code_Point}\u0337\u0338ǀǃʔɁːꓸꓽ᜵〳ᐟ]/u;
const similarScripts = [
  /\p{sc=Latin}/u,
  /\p{sc=Cyrillic}/u,
  /\p{sc=Greek}/u,
  /\p{sc=Armenian}/u,
  /\p{sc=Cherokee}/u,
];
const latinTwins = /^[\d\-асԁеһіјӏорԛѕԝхуъьҽпгѵѡαικνορτυχօոսհզցɑɡıɩ]+$/u;

/** @param {string} character One that is not ASCII. */
function isHonest(character) {
  const standsForAscii = /^[\w/.]+$/.test(character.normalize("NFKC"));
  return plain.test(character) && !deceptive.test(character) && !standsForAscii;
}

/**
 * Whether a word mixes alphabets that look alike, as "pаypal" does with its Cyrillic "а".
 * @param {string} word
 */
function mixesScripts(word) {
  return similarScripts.filter((script) => script.test(word)).length > 1;
}

/**
 * Decodes Punycode (RFC 3492, section 6.2). Throws if it is malformed.
 * @param {string} code A label without its "xn--".
 */
function fromPunycode(code) {
  const split = code.lastIndexOf("-");
  const output = Array.from(code.slice(0, Math.max(split, 0)));
  const digits = Array.from(code.slice(split + 1), (digit) => (parseInt(digit, 36) + 26) % 36);
  let [codePoint, position, bias, damping] = [128, 0, 72, 700];
  while (digits.length > 0) {
    let delta = 0;
    for (let weight = 1, k = 36; ; k += 36) {
      const digit = digits.shift() ?? NaN;
      const threshold = Math.min(Math.max(k - bias, 1), 26);
      delta += digit * weight;
      if (!(digit >= threshold)) break;
      weight *= 36 - threshold;
    }
    const places = output.length + 1;
    codePoint += Math.floor((position + delta) / places);
    position = (position + delta) % places;
    output.splice(position++, 0, String.fromCodePoint(codePoint));

    delta = Math.floor(delta / damping);
    delta += Math.floor(delta / places);
    for (bias = 0; delta > 455; bias += 36) delta = Math.floor(delta / 35);
    bias += Math.floor((36 * delta) / (delta + 38));
    damping = 2;
  }
  return output.join("");
}

/**
 * @param {string} label
 * @param {boolean} amongAscii Whether the top-level domain is ASCII, where "аррӏе" would be read as "apple".
 */
function readableLabel(label, amongAscii) {
  if (!label.startsWith("xn--")) return label;
  try {
    const text = fromPunycode(label.slice(4));
    const foreign = Array.from(text.replace(/[\w-]/g, ""));
    const honest = foreign.length > 0 && foreign.every((c) => isHonest(c) && /[\p{L}\p{M}\p{N}]/u.test(c));
    const imitates = mixesScripts(text) || /[ɑɡɩ]/.test(text) || (amongAscii && latinTwins.test(text));
    return honest && !imitates ? text : label;
  } catch {
    return label;
  }
}

/**
 * "bücher.test" for "xn--bcher-kva.test".
 * @param {string} host It may have a port.
 */
export function readableHost(host) {
  const amongAscii = !/(^|\.)xn--[^.]*\.?(:\d+)?$/.test(host);
  return host.replace(/[^.:]+/g, (label) => readableLabel(label, amongAscii));
}

/** @param {string} escapes The escaped bytes of one UTF-8 sequence. */
function readableCharacter(escapes) {
  try {
    const character = decodeURIComponent(escapes);
    return isHonest(character) ? character : escapes;
  } catch {
    return escapes;
  }
}

/**
 * Escaped ASCII stays escaped, since "%2F" and "/" mean different things. The exception is a single space.
 * @param {string} target A URL's path and query.
 */
function readableTarget(target) {
  const word = /(?:[a-z]|%[89a-f][\da-f])+|%[0-7][\da-f]/gi;
  const sequence = /%[c-f][\da-f](?:%[89ab][\da-f])+/gi;
  return target
    .replace(word, (escaped) => {
      const text = escaped.replace(sequence, readableCharacter);
      const parts = text.replace(/%[\da-f]{2}/gi, "").split(/[^\p{L}\p{M}]/u);
      return parts.some(mixesScripts) ? escaped : text;
    })
    .replace(/(?<!%20|\/)%20(?!%20|$)/g, " ");
}

/**
 * A canonical URL, for reading. Any other text is returned as it is.
 * @param {string} url
 */
export function readableUrl(url) {
  const [, start, host, target] = url.match(/^(https?:\/\/(?:[^/?#]*@)?)([^/?#]*)(.*)$/s) ?? [];
  return start ? start + readableHost(host) + readableTarget(target) : url;
}
