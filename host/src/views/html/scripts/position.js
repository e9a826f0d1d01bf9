// Puts a position together from the frames up to it.

import { track } from "./track.js";

/** @import { Game, Grid, Piece } from "./data.js" */
/** @typedef {{ grid: Grid, fills: Uint16Array, pieces: Piece[], text: string, status: string }} Position */

/**
 * @param {Game} game
 * @returns {(turn: number) => Position}
 */
export function positions({ frames, pieces: all }) {
  // The grid and the text are known by the frames that gave them, which keeps a copy small.
  const start = { gridFrom: 0, textFrom: 0, fills: new Uint16Array(), shown: /** @type {Set<number>} */ (new Set()) };
  const after = track(start, (state, turn) => {
    const { grid, text, fills, pieces } = frames[turn];
    if (text !== undefined) state.textFrom = turn;
    if (grid) {
      const squares = grid.columns.length * grid.rows.length;
      state.gridFrom = turn;
      if (squares !== state.fills.length) state.fills = new Uint16Array(squares);
    }
    for (let at = 0; at < fills.length; at += 2) state.fills[fills[at]] = fills[at + 1];
    for (const piece of pieces) if (!state.shown.delete(piece)) state.shown.add(piece);
  });
  return (turn) => {
    const { gridFrom, textFrom, fills, shown } = after(turn + 1);
    const pieces = [...shown].sort((a, b) => a - b).map((piece) => all[piece]);
    // An arrow reaches into the next square, and must not be hidden by what stands there.
    pieces.sort((a, b) => a.layer - b.layer || Number(a.shape === "arrow") - Number(b.shape === "arrow"));
    const grid = /** @type {Grid} */ (frames[gridFrom].grid);
    return { grid, fills, pieces, text: frames[textFrom].text ?? "", status: frames[turn].status };
  };
}
