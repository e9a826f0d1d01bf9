// Draws a position: its grid with a legend, and its text.

import { fill, html, svg, update } from "./dom.js";
import { groundView } from "./ground.js";
import { fillSample, pieceGroup } from "./shapes.js";
import { squarePicker } from "./squares.js";

/** @import { Game, Grid } from "./data.js" */
/** @import { heatMap } from "./heat.js" */
/** @import { Position } from "./position.js" */

/**
 * @param {Grid} grid
 * @param {number} size The height of a label.
 */
function axisLabels({ columns, rows, lines, axes }, size) {
  const longest = Math.max(columns.length, rows.length);
  const every = longest > 26 ? 5 * Math.ceil(longest / 80) : 1;
  const y = axes === "chess" ? rows.length + size : -size;
  const labels = [
    ...columns.map((label, x) => x % every === 0 && svg("text", { x: x + 0.5, y }, label)),
    ...rows.map((label, y) => y % every === 0 && svg("text", { x: -size, y: lines[y] + 0.5 }, label)),
  ];
  return svg("g", { class: "axes", "font-size": size }, labels);
}

/**
 * Explains the fills and pieces that this game uses.
 * @param {Game} game
 */
function boardLegend({ frames, legend, pieces, seats }) {
  const kinds = new Set();
  for (const { fills } of frames) for (let at = 1; at < fills.length; at += 2) kinds.add(fills[at] & 7);
  const grounds = legend.map(([code, meaning]) => kinds.has(code & 7) && legendEntry(fillSample(code), meaning));
  const samples = [...new Map(pieces.map((piece) => [piece.meaning, piece]))].map(
    ([meaning, piece]) => meaning && legendEntry(pieceGroup({ ...piece, x: 0, highlighted: false }, 0, seats.length), meaning),
  );
  return html("div", { class: "legend" }, grounds, samples);
}

/** @type {(sample: SVGElement, name: string) => HTMLElement} */
function legendEntry(sample, name) {
  return html("span", {}, svg("svg", { viewBox: "-.1 -.1 1.2 1.2" }, sample), name);
}

/**
 * @param {Game} game
 * @param {ReturnType<typeof heatMap>} heat
 */
export function boardView(game, heat) {
  const board = svg("svg", { class: "board", role: "application", tabindex: 0, "aria-label": "The board. The arrow keys pick a square." });
  const [ground, picker, pieces] = [groundView(), squarePicker(board), svg("g")];
  const stage = html("div", { class: "stage" }, ground.canvas, board);
  const [status, text] = [html("span", { class: "status" }), html("pre", { class: "text", tabindex: 0 })];
  const caption = html("figcaption", {}, html("div", {}, status, picker.readout), heat.control);
  const element = html("figure", { class: "position card" }, caption, stage, heat.key, boardLegend(game), text);
  /** @type {Grid | undefined} */
  let shown;

  /** @param {Grid} grid */
  function layOut(grid) {
    const [width, height] = [grid.columns.length, grid.rows.length];
    const label = Math.max(width, height, 4) / 40;
    const [left, top] = [2 * label, grid.axes === "chess" ? 0.1 : 2 * label];
    const [across, down] = [width + 2 * label + 0.1, height + 2 * label + 0.1];
    board.setAttribute("viewBox", [-left, -top, across, down].join(" "));
    const measures = { across, down, left, top, width, height, zoom: Math.max(1, width / 28, height / 28) };
    for (const [name, value] of Object.entries(measures)) stage.style.setProperty(`--${name}`, String(value));
    element.classList.toggle("no-grid", width * height === 0);
    fill(board, [axisLabels(grid, label), pieces, picker.frame]);
  }

  return {
    element,
    /** @type {(position: Position, turn: number) => void} */
    show(position, turn) {
      const [{ grid }, values] = [position, heat.show(turn)];
      if (grid !== shown) layOut((shown = grid));
      ground.show(position, values);
      picker.show(grid, values);
      update(pieces, position.pieces.map((piece) => pieceGroup(piece, grid.lines[piece.y], game.seats.length)));
      update(status, [position.status]);
      update(text, [position.text]);
    },
  };
}
