// The game's charts and the think times over the whole game, with a cursor at the turn shown.

import { html, svg } from "./dom.js";
import { seatStyle } from "./seat_style.js";
import { decimal, duration, extent, significant } from "./format.js";

/** @import { Game, Frame } from "./data.js" */

/**
 * @typedef {object} Plot
 * @property {string} title
 * @property {(frame: Frame, seat: number, turn: number) => number | null} read
 * @property {(value: number) => string} format
 * @property {number} [budget] For a time, whose axis starts at 0. A budget of 0 is not drawn.
 */

/**
 * Path data with a step for each turn, and a gap where there is no value.
 * @param {(number | null)[]} heights
 */
function staircase(heights) {
  const step = (/** @type {number | null} */ y, /** @type {number} */ turn) => {
    if (y === null) return "";
    const previous = heights[turn - 1] ?? null;
    const start = previous === null ? `M${turn} ${y}` : previous === y ? "" : `V${y}`;
    return heights[turn + 1] === y ? start : `${start}H${Math.min(turn + 1, heights.length - 1)}`;
  };
  return heights.map(step).join("");
}

/**
 * @param {Game} game
 * @param {Plot} plot
 * @param {(turn: number) => void} seek
 */
function lineChart(game, { title, read, format, budget }, seek) {
  const spanned = budget === undefined ? [] : [0, budget];
  const series = game.seats.map((_, seat) => game.frames.map((frame, turn) => read(frame, seat, turn)));
  const [least, most] = extent([...spanned, ...series.flat().filter((value) => value !== null)]);
  const turns = Math.max(game.frames.length - 1, 1);
  const height = (/** @type {number} */ value) => Math.round((1000 * (most - value)) / (most - least || 1));
  const lines = series.map((values, seat) => {
    const heights = values.map((value) => (value === null ? null : height(value)));
    return svg("path", { class: "line", d: staircase(heights), ...seatStyle(seat) });
  });
  const drawing = svg(
    "svg",
    { viewBox: `0 0 ${turns} 1000`, preserveAspectRatio: "none", role: "img", "aria-label": `${title} by turn` },
    !!budget && svg("path", { class: "budget", d: `M0 ${height(budget)}H${turns}` }),
    lines,
  );
  const area = html("div", { class: "plot" }, drawing, html("i", { class: "cursor" }));
  for (const type of /** @type {const} */ (["pointerdown", "pointermove"])) {
    area.addEventListener(type, ({ buttons, clientX }) => {
      const { left, width } = area.getBoundingClientRect();
      if (buttons === 1) seek(Math.round((turns * (clientX - left)) / width));
    });
  }
  const range = html("div", { class: "range" }, [most, least].filter(Number.isFinite).map((value) => html("span", {}, format(value))));
  const note = !!budget && html("span", {}, `budget ${format(budget)}`);
  return html("figure", { class: "chart" }, html("figcaption", {}, title, note), range, area);
}

/**
 * @param {Game} game
 * @param {(turn: number) => void} seek
 */
export function chartsView(game, seek) {
  const budget = (game.budget_ms ?? 0) * 1e3;
  const [, slowest] = extent(game.frames.flatMap((frame) => frame.plays.map(([, micros]) => micros ?? 0)));
  /** @type {Plot[]} */
  const plots = [
    ...game.charts.map((title, chart) => ({
      title,
      /** @type {Plot["read"]} */
      read: (frame, seat) => frame.charts.find(([which]) => which === chart)?.[1][seat] ?? null,
      format: decimal,
    })),
    ...[...new Set(game.seats.flatMap((seat) => Object.keys(seat.metrics)))].map((title) => ({
      title,
      /** @type {Plot["read"]} */
      read: (_, seat, turn) => game.seats[seat].metrics[title]?.[turn] ?? null,
      format: significant,
    })),
    {
      title: "think time",
      read: (frame, seat) => frame.plays[seat][1],
      format: duration,
      // A budget far above every time would flatten the lines.
      budget: slowest * 4 > budget ? budget : 0,
    },
  ];
  return html("div", { class: "charts card" }, plots.map((plot) => lineChart(game, plot, seek)));
}
