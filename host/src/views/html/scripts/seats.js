// A card for each seat: who sits there, and what they did and said in this position.

import { fill, html } from "./dom.js";
import { emblem, livery } from "./emblem.js";
import { decimal, duration } from "./format.js";

/** @import { Film, GameEvent } from "./data.js" */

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
 * @param {Film} film
 * @param {number} seat
 */
export function seatCard(film, seat) {
  const own = film.events.filter((event) => event.seat === seat);
  const reloads = own.filter((event) => event.kind === "reload");
  const [heading, play] = [html("header"), html("div", { class: "play" })];
  const log = html("div", { class: "log", tabindex: 0 });
  const speaks = own.some((event) => event.text || event.kind !== "log");

  return {
    element: html("section", { class: "seat card", ...livery(seat) }, heading, play, speaks && log),
    /**
     * @param {number} turn
     * @param {GameEvent[]} events Those of the turn.
     */
    show(turn, events) {
      const { scores, trends, plays } = film.frames[turn];
      const current = (/** @type {"bot" | "build"} */ field) =>
        reloads.findLast((event) => event.turn <= turn && event[field])?.[field] ?? film.seats[seat][field];
      const measures = [scores, trends].map((values, which) =>
        html("span", { class: "measure" }, `${film.measures[which]} `, html("b", {}, decimal(values[seat]))),
      );
      const name = html("h3", {}, html("span", { class: "faint" }, `${seat} `), current("bot"));
      fill(heading, [emblem(seat), name, html("code", {}, current("build")), ...measures]);

      const [action, micros, out] = plays[seat];
      const idle = out ? "is out" : turn === film.frames.length - 1 ? "has finished" : "plays nothing";
      const did = html("span", { class: "action" }, action === null ? idle : ["plays ", html("kbd", {}, action)]);
      fill(play, [did, ...thinkTime(micros, film.budget_ms)]);
      fill(log, events.filter((event) => event.seat === seat).map(logEntry));
    },
  };
}
