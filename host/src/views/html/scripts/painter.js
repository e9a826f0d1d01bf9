// Paints free shapes on a canvas, and finds the one under a point.

import { html } from "./dom.js";
import { extent } from "./extent.js";
import { seatStyle } from "./seat_style.js";

/** @import { Shape } from "./data.js" */
/** @typedef {{ shape: Shape, seat: number | null }} Drawn `seat` has drawn it, or else the game has. */
/** @typedef {{ left: number, top: number, width: number, height: number, isFlipped?: boolean }} Bounds */

/** In CSS pixels: the width of a line that states none, the height of such a label, and how near a line a pointer must be. */
const [LINE_WIDTH, LABEL_HEIGHT, REACH] = [2, 13, 10];

/**
 * The part of the plane that is shown: the first `canvas` among the shapes, or else all that they cover.
 * @param {Shape[]} shapes
 * @returns {Bounds}
 */
export function boundsOf(shapes) {
  const stated = shapes.find((shape) => shape.kind === "canvas")?.numbers;
  if (stated) return { left: stated[0], top: stated[1], width: stated[2], height: stated[3] };
  const corners = shapes.flatMap(({ kind, numbers }) => {
    const [x, y, across, down] = numbers;
    if (kind === "circle") return [x - across, y - across, x + across, y + across];
    return kind === "rect" ? [x, y, x + across, y + down] : numbers;
  });
  const [[left, right], [top, bottom]] = [0, 1].map((axis) => extent(corners.filter((_, place) => place % 2 === axis)));
  const margin = Math.max(right - left, bottom - top) * 0.05 || 1;
  return { left: left - margin, top: top - margin, width: right - left + 2 * margin, height: bottom - top + 2 * margin };
}

/**
 * Gives the colour that a CSS value has under `parent`, and one that can be read on it.
 * @param {Element} parent
 */
function colourReader(parent) {
  /** @type {Map<string, { colour: string, ink: string }>} */
  const known = new Map();
  return (/** @type {string} */ value) => {
    let look = known.get(value);
    if (!look) {
      const probe = parent.appendChild(html("i", { class: "paint shape", "--seat": value }));
      const colour = getComputedStyle(probe).color;
      probe.remove();
      const [red, green, blue] = (colour.match(/[\d.]+/g) ?? []).map(Number);
      known.set(value, (look = { colour, ink: 0.3 * red + 0.59 * green + 0.11 * blue > 140 ? "#14161c" : "#fff" }));
    }
    return look;
  };
}

/** @param {Drawn} drawn */
function colourValue({ shape, seat }) {
  if (shape.color) return shape.color.startsWith("#") ? shape.color : `var(--${shape.color})`;
  const owner = shape.seat ?? (shape.kind === "label" ? null : seat);
  return owner === null ? "var(--ink)" : seatStyle(owner)["--seat"];
}

/**
 * @param {HTMLCanvasElement} canvas It must be in the page.
 * @param {Bounds} bounds
 */
export function shapePainter(canvas, { left, top, width, height, isFlipped }) {
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const read = colourReader(/** @type {Element} */ (canvas.parentElement));
  const scale = canvas.width / width;
  const pixel = canvas.width / (canvas.clientWidth || canvas.width);
  const across = (/** @type {number} */ x) => (x - left) * scale;
  const down = (/** @type {number} */ y) => (isFlipped ? top + height - y : y - top) * scale;
  const isLine = (/** @type {Shape} */ { kind }) => kind === "line" || kind === "arrow";

  /** @param {Shape} shape */
  function trace({ kind, numbers }) {
    const [x, y, first, second] = numbers;
    pen.beginPath();
    if (kind === "circle") pen.arc(across(x), down(y), first * scale, 0, 2 * Math.PI);
    else if (kind === "rect") pen.rect(across(x), down(y), first * scale, down(y + second) - down(y));
    else if (kind === "label") pen.arc(across(x), down(y), REACH * pixel, 0, 2 * Math.PI);
    else for (let at = 0; at < numbers.length; at += 2) pen.lineTo(across(numbers[at]), down(numbers[at + 1]));
    if (kind === "polygon") pen.closePath();
  }

  /** @param {number[]} numbers */
  function paintHead(numbers) {
    const [fromX, fromY, toX, toY] = numbers.slice(-4).map((number, place) => (place % 2 ? down(number) : across(number)));
    const [angle, length] = [Math.atan2(toY - fromY, toX - fromX), 3 * pen.lineWidth + 4 * pixel];
    pen.beginPath();
    pen.lineTo(toX, toY);
    for (const turn of [0.45, -0.45]) pen.lineTo(toX - length * Math.cos(angle + turn), toY - length * Math.sin(angle + turn));
    pen.closePath();
    pen.fill();
    pen.stroke();
  }

  /** @param {Shape} shape */
  function paintLabel({ kind, numbers, label = "", size }) {
    const middle = (/** @type {number} */ axis) => {
      if (kind === "rect") return numbers[axis] + numbers[axis + 2] / 2;
      if (kind === "circle") return numbers[axis];
      return numbers.reduce((sum, number, place) => sum + (place % 2 === axis ? number : 0), 0) / (numbers.length / 2);
    };
    const fitted = kind === "circle" ? Math.min(1.3, 2.4 / label.length) * numbers[2] * scale : LABEL_HEIGHT * pixel;
    pen.font = `600 ${Math.round(kind === "label" && size ? size * scale : fitted)}px system-ui, sans-serif`;
    pen.fillText(label, across(middle(0)), down(middle(1)));
  }

  /** @param {Drawn} drawn */
  function paintOne(drawn) {
    const { shape } = drawn;
    const { colour, ink } = read(colourValue(drawn));
    const isFilled = shape.kind !== "label" && !shape.hollow && !isLine(shape);
    pen.globalAlpha = shape.opacity ?? 1;
    pen.fillStyle = pen.strokeStyle = colour;
    pen.lineWidth = shape.size ? shape.size * scale : LINE_WIDTH * pixel;
    if (shape.kind !== "label") {
      trace(shape);
      if (isFilled) pen.fill();
      else pen.stroke();
    }
    if (shape.kind === "arrow") paintHead(shape.numbers);
    if (!shape.label) return;
    if (isLine(shape) || isFilled) pen.fillStyle = isFilled && pen.globalAlpha > 0.5 ? ink : read("var(--ink)").colour;
    pen.globalAlpha = 1;
    paintLabel(shape);
  }

  return {
    /** @param {Drawn[]} shapes */
    paint(shapes) {
      pen.clearRect(0, 0, canvas.width, canvas.height);
      Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineJoin: "round", lineCap: "round" });
      for (const drawn of shapes) if (drawn.shape.kind !== "canvas") paintOne(drawn);
    },
    /**
     * The topmost of `shapes` at a place, in CSS pixels from the canvas's corner.
     * @type {(shapes: Drawn[], x: number, y: number) => Drawn | undefined}
     */
    find: (shapes, x, y) =>
      shapes.findLast(({ shape }) => {
        trace(shape);
        pen.lineWidth = REACH * pixel;
        return isLine(shape) ? pen.isPointInStroke(x * pixel, y * pixel) : pen.isPointInPath(x * pixel, y * pixel);
      }),
    /** The first point of a shape, in the same terms. */
    placeOf: (/** @type {Shape} */ { numbers: [x, y] }) => [across(x) / pixel, down(y) / pixel],
  };
}
