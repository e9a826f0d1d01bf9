// What tells the seats apart: a colour, and for those who cannot rely on it a shape and a dash.

import { svg } from "./dom.js";

/** @type {(corners: number, radius: (corner: number) => number, turned?: number) => number[][]} */
const polygon = (corners, radius, turned = 0) =>
  Array.from({ length: corners }, (_, corner) => {
    const angle = 2 * Math.PI * (corner / corners + turned);
    return [radius(corner) * Math.sin(angle), -radius(corner) * Math.cos(angle)];
  });

const SHAPES = [
  polygon(16, () => 1),
  polygon(3, () => 1.3),
  polygon(4, () => 1.25, 1 / 8),
  polygon(10, (corner) => (corner % 2 ? 0.55 : 1.35)),
  polygon(4, (corner) => (corner % 2 ? 0.85 : 1.3)),
  polygon(3, () => 1.3, 1 / 2),
  polygon(8, (corner) => (corner % 2 ? 0.45 : 1.45), 1 / 8),
  [[-1.2, -0.45], [1.2, -0.45], [1.2, 0.45], [-1.2, 0.45]],
];

const COLOURS = 8;

/** The shapes shift each time that the colours repeat, so that 64 seats all differ. */
const shapeOf = (/** @type {number} */ seat) => (seat + Math.floor(seat / COLOURS)) % SHAPES.length;

const DASHES = ["none", "6 3", "1.5 3", "9 3 2 3", "13 4", "3 6", "8 3 2 3 2 3", "2 2 2 7"];

/**
 * The attributes that give an element a seat's colour and dash.
 * @param {number} seat
 */
export function seatStyle(seat) {
  return { "--seat": `var(--seat-${seat % COLOURS})`, "--dash": DASHES[shapeOf(seat)] };
}

/**
 * The same for a piece of no seat, in a colour that none of `seats` has.
 * @param {number} seats
 */
export function spareStyle(seats) {
  return seats < COLOURS ? seatStyle(Math.max(seats, 2)) : { "--seat": "var(--text)" };
}

/**
 * The seat's shape as path data, centred on the point that the path has moved to.
 * @param {number} seat
 * @param {number} radius
 */
export function outline(seat, radius) {
  const steps = SHAPES[shapeOf(seat)].map(([x, y], corner, all) => {
    const [fromX, fromY] = all[corner - 1] ?? [0, 0];
    return `${((x - fromX) * radius).toFixed(3)} ${((y - fromY) * radius).toFixed(3)}`;
  });
  return `m${steps.join(" ")}z`;
}

/**
 * The seat's shape on its line, as a key to both the board and the charts.
 * @param {number} seat
 */
export function seatKey(seat) {
  return svg(
    "svg",
    { class: "seat-key", viewBox: "0 0 44 16", "aria-hidden": "true", ...seatStyle(seat) },
    svg("path", { d: `M7 8${outline(seat, 5)}` }),
    svg("path", { class: "line", d: "M17 8H44" }),
  );
}
