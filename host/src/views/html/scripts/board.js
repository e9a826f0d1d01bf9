// Draws a position, with one unit for each square.

import { fill, html, svg } from "./dom.js";
import { livery, outline } from "./emblem.js";

/** @import { Film, Token } from "./data.js" */
/** @import { heatMap } from "./heat.js" */

/** By the low three bits of a cell's code. */
const CELL_KINDS = ["open", "wall", "spent", "held", "near"];

/** Later kinds are drawn over earlier ones. */
const TOKEN_ORDER = ["hidden", "built", "reading", "player"];

/**
 * @param {Film} film
 * @param {number} turn
 */
function positionAt(film, turn) {
  const cells = new Uint16Array(film.columns.length * film.rows.length);
  /** @type {Set<number>} */
  const shown = new Set();
  for (const frame of film.frames.slice(0, turn + 1)) {
    for (let at = 0; at < frame.cells.length; at += 2) cells[frame.cells[at]] = frame.cells[at + 1];
    for (const token of frame.tokens) if (!shown.delete(token)) shown.add(token);
  }
  const tokens = [...shown].map((token) => film.tokens[token]);
  return { cells, tokens: tokens.sort((a, b) => TOKEN_ORDER.indexOf(a.kind) - TOKEN_ORDER.indexOf(b.kind)) };
}

/**
 * Cells that look alike share a path, which keeps the largest boards quick.
 * @param {Film} film
 * @param {Uint16Array} cells
 */
function cellPaths(film, cells) {
  const width = film.columns.length;
  /** @type {Map<number, string[]>} */
  const centres = new Map([...new Set(cells)].map((code) => [code, []]));
  cells.forEach((code, index) => {
    centres.get(code)?.push(`M${(index % width) + 0.5} ${film.lines[Math.floor(index / width)] + 0.5}`);
  });
  return [...centres].map(([code, moves]) => cellGroup(code, moves));
}

/**
 * @param {number} code
 * @param {string[]} moves Path data that moves to the centre of each cell.
 */
function cellGroup(code, moves) {
  const [kind, seat] = [CELL_KINDS[code & 7], code >> 3];
  const stamp = (/** @type {string} */ shape) => moves.join(shape) + shape;
  const owned = kind === "held" || kind === "near";
  return svg(
    "g",
    { class: kind, ...livery(seat) },
    svg("path", { class: "ground", d: stamp("m-.5 -.5h1v1h-1z") }),
    owned && svg("path", { class: "owner", d: stamp(outline(seat, kind === "held" ? 0.15 : 0.08)) }),
  );
}

/** @param {Token} token */
function tokenParts(token) {
  switch (token.kind) {
    case "player":
      return [
        svg("path", { d: "M0 -.56L.3 -.2A.36 .36 0 1 1 -.3 -.2z", transform: `rotate(${90 * token.facing})` }),
        svg("text", {}, String(token.seat)),
        token.cancelled && svg("path", { class: "cancelled", d: "M.2 -.46l.26 .26m0 -.26l-.26 .26" }),
      ];
    case "built":
      return [
        svg("rect", { x: -0.42, y: -0.42, width: 0.84, height: 0.84, rx: 0.08 }),
        svg("path", { d: `M0 0${outline(token.seat, 0.17)}` }),
      ];
    case "reading":
      return [
        token.latest && svg("rect", { x: -0.47, y: -0.47, width: 0.94, height: 0.94, rx: 0.1 }),
        token.found ? svg("path", { d: "M0 -.46L.46 0L0 .46L-.46 0z" }) : svg("circle", { r: 0.33 }),
        svg("text", { class: token.found ? "found" : "" }, String(token.count)),
      ];
    case "hidden":
      return [svg("path", { d: "M0 -.44L.44 0L0 .44L-.44 0z" })];
  }
}

/**
 * @param {Film} film
 * @param {number} size The height of a label.
 */
function axisLabels({ columns, rows, lines, axes }, size) {
  const every = Math.max(columns.length, rows.length) > 26 ? 5 : 1;
  const y = axes === "chess" ? rows.length + size : -size;
  const labels = [
    ...columns.map((label, x) => x % every === 0 && svg("text", { x: x + 0.5, y }, label)),
    ...rows.map((label, y) => y % every === 0 && svg("text", { x: -size, y: lines[y] + 0.5 }, label)),
  ];
  return svg("g", { class: "axes", "font-size": size }, labels);
}

