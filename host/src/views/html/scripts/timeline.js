// Lanes under the slider that mark the turns in which something happened.

import { html } from "./dom.js";

/** @import { Game } from "./data.js" */
/** @typedef {{ turn: number, lane: string, style: string, label: string }} Mark */

/** A game with more words for its marks gets one lane for them all. */
const MOST_LANES = 3;

/**
 * In the order of their turns.
 * @param {Game} game
 * @returns {Mark[]}
 */
export function marksOf({ frames, events }) {
  const words = new Set(frames.flatMap(({ mark }) => mark ?? []));
  const changes = frames.flatMap(({ mark }, turn) =>
    mark ? [{ turn, lane: words.size > MOST_LANES ? "change" : mark, style: "change", label: mark }] : [],
  );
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
  const markButton = (/** @type {Mark} */ { turn, style, label }) => {
    const title = `turn ${turn}: ${label}`;
    // The bracket keys reach the marks; as tab stops they would be too many.
    const button = html("button", { class: `mark ${style}`, title, tabindex: -1, "--at": turn / (turns || 1) });
    button.addEventListener("click", () => seek(turn));
    return button;
  };
  return [...new Set(marks.map((mark) => mark.lane))].sort().reverse().flatMap((lane) => [
    html("span", { class: "lane-name" }, lane),
    html("div", { class: "lane" }, html("i", { class: "cursor" }), marks.filter((it) => it.lane === lane).map(markButton)),
  ]);
}
