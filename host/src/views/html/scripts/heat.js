// A bot's values for squares, drawn over the position in which it gave them.

import { fill, html, svg } from "./dom.js";
import { decimal, extent } from "./format.js";

/** @import { Game, GameEvent, Grid } from "./data.js" */
/** @typedef {{ x: number, y: number, value: number }} Spot */

/** On a board with a longer side, figures would be too small to read. */
const LONGEST_FIGURED_SIDE = 16;

/** So few distinct values are read as classes, each with its own entry in the key. */
const MOST_CLASSES = 4;

/** @param {number} value */
function shortFigure(value) {
  const size = Math.abs(value);
  if (size >= 1e4) return value.toExponential(0).replace("+", "");
  return decimal(value, size < 1 ? 2 : size < 10 ? 1 : 0).replace(/^(-?)0\./, "$1.");
}

/**
 * How strongly to shade each value, from 0 to 1, and the key that says so.
 * @param {Spot[]} spots
 */
function shading(spots) {
  const levels = [...new Set(spots.map((spot) => spot.value))].sort((a, b) => a - b);
  const [least, most] = extent(levels);
  if (levels.length > MOST_CLASSES) {
    const strength = (/** @type {number} */ value) => (value - least) / (most - least);
    return { graded: true, strength, key: [String(least), html("i", { class: "ramp" }), String(most)] };
  }
  // The lower classes tend to cover the board, and stay pale so that it shows through them.
  const strength = (/** @type {number} */ value) =>
    levels.length > 1 ? (levels.indexOf(value) / (levels.length - 1)) ** 2.5 : 0.3;
  const key = levels.flatMap((value) => [html("i", { "--strength": strength(value) }), String(value)]);
  return { graded: false, strength, key };
}

/**
 * @param {Grid} grid
 * @param {Spot[]} spots
 * @param {ReturnType<typeof shading>} shades
 */
function heatTiles(grid, spots, { graded, strength }) {
  const figured = graded && Math.max(grid.columns.length, grid.rows.length) <= LONGEST_FIGURED_SIDE;
  return spots.map(({ x, y, value }) => {
    const shade = strength(value);
    return svg(
      "g",
      { class: shade > 0.7 ? "hot" : "", transform: `translate(${x} ${grid.lines[y]})`, "--strength": shade },
      svg("rect", { x: 0.08, y: 0.08, width: 0.84, height: 0.84, rx: 0.12 }),
      figured && svg("text", { x: 0.5, y: 0.5 }, shortFigure(value)),
    );
  });
}

/**
 * @param {Game} game
 * @param {() => void} changed Called when the reader picks another seat's values.
 */
export function heatMap(game, changed) {
  const seats = [...game.seats.keys()].filter((seat) => game.events.some((it) => it.seat === seat && it.values));
  const options = seats.map((seat) => html("option", { value: seat }, `${seat} ${game.seats[seat].bot}`));
  const choice = html("select", {}, options, html("option", { value: -1 }, "nobody"));
  const scale = html("span", { class: "scale" });
  const layer = svg("g", { class: "heat" });
  /** @type {Spot[]} */
  let spots = [];
  choice.addEventListener("change", changed);

  return {
    layer,
    control: seats.length > 0 && html("div", { class: "heat-control" }, html("label", {}, "Values of ", choice), scale),
    cycle() {
      choice.selectedIndex = (choice.selectedIndex + 1) % choice.length;
      changed();
    },
    /** @type {(x: number, y: number) => number | undefined} */
    valueAt: (x, y) => spots.find((spot) => spot.x === x && spot.y === y)?.value,
    /**
     * @param {Grid} grid
     * @param {GameEvent[]} events Those of the turn.
     */
    show(grid, events) {
      const seat = Number(choice.value);
      const values = events.findLast((event) => event.seat === seat && event.values)?.values ?? [];
      spots = values
        .flatMap((row, y) => row.flatMap((value, x) => (value === null ? [] : [{ x, y, value }])))
        .filter(({ x, y }) => x < grid.columns.length && y < grid.rows.length);
      const shades = shading(spots);
      fill(layer, heatTiles(grid, spots, shades));
      fill(scale, spots.length > 0 ? shades.key : [seat >= 0 && "none in this turn"]);
    },
  };
}