/**
 * Explains the marks that this film uses.
 * @param {Film} film
 */
function boardLegend(film) {
  const kinds = new Set(film.frames.flatMap(({ cells }) => cells.filter((_, at) => at % 2).map((code) => code & 7)));
  const grounds = Object.entries({ near: "nearest", held: "held", spent: "out of play" }).map(([kind, name]) => {
    const code = CELL_KINDS.indexOf(kind);
    return kinds.has(code) && legendEntry(cellGroup(code, ["M.5 .5"]), name);
  });
  /** @type {[string, (token: Token) => boolean][]} */
  const marks = [
    ["just built", (token) => token.kind === "built"],
    ["action cancelled", (token) => token.kind === "player" && token.cancelled],
    ["reading", (token) => token.kind === "reading" && !token.found],
    ["found", (token) => token.kind === "reading" && token.found],
    ["hidden from the bot", (token) => token.kind === "hidden"],
  ];
  const entries = marks.map(([name, matches]) => {
    const token = film.tokens.findLast(matches);
    const sample = token && tokenGroup(token.kind === "reading" ? { ...token, latest: false } : token, 0, 0);
    return sample && legendEntry(sample, name);
  });
  return html("div", { class: "legend" }, grounds, entries);
}

/** @type {(sample: SVGElement, name: string) => HTMLElement} */
function legendEntry(sample, name) {
  return html("span", {}, svg("svg", { viewBox: "-.1 -.1 1.2 1.2" }, sample), name);
}

/** @type {(token: Token, x: number, line: number) => SVGElement} */
function tokenGroup(token, x, line) {
  const attributes = { class: `token ${token.kind}`, transform: `translate(${x + 0.5} ${line + 0.5})` };
  return svg("g", { ...attributes, ...livery("seat" in token ? token.seat : 0) }, tokenParts(token));
}

/**
 * @param {Film} film
 * @param {ReturnType<typeof heatMap>} heat
 */
export function boardView(film, heat) {
  const [width, height] = [film.columns.length, film.rows.length];
  const label = Math.max(width, height, 6) / 46;
  const viewBox = [-2 * label, film.axes === "chess" ? -0.1 : -2 * label, width + 2 * label + 0.1, height + 2 * label + 0.1];
  const rules = [...film.columns.map((_, x) => `M${x} 0v${height}`), ...film.rows.map((_, y) => `M0 ${y}h${width}`)];
  const grid = svg("path", { class: "grid", d: `${rules.join("")}M${width} 0V${height}H0` });
  const [cellLayer, tokenLayer] = [svg("g"), svg("g")];
  const layers = [axisLabels(film, label), cellLayer, grid, heat.layer, tokenLayer];
  const zoom = Math.max(1, width / 28, height / 28);
  const board = svg("svg", { class: "board", role: "img", viewBox: viewBox.join(" "), "--zoom": zoom }, layers);
  const [status, readout] = [html("span", { class: "status" }), html("span", { class: "readout" })];
  let pointed = [-1, -1];

  function describeSquare() {
    const [x, y] = pointed;
    const [column, row, value] = [film.columns[x], film.rows[y], heat.valueAt(x, y)];
    const name = film.axes === "chess" ? column + row : `(${column}, ${row})`;
    fill(readout, column && row ? [name, value !== undefined && ` = ${value}`] : []);
  }

  for (const type of /** @type {const} */ (["pointermove", "pointerdown", "pointerleave"])) {
    board.addEventListener(type, ({ clientX, clientY }) => {
      const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(board.getScreenCTM()?.inverse());
      pointed = type === "pointerleave" ? [-1, -1] : [Math.floor(x), film.lines[Math.floor(y)]];
      describeSquare();
    });
  }

  const caption = html("figcaption", {}, html("div", {}, status, readout), heat.control);
  return {
    element: html("figure", { class: "position card" }, caption, board, boardLegend(film)),
    /** @param {number} turn */
    show(turn) {
      const { cells, tokens } = positionAt(film, turn);
      fill(cellLayer, cellPaths(film, cells));
      fill(tokenLayer, tokens.map((token) => tokenGroup(token, token.x, film.lines[token.y])));
      status.textContent = film.frames[turn].status;
      board.setAttribute("aria-label", `The board: ${film.frames[turn].status}`);
      describeSquare();
    },
  };
}
