// One game's replay: puts the board, the seats, the charts and the controls together.

import { addressOf, keepAddress } from "./address.js";
import { boardView } from "./board.js";
import { chartsView } from "./charts.js";
import { html } from "./dom.js";
import { count, decimal } from "./format.js";
import { heatMap } from "./heat.js";
import { positionAt } from "./position.js";
import { seatCard } from "./seats.js";
import { Transport } from "./transport.js";

/** @import { Game } from "./data.js" */

/** The heading names no more seats and scores than this. */
const MOST_LISTED = 8;

/** @param {Game} game */
export function gameTitle({ seats }) {
  const bots = seats.map((seat) => seat.bot);
  return bots.length > MOST_LISTED ? `${bots[0]} and ${count(bots.length - 1, "other")}` : bots.join(" vs ");
}

/** @param {Game} game */
function resultOf({ seats, won, score_name }) {
  const outcome = won === null ? "" : won ? "won, " : "lost, ";
  if (seats.length === 1) return `${outcome}${score_name}: ${decimal(seats[0].score)}`;
  const leaders = seats.filter((seat) => seat.rank === 1);
  const scores = seats.map((seat) => decimal(seat.score) + (seat.out ? " (out)" : "")).join(" : ");
  const result = leaders.length === 1 ? `${leaders[0].bot} wins` : "drawn";
  return seats.length > MOST_LISTED ? result : `${result}, ${scores}`;
}

/**
 * @param {Game} game
 * @param {"h1" | "h3"} level
 */
function viewerHeading(game, level) {
  const facts = [game.id, `match ${game.match}`, `game ${game.index}`, count(game.frames.length - 1, "turn")];
  const lead = html("b", {}, "Played again, this game differs from its record: ");
  return [
    html(
      "header",
      { class: "masthead" },
      html(level, {}, gameTitle(game)),
      html("span", { class: "faint" }, facts.join(" · ")),
      html("span", { class: "result" }, resultOf(game)),
    ),
    game.mismatch !== null && html("p", { class: "notice warning" }, lead, game.mismatch),
  ];
}

/**
 * Whether the focused element has its own use for a key.
 * @param {KeyboardEvent} event
 */
function isTaken({ target, key, ctrlKey, altKey, metaKey }) {
  const opens = target instanceof HTMLButtonElement || target instanceof HTMLSelectElement;
  // Some keyboards need AltGr or Option for a bracket.
  const shortcut = metaKey || ((ctrlKey || altKey) && !"[]".includes(key));
  return shortcut || (opens && key === " ");
}

/**
 * @param {Game} game
 * @param {number} [replay] Its number in a report.
 */
export function viewer(game, replay) {
  const link = html("a", { class: "turn-link" }, "Link to this turn");
  const transport = new Transport(game, link, show);
  const heat = heatMap(game, () => show(transport.turn));
  const board = boardView(game, heat);
  const seats = game.seats.map((_, seat) => seatCard(game, seat));
  const charts = chartsView(game, (turn) => transport.seek(turn));
  const side = html("div", { class: "side" }, seats.map((seat) => seat.element), charts);
  const heading = viewerHeading(game, replay === undefined ? "h1" : "h3");
  const element = html("article", { class: "viewer", tabindex: -1 }, heading, board.element, side, transport.element);

  /** @param {number} turn */
  function show(turn) {
    const events = game.events.filter((event) => event.turn === turn);
    const position = positionAt(game, turn);
    heat.show(position.grid, events);
    board.show(position);
    for (const seat of seats) seat.show(turn, events);
    for (const cursor of element.querySelectorAll("i.cursor")) {
      /** @type {HTMLElement} */ (cursor).style.setProperty("--at", String(turn / (game.frames.length - 1 || 1)));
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
      if (!action || isTaken(event)) return;
      event.preventDefault();
      action();
    },
  };
}
