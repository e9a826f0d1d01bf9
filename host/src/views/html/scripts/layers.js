// Which shapes a turn has, and the switches for the layers that they are in.

import { html } from "./dom.js";
import { seatStyle } from "./seat_style.js";

/** @import { Game, Shape } from "./data.js" */
/** @import { Drawn } from "./painter.js" */

/** A source with more layers than this has one switch for the rest. */
const MOST_LAYERS = 12;
const NO_LAYER = "";

/**
 * The drawings of the game or of one seat.
 * @param {Game} game
 * @param {number | null} seat
 * @param {boolean} isShown
 */
function drawingsOf({ drawings, shapes, frames, seats }, seat, isShown) {
  const own = drawings.filter((drawing) => drawing[1] === seat);
  /** For each turn, the place in `own` of the drawing that it shows. */
  const latest = new Int32Array(frames.length).fill(-1);
  /** @type {Map<number, number>} By a shape that stays, the turn in which it came. */
  const kept = new Map();
  /** @type {Map<string, HTMLInputElement>} */
  const switches = new Map();
  for (const [place, [turn, , numbers]] of own.entries()) {
    latest.fill(place, turn, own[place + 1]?.[0]);
    for (const number of numbers) {
      const { keep, layer = NO_LAYER } = shapes[number] ?? {};
      if (keep && !kept.has(number)) kept.set(number, turn);
      const name = switches.has(layer) || switches.size < MOST_LAYERS ? layer : NO_LAYER;
      if (!switches.has(name)) switches.set(name, html("input", { type: "checkbox", ...(isShown && { checked: "" }) }));
    }
  }
  const isOn = (/** @type {Shape} */ { layer = NO_LAYER }) => (switches.get(layer) ?? switches.get(NO_LAYER))?.checked;
  const boxes = [...switches].map(([name, box]) => (name || seat !== null) && html("label", {}, box, name || "drawing"));
  const owner = seat === null ? html("b", {}, "game") : html("b", seatStyle(seat), seats[seat].name);
  return {
    control: boxes.some(Boolean) && html("span", {}, owner, boxes),
    /** @type {(turn: number) => Drawn[]} */
    at(turn) {
      const lasting = [...kept].filter(([, since]) => since <= turn).map(([number]) => number);
      const passing = (own[latest[turn]]?.[2] ?? []).filter((number) => !kept.has(number));
      return [...lasting, ...passing].flatMap((number) => {
        const shape = shapes[number];
        return shape && isOn(shape) ? [{ shape, seat }] : [];
      });
    },
  };
}

/**
 * The game's shapes and those of the first seat that draws are on at the start.
 * @param {Game} game
 * @param {() => void} changed
 */
export function shapeLayers(game, changed) {
  const seats = [...new Set(game.drawings.flatMap(([, seat]) => seat ?? []))].sort((a, b) => a - b);
  const sources = [drawingsOf(game, null, true), ...seats.map((seat, place) => drawingsOf(game, seat, place === 0))];
  const controls = sources.map((source) => source.control);
  const control = html("div", { class: "layers" }, controls);
  control.addEventListener("change", changed);
  return { control: controls.some(Boolean) && control, at: (/** @type {number} */ turn) => sources.flatMap((source) => source.at(turn)) };
}
