// A small picture of a game's last position.

import { html, svg } from "./dom.js";
import { boundsOf, shapePainter } from "./painter.js";
import { seatStyle, spareStyle } from "./seat_style.js";
import { fillLook } from "./shapes.js";

/** @import { Picture } from "./data.js" */

/** In CSS pixels. */
const PICTURE_SIDE = 96;

/** @param {NonNullable<Picture["grid"]>} grid */
function gridPicture({ width, height, runs, pieces }) {
  /** @type {Map<number, string>} */
  const paths = new Map();
  let square = 0;
  for (const [code, length] of runs) {
    for (const end = square + length; square < end; ) {
      const [x, y] = [square % width, Math.floor(square / width)];
      const run = Math.min(end - square, width - x);
      paths.set(code, `${paths.get(code) ?? ""}M${x} ${y}h${run}v1h${-run}z`);
      square += run;
    }
  }
  const radius = Math.max(0.38, width / 40);
  return svg(
    "svg",
    { class: "picture", viewBox: `0 0 ${width} ${height}`, "aria-hidden": "true" },
    [...paths].map(([code, d]) => svg("g", fillLook(code).attributes, svg("path", { class: "ground", d }))),
    pieces.map(([x, y, seat]) => svg("circle", { cx: x + 0.5, cy: y + 0.5, r: radius, ...(seat === null ? spareStyle(2) : seatStyle(seat)) })),
  );
}

/** @param {Picture} picture */
export function pictureOf({ grid, shapes = [], seat = null }) {
  if (grid) return gridPicture(grid);
  const sound = shapes.filter((shape) => shape !== null);
  const bounds = boundsOf(sound);
  const scale = (2 * PICTURE_SIDE) / Math.max(bounds.width, bounds.height);
  const canvas = html("canvas", { class: "picture", width: Math.ceil(bounds.width * scale), height: Math.ceil(bounds.height * scale) });
  const drawn = sound.filter((shape) => shape.kind !== "label").map((shape) => ({ shape: { ...shape, label: "" }, seat }));
  const paint = () => shapePainter(canvas, bounds).paint(drawn);
  new ResizeObserver(paint).observe(canvas);
  canvas.addEventListener("transitionend", paint);
  return canvas;
}
