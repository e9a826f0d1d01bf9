// A tuning run: each value's course within its range.

import { html, svg } from "./dom.js";
import { count } from "./format.js";

/** @import { TunedParameter, TuningSection } from "./data.js" */

/**
 * @param {TunedParameter} parameter
 * @param {number} games
 */
function courseChart({ name, low, high, start, value, course }, games) {
  const points = course.map((number, place) => `${place} ${Math.round((1000 * (high - number)) / (high - low))}`);
  const drawing = svg(
    "svg",
    { viewBox: `0 0 ${Math.max(course.length - 1, 1)} 1000`, preserveAspectRatio: "none", role: "img", "aria-label": `${name} by game` },
    svg("path", { class: "line", d: `M${points.join("L")}` }),
  );
  return html(
    "figure",
    { class: "chart course card" },
    html("figcaption", {}, name, html("span", {}, `from ${start} to ${value} in ${count(games, "game")}`)),
    html("div", { class: "range" }, [high, low].map((end) => html("span", {}, String(end)))),
    html("div", { class: "plot" }, drawing),
  );
}

/** @param {TuningSection} section */
export function tuningSection({ headline, edges, run }) {
  const facts = [run.game, `match ${run.match}`, headline].join(" · ");
  return html(
    "section",
    { class: "match" },
    html("header", { class: "masthead" }, html("h2", {}, "tuning"), html("span", { class: "faint" }, facts)),
    edges.map((text) => html("p", { class: "notice warning" }, text)),
    html("div", { class: "courses" }, run.parameters.map((parameter) => courseChart(parameter, run.games))),
  );
}
