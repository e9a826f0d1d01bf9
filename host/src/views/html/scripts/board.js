// Draws a position: its grid with a legend, and its shapes.

import { fill, html, svg, update } from "./dom.js";
import { GLIDE_MS, drawingView, glidesTo } from "./drawing.js";
import { groundView } from "./ground.js";
import { shapeLayers } from "./layers.js";
import { boundsOf } from "./painter.js";
import { fillSample, pieceGroup, trophy } from "./shapes.js";
import { squarePicker } from "./squares.js";

/** @import { Game, Grid, Piece } from "./data.js" */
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
 * Lets each piece that is the only one of its kind slide from where it stood.
 * @type {(elements: HTMLCollection, pieces: Piece[], earlier: Piece[], grid: Grid) => void}
 */
function slidePieces(elements, pieces, earlier, { lines }) {
  const kind = (/** @type {Piece} */ { shape, seat, label, hollow }) => `${shape} ${seat} ${label} ${hollow}`;
  const [now, then] = [pieces, earlier].map((all) => Map.groupBy(all, kind));
  for (const [place, piece] of pieces.entries()) {
    const [from, other] = then.get(kind(piece)) ?? [];
    const isStep = from && Math.abs(from.x - piece.x) + Math.abs(from.y - piece.y) === 1;
    if (!isStep || other || now.get(kind(piece))?.length !== 1) continue;
    elements[place].animate({ translate: [`${from.x - piece.x}px ${lines[from.y] - lines[piece.y]}px`, "0 0"] }, { duration: GLIDE_MS, easing: "ease-out" });
  }
}

/**
 * @param {Game} game
 * @param {ReturnType<typeof heatMap>} heat
 * @param {() => void} changed Called when the reader switches a layer.
 */
export function boardView(game, heat, changed) {
  const keys = "The arrow keys pick a square. Where there is no grid, Up and Down go through the shapes.";
  const board = svg("svg", { class: "board", role: "application", tabindex: 0, "aria-label": `The board. ${keys}` });
  const [ground, picker, pieces] = [groundView(), squarePicker(board), svg("g")];
  const ending = html("div", { class: "ending" }, game.seats.some((seat) => seat.won) && trophy(), game.result);
  const stage = html("div", { class: "stage" }, ground.canvas, board);
  const shapes = game.shapes.filter((shape) => shape !== null);
  const drawing = shapes.length > 0 && { view: drawingView(stage, board), layers: shapeLayers(game, changed) };
  const status = html("span", { class: "status" });
  const caption = html("figcaption", {}, html("div", {}, status, picker.readout), heat.control);
  const enlarge = html("button", { class: "enlarge", "aria-pressed": "false" }, "Enlarge");
  enlarge.addEventListener("click", () => (enlarge.ariaPressed = String(enlarge.ariaPressed !== "true")));
  const layers = drawing && drawing.layers.control;
  const element = html("figure", { class: "position card" }, caption, stage, heat.key, boardLegend(game), layers, enlarge, ending);
  /** @type {Position | undefined} */
  let shown;

  /** @param {Record<string, number>} measures */
  function measure(measures) {
    for (const [name, value] of Object.entries(measures)) stage.style.setProperty(`--${name}`, String(value));
  }

  /** @param {Grid} grid */
  function layOut(grid) {
    const [width, height] = [grid.columns.length, grid.rows.length];
    const label = Math.max(width, height, 4) / 40;
    const [left, top] = [2 * label, grid.axes === "chess" ? 0.1 : 2 * label];
    const [across, down] = [width + 2 * label + 0.1, height + 2 * label + 0.1];
    board.setAttribute("viewBox", [-left, -top, across, down].join(" "));
    measure({ across, down, left, top, width, height, zoom: Math.max(1, width / 28, height / 28) });
    const hasGrid = width * height > 0;
    element.classList.toggle("no-grid", !hasGrid);
    element.classList.toggle("no-picture", !hasGrid && !drawing);
    fill(board, [axisLabels(grid, label), pieces, picker.frame]);
    if (!drawing) return;
    const bounds = hasGrid ? { left: 0, top: 0, width, height, isFlipped: grid.axes === "chess" } : boundsOf(shapes);
    if (!hasGrid) measure({ across: bounds.width, down: bounds.height, left: 0, top: 0, width: bounds.width, height: bounds.height });
    drawing.view.layOut(bounds);
  }

  return {
    element,
    hasPicture: shapes.length > 0 || game.frames.some(({ grid }) => grid && grid.columns.length > 0),
    /** @type {(position: Position, turn: number) => void} */
    show(position, turn) {
      const [{ grid }, values, glides] = [position, heat.show(turn), glidesTo(turn)];
      if (grid !== shown?.grid) layOut(grid);
      ground.show(position, values);
      picker.show(position, values);
      update(pieces, position.pieces.map((piece) => pieceGroup(piece, grid.lines[piece.y], game.seats.length)));
      if (glides && grid === shown?.grid) slidePieces(pieces.children, position.pieces, shown.pieces, grid);
      if (drawing) drawing.view.show(drawing.layers.at(turn), glides);
      update(status, [position.status]);
      ending.hidden = turn < game.frames.length - 1;
      shown = position;
    },
  };
}
