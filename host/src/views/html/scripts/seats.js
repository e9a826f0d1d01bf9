// A card for each seat: who sits there, and what they did and said in this position.

import { fill, html } from "./dom.js";
import { seatKey, seatStyle } from "./seat_style.js";
import { decimal, duration, significant } from "./format.js";

/** @import { Game, GameEvent } from "./data.js" */

/**
 * @param {number | null} micros
 * @param {number | null} budgetMs
 */
function thinkTime(micros, budgetMs) {
  if (micros === null) return [];
  if (!budgetMs) return [html("span", { class: "time" }, duration(micros))];
  const used = micros / (budgetMs * 1e3);
  return [
    html("span", { class: used > 1 ? "meter over" : "meter", "--used": Math.min(used, 1) }),
    html("span", { class: "time" }, `${duration(micros)} of ${duration(budgetMs * 1e3)}`),
  ];
}

/** @param {GameEvent} event */
function logEntry({ kind, text }) {
  if (kind === "log") return text && html("div", {}, text);
  return html("div", { class: kind === "reload" ? "reload" : "fault" }, html("b", {}, kind), " ", text);
}

/**
 * @param {Game} game
 * @param {number} seat
 */
export function seatCard(game, seat) {
  const own = game.events.filter((event) => event.seat === seat);
  const reloads = own.filter((event) => event.kind === "reload");
  const [heading, play] = [html("header"), html("div", { class: "play" })];
  const log = html("div", { class: "log", tabindex: 0 });
  const speaks = own.some((event) => event.text || event.kind !== "log");

  return {
    element: html("section", { class: "seat card", ...seatStyle(seat) }, heading, play, speaks && log),
    /**
     * @param {number} turn
     * @param {GameEvent[]} events Those of the turn.
     */
    show(turn, events) {
      const { charts, plays } = game.frames[turn];
      const current = (/** @type {"bot" | "build"} */ field) =>
        reloads.findLast((event) => event.turn <= turn && event[field])?.[field] ?? game.seats[seat][field];
      const charted = charts.map(([chart, values]) => [game.charts[chart], decimal(values[seat])]);
      const given = Object.entries(game.seats[seat].metrics).flatMap(([title, series]) => {
        const value = series[turn] ?? null;
        return value === null ? [] : [[title, significant(value)]];
      });
      const figures = [...charted, ...given].map(([title, value]) => html("span", { class: "measure" }, `${title} `, html("b", {}, value)));
      const name = html("h3", {}, html("span", { class: "faint" }, `${seat} `), current("bot"));
      fill(heading, [seatKey(seat), name, html("code", {}, current("build")), ...figures]);

      const [action, micros, out] = plays[seat];
      const unasked = turn === game.frames.length - 1 ? "has finished" : "waits";
      const idle = out ? "is out" : micros === null ? unasked : "plays nothing";
      const did = html("span", { class: "action" }, action === null ? idle : ["plays ", html("kbd", {}, action)]);
      fill(play, [did, ...thinkTime(micros, game.budget_ms)]);
      fill(log, events.filter((event) => event.seat === seat).map(logEntry));
    },
  };
}
