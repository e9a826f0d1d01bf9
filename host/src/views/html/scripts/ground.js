// Paints the squares and their values on a canvas. Only squares that have changed are painted again.

import { html } from "./dom.js";
import { fillLook } from "./shapes.js";

/** @import { Heat } from "./heat.js" */
/** @import { Position } from "./position.js" */

/** In CSS pixels, the least side of a square that has room for a figure, for a shade inside its own colour, and for a mark. */
const [FIGURED_SIDE, FRAMED_SIDE, MARKED_SIDE] = [24, 12, 6];

/**
 * Two digits that count, so that no value but 0 reads as 0. The board's readout has the exact one.
 * @param {number} value
 */
function shortFigure(value) {
  const size = Math.abs(value);
  if (value !== 0 && (size >= 1e4 || size < 1e-3)) return value.toExponential(0).replace("+", "");
  return String(size >= 10 ? Math.round(value) : Number(value.toPrecision(size < 0.01 ? 1 : 2))).replace(/^(-?)0\./, "$1.");
}

/**
 * The colours that the style sheet gives, which depend on light or dark.
 * @param {HTMLElement} parent
 */
function palette(parent) {
  const read = (/** @type {Record<string, string | number>} */ attributes) => {
    const probe = parent.appendChild(html("i", attributes));
    const { backgroundColor, color } = getComputedStyle(probe);
    probe.remove();
    return { ground: backgroundColor, ink: color };
  };
  /** @type {Map<number, { ground: string, ink: string, mark?: Path2D }>} */
  const fills = new Map();
  return {
    hot: read({ class: "paint hot" }),
    cold: read({ class: "paint cold" }),
    plain: read({ class: "paint plain" }),
    /** @param {number} code */
    fill(code) {
      let look = fills.get(code);
      if (!look) {
        const { attributes, mark } = fillLook(code);
        fills.set(code, (look = { ...read(attributes), mark: mark ? new Path2D(`M0 0${mark}`) : undefined }));
      }
      return look;
    },
  };
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {ReturnType<typeof palette>} colours
 * @param {number[]} box The square's left, top, width and height.
 * @param {{ code: number, shade: number, figure: string }} square
 */
function paintSquare(pen, colours, [left, top, width, height], { code, shade, figure }) {
  const { ground, ink, mark } = colours.fill(code);
  const side = width / devicePixelRatio;
  const rule = side >= MARKED_SIDE && (code & 7) !== 1 ? 1 : 0;
  pen.fillStyle = colours.plain.ground;
  if (rule) pen.fillRect(left, top, width, height);
  pen.fillStyle = ground;
  pen.fillRect(left, top, width - rule, height - rule);
  const inset = side >= FRAMED_SIDE ? Math.round(width * 0.11) : 0;
  const tile = /** @type {const} */ ([left + inset, top + inset, width - rule - 2 * inset, height - rule - 2 * inset]);
  if (shade) {
    // On a ground of its own, a shade is the same as in the key. The square's colour is its frame.
    pen.fillStyle = colours.fill(0).ground;
    pen.fillRect(...tile);
    [pen.fillStyle, pen.globalAlpha] = [(shade > 0 ? colours.hot : colours.cold).ground, Math.abs(shade)];
    pen.fillRect(...tile);
    pen.globalAlpha = 1;
  }
  if (figure) {
    pen.fillStyle = Math.abs(shade) > 0.65 ? colours.hot.ink : shade ? colours.plain.ink : colours.cold.ink;
    pen.fillText(figure, left + width / 2, top + height / 2, width - 2);
  } else if (shade === 0) {
    pen.strokeStyle = colours.cold.ink;
    pen.strokeRect(tile[0] + 0.5, tile[1] + 0.5, tile[2] - 1, tile[3] - 1);
  }
  if (mark && side >= (shade ? FRAMED_SIDE : MARKED_SIDE)) {
    // A figure takes the middle of its square.
    const centre = figure ? 0.2 : 0.5;
    const zoom = Math.max(1, 14 / side);
    pen.fillStyle = ink;
    pen.setTransform(width * zoom, 0, 0, height * zoom, left + (width - rule) * centre, top + (height - rule) * centre);
    pen.fill(mark);
    pen.resetTransform();
  }
}

export function groundView() {
  const canvas = html("canvas");
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  /** @type {[Position, Heat] | undefined} */
  let shown;
  /** @type {ReturnType<typeof palette> | undefined} */
  let colours;
  /** What each square was last painted with. */
  let painted = /** @type {({ code: number, shade: number, figure: string } | undefined)[]} */ ([]);

  function paint() {
    if (!shown || !colours) return;
    const [{ grid, fills }, heat] = shown;
    const [across, down] = [canvas.width / grid.columns.length, canvas.height / grid.rows.length];
    const figured = heat.graded && across >= FIGURED_SIDE * devicePixelRatio;
    Object.assign(pen, { font: `${Math.round(across * 0.32)}px system-ui, sans-serif`, textAlign: "center", textBaseline: "middle" });
    // This loop runs for every square on every step, so it allocates only for those that change.
    let [last, shade, figure] = [NaN, NaN, ""];
    for (let index = 0; index < fills.length; index++) {
      const x = index % grid.columns.length;
      const y = Math.floor(index / grid.columns.length);
      const value = heat.at(x, y);
      if (!Object.is(value, last)) {
        last = value;
        shade = Number.isNaN(value) ? NaN : heat.shade(value);
        figure = figured && !Number.isNaN(value) ? shortFigure(value) : "";
      }
      const code = fills[index];
      const old = painted[index];
      if (old?.code === code && Object.is(old.shade, shade) && old.figure === figure) continue;
      const [left, top] = [Math.round(x * across), Math.round(grid.lines[y] * down)];
      const box = [left, top, Math.round((x + 1) * across) - left, Math.round((grid.lines[y] + 1) * down) - top];
      paintSquare(pen, colours, box, (painted[index] = { code, shade, figure }));
    }
  }

  function paintAfresh() {
    const { width, height } = canvas.getBoundingClientRect();
    [canvas.width, canvas.height] = [Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)];
    [colours, painted] = [canvas.parentElement && width > 0 ? palette(canvas.parentElement) : undefined, []];
    paint();
  }

  new ResizeObserver(paintAfresh).observe(canvas);
  // The canvas's own colour follows light and dark, and its transition tells of a change.
  canvas.addEventListener("transitionend", paintAfresh);
  return {
    canvas,
    /** @type {(position: Position, heat: Heat) => void} */
    show(position, heat) {
      if (position.grid !== shown?.[0].grid) painted = [];
      shown = [position, heat];
      paint();
    },
  };
}
