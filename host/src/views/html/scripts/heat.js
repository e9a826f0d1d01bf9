// A bot's values for squares: whose are shown, how strongly each is shaded, and the key.

import { html, update } from "./dom.js";
import { extent } from "./extent.js";
import { track } from "./track.js";

/** @import { Game } from "./data.js" */
/**
 * @typedef {object} Heat
 * @property {(x: number, y: number) => number} at NaN for a square without a value.
 * @property {(value: number) => number} shade An opacity, which is negative for a negative value.
 * @property {Map<number, string>} names
 * @property {boolean} graded Whether there are too many different values for the key to list.
 */

/** With more seats, one seat's values would hide whose the squares are, so none are shown at first. */
const MOST_SEATS_WITH_HEAT = 4;

/** So few different whole values are each listed in the key. */
const MOST_CLASSES = 4;

/** Every value but 0 is shaded at least this strongly, so that none looks like no value. */
const [PALEST, DEEPEST] = [0.22, 0.85];

/**
 * A seat's values in each turn, or nothing in a turn without any.
 * @param {Game} game
 * @param {number} seat
 */
function valuesOf({ events, value_side }, seat) {
  const given = events.filter((event) => event.seat === seat && event.runs);
  const steps = new Map(given.map((event, step) => [event.turn, step + 1]));
  const after = track(new Float64Array(value_side ** 2).fill(NaN), (values, step) => {
    const runs = given[step].runs ?? [];
    for (let [at, square] = [0, 0]; at < runs.length; at += 3) {
      const from = square + Number(runs[at]);
      square = from + Number(runs[at + 1]);
      values.fill(runs[at + 2] ?? NaN, from, square);
    }
  });
  return (/** @type {number} */ turn) => (steps.has(turn) ? after(steps.get(turn) ?? 0) : undefined);
}

/**
 * The different values, in order.
 * @param {Float64Array} values
 */
function levelsOf(values) {
  const levels = new Set();
  // Neighbours are mostly equal, and comparing them is far cheaper than hashing them.
  for (let at = 0; at < values.length; at++) if (values[at] !== values[at - 1] && !Number.isNaN(values[at])) levels.add(values[at]);
  return [...levels].sort((a, b) => a - b);
}

/**
 * Shades grow with the distance from 0, or from the least value if all lie close together.
 * @param {number[]} levels
 * @param {boolean} graded
 */
function shading(levels, graded) {
  const [least, most] = extent(levels.map(Math.abs));
  const origin = graded && least > 0.8 * most ? least : 0;
  return (/** @type {number} */ value) => {
    const strength = most > least ? (Math.abs(value) - origin) / (most - origin) : 0.5;
    // Classes tend to cover the board, and the lower ones stay pale so that it shows through.
    return (Math.sign(value) * Math.round(50 * (PALEST + (DEEPEST - PALEST) * strength ** (graded ? 1 : 3)))) / 50;
  };
}

/**
 * @param {number[]} levels In order.
 * @param {Heat} heat
 */
function heatKey(levels, { shade, names, graded }) {
  const swatch = (/** @type {number} */ value) =>
    html("i", { class: value > 0 ? "swatch" : value < 0 ? "swatch cold" : "swatch zero", "--shade": Math.abs(shade(value)) });
  const entry = (/** @type {number} */ value) => html("span", {}, swatch(value), names.get(value) ?? String(value));
  if (!graded) return levels.map(entry);
  const sides = [levels.filter((value) => value < 0), levels.filter((value) => value > 0)];
  const [below, above] = sides.map((side) => {
    const [from, to] = [side[0], side[side.length - 1]];
    if (from === to) return side.length > 0 && entry(from);
    return html("span", {}, String(from), [0, 1, 2, 3].map((step) => swatch(from + ((to - from) * step) / 3)), String(to));
  });
  return [below, levels.includes(0) && entry(0), above, ...levels.filter((value) => value && names.has(value)).map(entry)];
}

/**
 * @param {Game} game
 * @param {() => void} changed Called when the reader picks another seat's values.
 */
export function heatMap(game, changed) {
  const seats = [...new Set(game.events.filter((event) => event.runs).map((event) => event.seat))].sort((a, b) => a - b);
  const tracks = new Map(seats.map((seat) => [seat, valuesOf(game, seat)]));
  const namings = game.events.filter((event) => event.names);
  const options = seats.map((seat) => html("option", { value: seat }, game.seats[seat].name));
  const choice = html("select", {}, options, html("option", { value: -1 }, "nobody"));
  const key = html("div", { class: "scale" });
  if (game.seats.length > MOST_SEATS_WITH_HEAT) choice.value = "-1";
  choice.addEventListener("change", changed);

  return {
    control: seats.length > 0 && html("label", { class: "heat-control" }, "Values of ", choice),
    key: seats.length > 0 && key,
    /** The seat whose values are shown, -1 for none, and nothing if no seat has any. */
    chosen: () => (seats.length > 0 ? Number(choice.value) : undefined),
    /** @param {number} seat */
    choose(seat) {
      choice.value = String(tracks.has(seat) ? seat : -1);
    },
    cycle() {
      choice.selectedIndex = (choice.selectedIndex + 1) % choice.length;
      changed();
    },
    /**
     * @param {number} turn
     * @returns {Heat}
     */
    show(turn) {
      const seat = Number(choice.value);
      const values = tracks.get(seat)?.(turn) ?? new Float64Array();
      const levels = levelsOf(values);
      const names = new Map(namings.findLast((event) => event.seat === seat && event.turn <= turn)?.names);
      const graded = !levels.every((value) => names.has(value)) && (levels.length > MOST_CLASSES || !levels.every(Number.isInteger));
      const at = (/** @type {number} */ x, /** @type {number} */ y) => (x < game.value_side ? (values[y * game.value_side + x] ?? NaN) : NaN);
      const heat = { at, shade: shading(graded ? levels : [...levels, ...names.keys()], graded), names, graded };
      update(key, levels.length > 0 ? heatKey(levels, heat) : [seat >= 0 && "no values in this turn"]);
      return heat;
    },
  };
}
