// Lanes under the slider that mark the turns in which something happened.

import { html } from "./dom.js";
import { seatStyle } from "./seat_style.js";

/** @import { Game } from "./data.js" */
/** @typedef {{ turn: number, lane: string, style: string, label: string, seat?: number }} Mark */

/** A game with more words for its marks gets one lane for them all. */
const MOST_LANES = 3;

/**
 * In the order of their turns. A scene's mark goes to the turn before it, which brought it about.
 * @param {Game} game
 * @returns {Mark[]}
 */
export function marksOf({ frames, events, seats }) {
  const words = new Set(frames.flatMap(({ mark }) => mark ?? []));
  const changes = frames.flatMap(({ mark, mark_seat: seat }, turn) => {
    if (!mark) return [];
    const label = seat === undefined ? mark : `${mark}, by ${seats[seat].name}`;
    return [{ turn: Math.max(turn - 1, 0), lane: words.size > MOST_LANES ? "change" : mark, style: "change", label, seat }];
  });
  const incidents = events
    .filter(({ kind, turn }) => kind !== "log" && turn < frames.length)
    .map(({ turn, seat, kind }) => {
      const lane = kind === "reload" ? "reload" : "fault";
      return { turn, lane, style: lane, label: `${kind} in seat ${seat}` };
    });
  return [...changes, ...incidents].sort((a, b) => a.turn - b.turn);
}

/**
 * @param {Mark[]} marks
 * @param {number} turns
 * @param {(turn: number) => void} seek
 */
export function timelineLanes(marks, turns, seek) {
  const lane = (/** @type {string} */ name) => {
    const own = marks.filter((mark) => mark.lane === name);
    const ticks = own.map(({ turn, style, label, seat }) =>
      html("i", { class: `mark ${style}`, title: `turn ${turn}: ${label}`, "--at": turn / (turns || 1), ...(seat !== undefined && seatStyle(seat)) }),
    );
    const line = html("div", { class: "lane" }, html("div", { class: "ticks" }, ticks), html("i", { class: "cursor" }));
    // A finger cannot hit a tick, so a click anywhere goes to the nearest. The bracket keys reach them too.
    line.addEventListener("click", ({ clientX }) => {
      const { left, width } = line.getBoundingClientRect();
      const distance = (/** @type {Mark} */ { turn }) => Math.abs(turn - (turns * (clientX - left)) / width);
      seek(own.reduce((a, b) => (distance(b) < distance(a) ? b : a)).turn);
    });
    return [html("span", { class: "lane-name" }, name), line];
  };
  return [...new Set(marks.map((mark) => mark.lane))].sort().reverse().flatMap(lane);
}
