// Puts a position together from the frames up to it.

/** @import { Game, Grid } from "./data.js" */
/** @typedef {ReturnType<typeof positionAt>} Position */

/**
 * @param {Game} game
 * @param {number} turn
 */
export function positionAt(game, turn) {
  /** @type {Grid} */
  let grid = { columns: [], rows: [], lines: [], axes: "screen" };
  let [fills, text] = [new Uint16Array(), ""];
  /** @type {Set<number>} */
  const shown = new Set();
  for (const frame of game.frames.slice(0, turn + 1)) {
    grid = frame.grid ?? grid;
    text = frame.text ?? text;
    const squares = grid.columns.length * grid.rows.length;
    if (squares !== fills.length) fills = new Uint16Array(squares);
    for (let at = 0; at < frame.fills.length; at += 2) fills[frame.fills[at]] = frame.fills[at + 1];
    for (const piece of frame.pieces) if (!shown.delete(piece)) shown.add(piece);
  }
  const pieces = [...shown].sort((a, b) => a - b).map((piece) => game.pieces[piece]);
  // An arrow reaches into the next square, and must not be hidden by what stands there.
  pieces.sort((a, b) => a.layer - b.layer || Number(a.shape === "arrow") - Number(b.shape === "arrow"));
  return { grid, fills, pieces, text, status: game.frames[turn].status };
}
