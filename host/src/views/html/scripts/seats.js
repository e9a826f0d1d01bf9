// A card for each seat: who sits there, and what they did and said in this position.

import { html, update } from "./dom.js";
import { extent } from "./extent.js";
import { seatKey, seatStyle } from "./seat_style.js";
import { trophy } from "./shapes.js";

/** @import { Figure, Game, GameEvent } from "./data.js" */

/** A log keeps room for its longest turn up to this many lines, so that the page holds still. */
const MOST_RESERVED_LINES = 6;

/**
 * @param {Figure} figure
 * @param {Game["budget"]} budget
 * @param {boolean} isLate Whether the host took it for a timeout.
 */
function thinkTime([micros, text], budget, isLate) {
  if (!budget) return [html("span", { class: "time" }, text)];
  const used = micros / budget.micros;
  const margin = used > 1 && budget.margin ? ` + ${budget.margin} margin` : "";
  return [
    html("span", { class: isLate ? "meter over" : used > 1 ? "meter grace" : "meter", "--used": Math.min(used, 1) }),
    html("span", { class: "time" }, `${text} of ${budget.text}${margin}`),
  ];
}

/** @param {GameEvent} event */
function incident({ kind, text }) {
  return html("p", { class: kind === "reload" ? "reload" : "fault" }, html("b", {}, kind), " ", text);
}

/**
 * @param {Game} game
 * @param {number} seat
 * @param {HTMLElement | false} input What it was sent, unless that is shown elsewhere.
 */
export function seatCard(game, seat, input) {
  const { name, build, result, won } = game.seats[seat];
  const meanings = new Map(game.meanings);
  const own = game.events.filter((event) => event.seat === seat);
  const reloads = own.filter((event) => event.kind === "reload");
  const [, lines] = extent(own.map(({ kind, text }) => (kind === "log" && text ? text.trimEnd().split("\n").length : 0)));
  const [heading, measures, play, incidents] = [html("header"), html("div", { class: "measures" }), html("div", { class: "play" }), html("div", { class: "incidents" })];
  const log = html("div", { class: "log", tabindex: 0, "--lines": Math.min(lines, MOST_RESERVED_LINES) });

  return {
    element: html("section", { class: "seat card", ...seatStyle(seat) }, heading, measures, play, incidents, lines > 0 && log, input),
    /**
     * @param {number} turn
     * @param {GameEvent[]} all The events of the turn.
     */
    show(turn, all) {
      const { charts, plays } = game.frames[turn];
      const events = all.filter((event) => event.seat === seat);
      const current = (/** @type {"bot" | "build"} */ field) => reloads.findLast((event) => event.turn <= turn && event[field])?.[field];
      const title = html("h3", {}, html("span", { class: "faint" }, `${seat} `), current("bot") ?? name);
      const outcome = html("span", { class: won ? "outcome won" : "outcome" }, won && trophy(), result);
      update(heading, [seatKey(seat), title, outcome, html("code", {}, current("build") ?? build)]);
      update(measures, charts.map(([chart, figures]) => {
        const figure = figures[seat] ?? null;
        return figure !== null && html("span", { class: "measure" }, `${game.charts[chart]} `, html("b", {}, game.figures[figure][1]));
      }));

      const [action, time, out, limit] = plays[seat];
      const [micros, text] = game.figures[limit ?? -1] ?? [];
      const budget = limit === undefined ? game.budget : text ? { micros, text, margin: game.budget?.margin ?? null } : null;
      const unasked = turn === game.frames.length - 1 ? "the game is over" : "waits";
      const idle = out ? "is out" : time === null ? unasked : "plays nothing";
      const did = html("span", { class: "action" }, action === null ? idle : ["plays ", html("kbd", {}, action.trimEnd()), meanings.has(action) && ` ${meanings.get(action)}`]);
      const isLate = events.some((event) => event.kind === "timeout");
      update(play, [did, ...(time === null ? [] : thinkTime(game.figures[time], budget, isLate))]);
      update(incidents, events.filter((event) => event.kind !== "log").map(incident));
      update(log, events.map(({ kind, text }) => kind === "log" && text && html("div", {}, text.trimEnd())));
    },
  };
}
