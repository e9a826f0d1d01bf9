// Draws a position: its grid with a legend, and its text.

import { fill, html, svg } from "./dom.js";
import { fillGroup, pieceGroup } from "./shapes.js";

/** @import { Game, Grid } from "./data.js" */
/** @import { heatMap } from "./heat.js" */
/** @import { Position } from "./position.js" */

/**
 * Squares that look alike share a path, which keeps the largest boards quick.
 * @param {Position} position
 */
function fillPaths({ grid, fills }) {
  const width = grid.columns.length;
  /** @type {Map<number, string[]>} */
  const centres = new Map([...new Set(fills)].map((code) => [code, []]));
  fills.forEach((code, index) => {
    centres.get(code)?.push(`M${(index % width) + 0.5} ${grid.lines[Math.floor(index / width)] + 0.5}`);
  });
  return [...centres].map(([code, moves]) => fillGroup(code, moves));
}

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
  const kinds = new Set(frames.flatMap(({ fills }) => fills.filter((_, at) => at % 2).map((code) => code & 7)));
  const grounds = legend.map(([code, meaning]) => kinds.has(code & 7) && legendEntry(fillGroup(code, ["M.5 .5"]), meaning));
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
  const board = svg("svg", { class: "board", role: "img" });
  const [status, readout] = [html("span", { class: "status" }), html("span", { class: "readout" })];
  const text = html("pre", { class: "text", tabindex: 0 });
  /** @type {Grid | undefined} */
  let shown;
  let pointed = [-1, -1];

  function describeSquare() {
    const [x, y] = [pointed[0], shown?.lines[pointed[1]] ?? -1];
    const [column, row, value] = [shown?.columns[x], shown?.rows[y], heat.valueAt(x, y)];
    const name = shown?.axes === "chess" ? `${column}${row}` : `(${column}, ${row})`;
    fill(readout, column && row ? [name, value !== undefined && ` = ${value}`] : []);
  }

  for (const type of /** @type {const} */ (["pointermove", "pointerdown", "pointerleave"])) {
    board.addEventListener(type, ({ clientX, clientY }) => {
      const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(board.getScreenCTM()?.inverse());
      pointed = type === "pointerleave" ? [-1, -1] : [Math.floor(x), Math.floor(y)];
      describeSquare();
    });
  }

  /** @param {Position} position */
  function drawGrid(position) {
    const { grid } = position;
    const [width, height] = [grid.columns.length, grid.rows.length];
    const label = Math.max(width, height, 4) / 46;
    const viewBox = [-2 * label, grid.axes === "chess" ? -0.1 : -2 * label, width + 2 * label + 0.1, height + 2 * label + 0.1];
    const rules = [...grid.columns.map((_, x) => `M${x} 0v${height}`), ...grid.rows.map((_, y) => `M0 ${y}h${width}`)];
    board.setAttribute("viewBox", viewBox.join(" "));
    board.setAttribute("aria-label", `The board: ${position.status}`);
    board.style.setProperty("--zoom", String(Math.max(1, width / 28, height / 28)));
    fill(board, [
      axisLabels(grid, label),
      ...fillPaths(position),
      svg("path", { class: "grid", d: `${rules.join("")}M${width} 0V${height}H0` }),
      heat.layer,
      ...position.pieces.map((piece) => pieceGroup(piece, grid.lines[piece.y], game.seats.length)),
    ]);
  }

  const caption = html("figcaption", {}, html("div", {}, status, readout), heat.control);
  const element = html("figure", { class: "position card" }, caption, board, boardLegend(game), text);
  return {
    element,
    /** @param {Position} position */
    show(position) {
      shown = position.grid;
      element.classList.toggle("no-grid", position.fills.length === 0);
      drawGrid(position);
      status.textContent = position.status;
      fill(text, [position.text]);
      describeSquare();
    },
  };
}
