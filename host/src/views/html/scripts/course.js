// A value's course over a run, between its limits: a tuned parameter, or a test's LLR.

import { html, svg } from "./dom.js";

/** @import { Course } from "./data.js" */

/** @param {Course} course */
export function courseChart({ title, remark, across: [end, name], range: [low, high], limits, points }) {
  const height = (/** @type {number} */ value) => Math.round((1000 * (high - value)) / (high - low));
  const width = Math.max(points.at(-1)?.[0] ?? 0, 1);
  const drawing = svg(
    "svg",
    { viewBox: `0 0 ${width} 1000`, preserveAspectRatio: "none", role: "img", "aria-label": `${title}: ${remark}` },
    svg("path", { class: "line", d: `M${points.map(([x, value]) => `${x} ${height(value)}`).join("L")}` }),
  );
  const lines = limits.map(([value, text]) => html("span", { class: "limit", "--at": height(value) / 1000 }, text));
  return html(
    "figure",
    { class: "course card" },
    html("figcaption", {}, html("b", {}, title), html("span", { class: "faint" }, remark)),
    html("div", { class: "plot" }, lines, drawing),
    html("div", { class: "across" }, ["0", name, String(end)].map((text) => html("span", {}, text))),
  );
}
