// Points between two axes: cases by their size, or a bot's builds by their age.

import { html, svg } from "./dom.js";
import { extent } from "./extent.js";
import { outline, seatStyle } from "./seat_style.js";

/** @import { Scatter } from "./data.js" */

const FRAME = { width: 420, height: 220, left: 58, right: 14, top: 10, bottom: 38 };

/**
 * A scale that holds all `values`, with round figures to mark it.
 * @param {number[]} values
 * @param {number[]} ends Where its lowest and highest value are drawn.
 */
function scaleFor(values, [from, to]) {
  const [least, most] = extent(values);
  const rough = (most - least || Math.abs(most) || 1) / 5;
  const power = 10 ** Math.floor(Math.log10(rough));
  const round = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const step = values.every(Number.isInteger) ? Math.max(round, 1) : round;
  const [first, last] = [Math.floor(least / step), Math.ceil(most / step)];
  const ticks = Array.from({ length: Math.max(last - first, 1) + 1 }, (_, place) => Number(((first + place) * step).toPrecision(12)));
  const width = ticks[ticks.length - 1] - ticks[0];
  return { ticks, place: (/** @type {number} */ value) => Math.round(10 * (from + ((to - from) * (value - ticks[0])) / width)) / 10 };
}

/** @param {number} value */
const tickText = (value) => (Math.abs(value) >= 1e5 ? value.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 4 }) : String(value));

/** @param {Scatter} scatter */
export function scatterChart({ title, x, y, joined, series }) {
  const all = series.flatMap(({ points }) => points);
  if (all.length === 0) return null;
  const [right, bottom] = [FRAME.width - FRAME.right, FRAME.height - FRAME.bottom];
  const across = scaleFor(all.map((point) => point.x), [FRAME.left + 10, right]);
  const up = scaleFor(all.flatMap((point) => [point.y, ...(point.ends ?? [])]), [bottom, FRAME.top]);
  const axes = svg(
    "g",
    { class: "axis" },
    up.ticks.flatMap((tick) => [
      svg("path", { d: `M${FRAME.left} ${up.place(tick)}H${right}` }),
      svg("text", { x: FRAME.left - 5, y: up.place(tick) + 4, "text-anchor": "end" }, tickText(tick)),
    ]),
    across.ticks.map((tick) => svg("text", { x: across.place(tick), y: bottom + 16 }, tickText(tick))),
    svg("text", { x: (FRAME.left + right) / 2, y: FRAME.height - 4 }, x),
    svg("text", { transform: `translate(11 ${bottom / 2}) rotate(-90)` }, y),
  );
  const marks = series.map(({ points }, seat) => {
    const place = (/** @type {{ x: number, y: number }} */ point) => `${across.place(point.x)} ${up.place(point.y)}`;
    const bars = points.map(({ x, ends }) => (ends ? `M${place({ x, y: ends[0] })}V${up.place(ends[1])}` : ""));
    const dots = points.map((point) => svg("path", { class: "dot", d: `M${place(point)}${outline(seat, joined ? 4 : 3)}` }, svg("title", {}, point.tip)));
    return svg("g", seatStyle(seat), joined && svg("path", { class: "line", d: `M${points.map(place).join("L")}${bars.join("")}` }), dots);
  });
  const key = series.map(({ name }, seat) =>
    html("span", seatStyle(seat), svg("svg", { viewBox: "0 0 12 12" }, svg("path", { class: "dot", d: `M6 6${outline(seat, 4)}` })), name),
  );
  return html(
    "figure",
    { class: "scatter card" },
    html("figcaption", {}, html("b", {}, title), series.length > 1 && key),
    svg("svg", { viewBox: `0 0 ${FRAME.width} ${FRAME.height}`, role: "img", "aria-label": `${title}: ${y} by ${x}` }, axes, marks.reverse()),
  );
}
