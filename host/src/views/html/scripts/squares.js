// Lets the reader pick a square by mouse, touch or keys, and tells its name and exact value.

import { html, svg, update } from "./dom.js";

/** @import { Grid } from "./data.js" */
/** @import { Heat } from "./heat.js" */

/** @type {Record<string, number[] | undefined>} */
const SQUARE_STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {SVGSVGElement} board */
export function squarePicker(board) {
  const readout = html("span", { class: "readout", role: "status" });
  const frame = svg("rect", { class: "picked", width: 1, height: 1 });
  /** @type {[Grid, Heat] | undefined} */
  let shown;
  /** The square's `x`, and how far from the top it is drawn. */
  let picked = [-1, -1];

  function describe() {
    if (!shown) return;
    const [[grid, heat], [x, line]] = [shown, picked];
    const [column, row] = [grid.columns[x], grid.rows[grid.lines[line]]];
    const isOn = column !== undefined && row !== undefined;
    const value = isOn ? heat.at(x, grid.lines[line]) : NaN;
    const name = grid.axes === "chess" ? `${column}${row}` : `(${column}, ${row})`;
    const meaning = heat.names.has(value) ? `, ${heat.names.get(value)}` : "";
    update(readout, [isOn && name + (Number.isNaN(value) ? "" : ` = ${value}${meaning}`)]);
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
    const step = SQUARE_STEPS[event.key];
    if (!step || !shown || event.altKey || event.metaKey) return;
    const sides = [shown[0].columns.length, shown[0].rows.length];
    pick(picked.map((at, axis) => Math.min(Math.max(at + step[axis] * (event.shiftKey ? 10 : 1), 0), sides[axis] - 1)));
    event.preventDefault();
  });

  return {
    readout,
    frame,
    /** @type {(grid: Grid, heat: Heat) => void} */
    show(grid, heat) {
      shown = [grid, heat];
      describe();
    },
  };
}
