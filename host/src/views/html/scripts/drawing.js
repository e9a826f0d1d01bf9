// The canvas of a replay's shapes: it lets them glide from turn to turn, and shows their tips.

import { fill, html } from "./dom.js";
import { shapePainter } from "./painter.js";

/** @import { Bounds, Drawn } from "./painter.js" */

export const GLIDE_MS = 140;

let lastStep = { turn: NaN, at: 0 };

/**
 * Whether things should glide to `turn`: it is next to the last one shown, and that was not a moment ago.
 * @param {number} turn
 */
export function glidesTo(turn) {
  const at = performance.now();
  const isCalm = Math.abs(turn - lastStep.turn) === 1 && at - lastStep.at > GLIDE_MS / 2;
  lastStep = { turn, at };
  return isCalm && !matchMedia("(prefers-reduced-motion)").matches;
}

/** @param {Drawn} drawn */
const identity = ({ shape, seat }) => `${seat} ${shape.kind} ${shape.numbers.length} ${shape.id}`;

/**
 * For each of `shapes` that has moved, the numbers that it had among the `earlier` ones.
 * @type {(shapes: Drawn[], earlier: Drawn[]) => Map<Drawn, number[]>}
 */
function origins(shapes, earlier) {
  const known = new Map(earlier.filter(({ shape }) => shape.id).map((drawn) => [identity(drawn), drawn.shape]));
  const moved = shapes.flatMap((drawn) => {
    const old = drawn.shape.id && known.get(identity(drawn));
    return old && old !== drawn.shape ? [/** @type {const} */ ([drawn, old.numbers])] : [];
  });
  return new Map(moved);
}

/**
 * @param {HTMLElement} stage
 * @param {SVGElement} keyboard The element that takes keys for the stage.
 */
export function drawingView(stage, keyboard) {
  const [canvas, tip] = [html("canvas", { class: "shapes" }), html("div", { class: "tip", role: "status" })];
  stage.append(canvas, tip);
  /** @type {Drawn[]} */
  let shown = [];
  /** @type {Bounds | undefined} */
  let bounds;
  /** @type {ReturnType<typeof shapePainter> | undefined} */
  let painter;
  let [frame, picked] = [0, -1];
  const withTips = () => shown.filter(({ shape }) => shape.tip);

  function paintAfresh() {
    [canvas.width, canvas.height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
    painter = bounds && canvas.width > 0 ? shapePainter(canvas, bounds) : undefined;
    painter?.paint(shown);
  }

  /** @type {(from: Map<Drawn, number[]>, began: number) => void} */
  function glide(from, began) {
    const left = Math.max(0, 1 - (performance.now() - began) / GLIDE_MS) ** 2;
    const between = (/** @type {Drawn} */ drawn) => {
      const old = from.get(drawn);
      if (!old) return drawn;
      return { ...drawn, shape: { ...drawn.shape, numbers: drawn.shape.numbers.map((to, at) => to + (old[at] - to) * left) } };
    };
    painter?.paint(shown.map(between));
    if (left > 0) frame = requestAnimationFrame(() => glide(from, began));
  }

  /** @type {(drawn?: Drawn, place?: number[]) => void} */
  function showTip(drawn, [x, y] = [0, 0]) {
    if (!drawn && !tip.firstChild) return;
    fill(tip, [drawn?.shape.tip]);
    tip.style.setProperty("--x", String(Math.min(Math.max((canvas.offsetLeft + x) / stage.clientWidth, 0), 1)));
    tip.style.setProperty("--y", `${canvas.offsetTop + y}px`);
  }

  new ResizeObserver(paintAfresh).observe(canvas);
  canvas.addEventListener("transitionend", paintAfresh);
  for (const type of /** @type {const} */ (["pointermove", "pointerdown"])) {
    stage.addEventListener(type, ({ clientX, clientY }) => {
      const { left, top } = canvas.getBoundingClientRect();
      showTip(painter?.find(withTips(), clientX - left, clientY - top), [clientX - left, clientY - top]);
    });
  }
  stage.addEventListener("pointerleave", ({ pointerType }) => pointerType === "mouse" && showTip());
  keyboard.addEventListener("keydown", (event) => {
    if (event.key === "Escape") showTip();
    const [step, all] = [{ ArrowDown: 1, ArrowUp: -1 }[event.key], withTips()];
    if (!step || all.length === 0 || event.defaultPrevented) return;
    picked = (Math.min(picked, all.length) + step + all.length) % all.length;
    showTip(all[picked], painter?.placeOf(all[picked].shape));
    event.preventDefault();
  });

  return {
    /** @param {Bounds} to */
    layOut(to) {
      bounds = to;
      paintAfresh();
    },
    /** @type {(shapes: Drawn[], glides: boolean) => void} */
    show(shapes, glides) {
      const from = glides ? origins(shapes, shown) : new Map();
      shown = shapes;
      cancelAnimationFrame(frame);
      showTip();
      if (from.size > 0) glide(from, performance.now());
      else painter?.paint(shown);
    },
  };
}
