// Draws fills and pieces, with one unit for each square.

import { svg } from "./dom.js";
import { outline, seatStyle, spareStyle } from "./seat_style.js";

/** @import { Piece } from "./data.js" */

/** By the low three bits of a fill's code. */
const FILL_KINDS = ["empty", "solid", "dim", "owned", "tint"];

const PIECE_PATHS = {
  circle: "M0 -.35a.35 .35 0 0 0 0 .7a.35 .35 0 0 0 0 -.7z",
  square: "M-.42 -.42h.84v.84h-.84z",
  diamond: "M0 -.46L.46 0L0 .46L-.46 0z",
  arrow: "M0 -.56L.3 -.2A.36 .36 0 1 1 -.3 -.2z",
};

/**
 * How a fill is drawn: the attributes that give its colours, and its mark around the square's centre.
 * @param {number} code
 */
export function fillLook(code) {
  const [kind, seat] = [FILL_KINDS[code & 7], code >> 3];
  const marks = { owned: outline(seat, 0.15), tint: outline(seat, 0.09), dim: "m-.2 .16l.36 -.36l.04 .04l-.36 .36z" };
  return { attributes: { class: `fill ${kind}`, ...seatStyle(seat) }, mark: /** @type {Record<string, string | undefined>} */ (marks)[kind] };
}

/**
 * A sample of a fill, for a legend.
 * @param {number} code
 */
export function fillSample(code) {
  const { attributes, mark } = fillLook(code);
  return svg("g", attributes, svg("path", { class: "ground", d: "M0 0h1v1h-1z" }), mark && svg("path", { class: "owner", d: `M.5 .5${mark}` }));
}

/**
 * @param {Piece} piece
 * @param {number} line How far from the top it is drawn.
 * @param {number} seats
 */
export function pieceGroup({ x, shape, turns = 0, seat, label, hollow, crossed, highlighted }, line, seats) {
  const attributes = { class: `piece ${shape}${hollow ? " hollow" : ""}`, transform: `translate(${x + 0.5} ${line + 0.5})` };
  // Characters outside the alphabets are mostly twice as wide.
  const columns = [...(label ?? "")].reduce((sum, character) => sum + (character < "\u2e80" ? 1 : 2), 0);
  return svg(
    "g",
    { ...attributes, ...(seat === undefined ? spareStyle(seats) : seatStyle(seat)) },
    highlighted && svg("rect", { class: "highlight", x: -0.47, y: -0.47, width: 0.94, height: 0.94, rx: 0.1 }),
    svg("path", { class: "body", d: PIECE_PATHS[shape], transform: `rotate(${90 * turns})` }),
    label && svg("text", { "font-size": Math.min(0.42, 0.84 / columns) }, label),
    !label && seat !== undefined && seats > 1 && svg("path", { class: "seat-shape", d: `M0 0${outline(seat, 0.17)}` }),
    crossed && svg("path", { class: "cross", d: "M.2 -.46l.26 .26m0 -.26l-.26 .26" }),
  );
}

export function trophy() {
  const cup = "M4 1h8v1.5h3V5a3.5 3.5 0 0 1-3.4 3.4A4 4 0 0 1 9 10.4V13h2.5v2h-7v-2H7v-2.6a4 4 0 0 1-2.6-2A3.5 3.5 0 0 1 1 5V2.5h3z";
  const handles = "M2.5 4v1A2 2 0 0 0 4 6.8V4zM12 4v2.8A2 2 0 0 0 13.5 5V4z";
  return svg("svg", { class: "trophy", viewBox: "0 0 16 16", "aria-hidden": "true" }, svg("path", { d: cup + handles, "fill-rule": "evenodd" }));
}
