// One game's replay: puts the board, the seats, the charts and the controls together.

import { addressOf, keepAddress } from "./address.js";
import { boardView } from "./board.js";
import { chartsView } from "./charts.js";
import { html } from "./dom.js";
import { count, decimal } from "./format.js";
import { heatMap } from "./heat.js";
import { seatCard } from "./seats.js";
import { Transport } from "./transport.js";

/** @import { Film } from "./data.js" */

/** @param {Film} film */
export function filmTitle({ seats }) {
  return seats.map((seat) => seat.bot).join(" vs ");
}

/** @param {Film} film */
function resultOf({ seats, won, measures }) {
  if (won !== null) return `${won ? "won" : "lost"}, ${measures[0]}: ${decimal(seats[0].score)}`;
  const leaders = seats.filter((seat) => seat.rank === 1);
  const scores = seats.map((seat) => decimal(seat.score) + (seat.out ? " (out)" : "")).join(" : ");
  return `${leaders.length === 1 ? `${leaders[0].bot} wins` : "drawn"}, ${scores}`;
}

/**
 * @param {Film} film
 * @param {"h1" | "h3"} level
 */
function viewerHeading(film, level) {
  const facts = [film.game, `match ${film.match}`, `game ${film.index}`, count(film.frames.length - 1, "turn")];
  /** @type {(style: string, lead: string, text: string | null) => HTMLElement | false} */
  const notice = (style, lead, text) => text !== null && html("p", { class: `notice ${style}` }, html("b", {}, lead), " ", text);
  return [
    html(
      "header",
      { class: "masthead" },
      html(level, {}, filmTitle(film)),
      html("span", { class: "faint" }, facts.join(" · ")),
      html("span", { class: "result" }, resultOf(film)),
    ),
    notice("warning", "Played again, this game differs from its record:", film.mismatch),
    notice("warning", "The game broke off:", film.error),
    notice("", "The server answered:", film.answer),
  ];
}

/**
 * Whether the focused element has its own use for a key.
 * @param {KeyboardEvent} event
 */
function isSpokenFor({ target, key, ctrlKey, altKey, metaKey }) {
  const opens = target instanceof HTMLButtonElement || target instanceof HTMLSelectElement;
  // Some keyboards need AltGr or Option for a bracket.
  const shortcut = metaKey || ((ctrlKey || altKey) && !"[]".includes(key));
  return shortcut || (opens && key === " ");
}

/**
 * @param {Film} film
 * @param {number} [replay] Its number in a report.
 */
export function viewer(film, replay) {
  const link = html("a", { class: "turn-link" }, "Link to this turn");
  const transport = new Transport(film, link, show);
  const heat = heatMap(film, () => show(transport.turn));
  const board = boardView(film, heat);
  const seats = film.seats.map((_, seat) => seatCard(film, seat));
  const charts = chartsView(film, (turn) => transport.seek(turn));
  const side = html("div", { class: "side" }, seats.map((seat) => seat.element), charts);
  const heading = viewerHeading(film, replay === undefined ? "h1" : "h3");
  const element = html("article", { class: "viewer", tabindex: -1 }, heading, board.element, side, transport.element);

  /** @param {number} turn */
  function show(turn) {
    const events = film.events.filter((event) => event.turn === turn);
    heat.show(events);
    board.show(turn);
    for (const seat of seats) seat.show(turn, events);
    for (const cursor of element.querySelectorAll("i.cursor")) {
      /** @type {HTMLElement} */ (cursor).style.setProperty("--at", String(turn / (film.frames.length - 1 || 1)));
    }
    // The first drawing is not the reader's doing, and leaves the address as it was given.
    if (link.href) keepAddress({ replay, turn });
    link.href = addressOf({ replay, turn });
  }

  // A click would leave the focus on a button, which would then take Space for itself.
  element.addEventListener("click", ({ detail, target }) => {
    const clicked = detail > 0 && target instanceof Element && !target.closest("select, label, input, .log");
    if (clicked) element.focus({ preventScroll: true });
  });

  return {
    element,
    transport,
    /** @param {KeyboardEvent} event */
    press(event) {
      const action = event.key.toLowerCase() === "h" ? heat.cycle : transport.binding(event);
      if (!action || isSpokenFor(event)) return;
      event.preventDefault();
      action();
    },
  };
}
