// Lets the reader pick a square by mouse, touch or keys, and tells its name and exact value.

import { html, svg, update } from "./dom.js";

/** @import { Heat } from "./heat.js" */
/** @import { Position } from "./position.js" */

/** @type {Record<string, number[] | undefined>} */
const SQUARE_STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {SVGSVGElement} board */
export function squarePicker(board) {
  const readout = html("span", { class: "readout", role: "status" });
  const frame = svg("rect", { class: "picked", width: 1, height: 1 });
  /** @type {[Position, Heat] | undefined} */
  let shown;
  /** The square's `x`, and how far from the top it is drawn. */
  let picked = [-1, -1];

  function describe() {
    if (!shown) return;
    const [[{ grid, pieces }, heat], [x, line]] = [shown, picked];
    const [column, row] = [grid.columns[x], grid.rows[grid.lines[line]]];
    const isOn = column !== undefined && row !== undefined;
    const value = isOn ? heat.at(x, grid.lines[line]) : NaN;
    const name = grid.axes === "chess" ? `${column}${row}` : `(${column}, ${row})`;
    const meaning = heat.names.has(value) ? `, ${heat.names.get(value)}` : "";
    const standing = pieces.filter((piece) => piece.x === x && piece.y === grid.lines[line]);
    const reading = standing.map((piece) => [piece.meaning, piece.label].filter(Boolean).join(" ")).filter(Boolean).join(", ");
    update(readout, [isOn && name + (Number.isNaN(value) ? "" : ` = ${value}${meaning}`) + (reading && `: ${reading}`)]);
    for (const [attribute, to] of Object.entries({ x, y: line, visibility: isOn ? "visible" : "hidden" })) frame.setAttribute(attribute, String(to));
  }

  /** @param {number[]} square */
  function pick(square) {
    picked = square;
    describe();
  }

  for (const type of /** @type {const} */ (["pointermove", "pointerdown"])) {
    board.addEventListener(type, ({ clientX, clientY }) => {
      const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(board.getScreenCTM()?.inverse());
      pick([Math.floor(x), Math.floor(y)]);
    });
  }
  // A finger leaves as soon as it has tapped.
  board.addEventListener("pointerleave", ({ pointerType }) => pointerType === "mouse" && pick([-1, -1]));
  board.addEventListener("focus", () => readout.textContent || pick([0, 0]));
  board.addEventListener("keydown", (event) => {
    if (event.key === "Escape") pick([-1, -1]);
    const step = SQUARE_STEPS[event.key];
    if (!step || !shown?.[0].fills.length || event.altKey || event.metaKey) return;
    const sides = [shown[0].grid.columns.length, shown[0].grid.rows.length];
    pick(picked.map((at, axis) => Math.min(Math.max(at + step[axis] * (event.shiftKey ? 10 : 1), 0), sides[axis] - 1)));
    event.preventDefault();
  });

  return {
    readout,
    frame,
    /** @type {(position: Position, heat: Heat) => void} */
    show(position, heat) {
      shown = [position, heat];
      describe();
    },
  };
}
