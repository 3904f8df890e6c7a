import { html, svg } from "./dom.js";
import { duration } from "./format.js";

/** @import {Sample} from "./api.js" */

/**
 * The lowest round number that isn't below `value`.
 * @param {number} value
 */
function ceiling(value) {
  if (value <= 0) return 1;
  const unit = 10 ** Math.floor(Math.log10(value));
  return unit * ([1, 2, 3, 4, 6, 8].find((step) => step * unit >= value) ?? 10);
}

/**
 * @param {Sample[]} history
 * @param {(sample: Sample) => number} measure
 * @param {(value: number) => string} spell
 * @param {boolean} live
 */
export function chart(history, measure, spell, live) {
  if (history.length < 2) return html("p", { class: "chart blank" }, "Too short a time to chart");
  const start = history[0].at_ms;
  const span = history[history.length - 1].at_ms - start || 1;
  const peak = Math.max(...history.map(measure));
  const top = ceiling(peak);
  const points = history.map(
    (one) => `${(100 * (one.at_ms - start)) / span},${100 - (100 * measure(one)) / top}`,
  );
  const plot = svg(
    "svg",
    { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": `Peak ${spell(peak)}` },
    svg("path", { class: "rules", d: "M0 0H100M0 50H100M0 100H100" }),
    svg("polygon", { points: `0,100 ${points.join(" ")} 100,100` }),
    svg("polyline", { points: points.join(" ") }),
  );
  const labels = (/** @type {string} */ axis, /** @type {string[]} */ texts) =>
    html("div", { class: axis }, ...texts.map((text) => html("span", {}, text)));
  const times = live ? [`${duration(span)} ago`, "now"] : [`${duration(span)} earlier`, "last report"];
  return html("div", { class: "chart" }, labels("y", [top, top / 2, 0].map(spell)), plot, labels("x", times));
}
