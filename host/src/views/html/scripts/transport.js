// Moving through a game: the buttons, the slider, the keys and the clock.

import { html, svg } from "./dom.js";
import { marksOf, timelineLanes } from "./timeline.js";

/** @import { Game } from "./data.js" */

const SPEEDS = [0.25, 0.5, 1, 2, 4, 16];
const LONGEST_FRAME_MS = 1000;

const ICONS = {
  Start: "M3 3h2v10H3zM13 3v10L6 8z",
  Back: "M10 3l1.4 1.4L7.8 8l3.6 3.6L10 13L5 8z",
  Play: "M4.5 2.5v11L13.5 8z",
  Pause: "M4 3h3v10H4zM9 3h3v10H9z",
  Forward: "M6 3L4.6 4.4L8.2 8l-3.6 3.6L6 13l5-5z",
  End: "M11 3h2v10h-2zM3 3v10l7-5z",
};

const KEY_HINTS = [["Space", "play"], ["← →", "step"], ["[ ]", "marks"], ["− +", "speed"], ["H", "values"]];

/** @type {(button: HTMLElement, name: keyof typeof ICONS) => void} */
function setIcon(button, name) {
  if (button.title === name) return;
  button.title = name;
  button.replaceChildren(svg("svg", { viewBox: "0 0 16 16", "aria-hidden": "true" }, svg("path", { d: ICONS[name] })));
}

/** @type {(name: keyof typeof ICONS, press: () => void) => HTMLElement} */
function iconButton(name, press) {
  const button = html("button", { class: name.toLowerCase() });
  setIcon(button, name);
  button.addEventListener("click", press);
  return button;
}

export class Transport {
  turn = 0;
  /** The request for the next frame while playing, and otherwise 0. */
  #timer = 0;
  #game;
  #last;
  #show;
  #marks;
  #slider;
  #counter = html("output", { "aria-live": "off" });
  #play = iconButton("Play", () => this.toggle());
  #speed = html("select", { "aria-label": "Speed" }, SPEEDS.map((speed) => html("option", { value: speed }, `${speed}×`)));

  /**
   * @param {Game} game
   * @param {HTMLElement} share
   * @param {(turn: number) => void} show
   */
  constructor(game, share, show) {
    this.#game = game;
    this.#last = game.frames.length - 1;
    this.#show = show;
    this.#marks = marksOf(game);
    this.#speed.value = "1";
    this.#slider = html("input", { type: "range", min: 0, max: this.#last, value: 0, "aria-label": "Turn" });
    this.#slider.addEventListener("input", () => this.seek(this.#slider.valueAsNumber));
    const buttons = [
      iconButton("Start", () => this.seek(0)),
      iconButton("Back", () => this.seek(this.turn - 1)),
      this.#play,
      iconButton("Forward", () => this.seek(this.turn + 1)),
      iconButton("End", () => this.seek(this.#last)),
    ];
    const hints = KEY_HINTS.map(([keys, effect]) => html("span", {}, html("kbd", {}, keys), ` ${effect}`));
    const lanes = timelineLanes(this.#marks, this.#last, (turn) => this.seek(turn));
    this.element = html(
      "div",
      { class: "transport card" },
      html("div", { class: "controls" }, buttons, this.#speed, this.#counter, share, html("div", { class: "hints" }, hints)),
      html("div", { class: "timeline" }, html("span", { class: "lane-name" }, "turn"), this.#slider, lanes),
    );
  }

  /**
   * Stops at `turn`, or at the nearest one that there is.
   * @param {number} turn
   */
  seek(turn) {
    this.pause();
    this.#moveTo(turn);
  }

  pause() {
    cancelAnimationFrame(this.#timer);
    this.#timer = 0;
    setIcon(this.#play, "Play");
  }

  toggle() {
    if (this.#timer) this.pause();
    else this.#playFrom(this.turn === this.#last ? 0 : this.turn);
  }

  /**
   * What a key does, if anything.
   * @param {KeyboardEvent} event
   * @returns {(() => void) | undefined}
   */
  binding({ key, shiftKey }) {
    const stride = shiftKey ? 10 : 1;
    return {
      " ": () => this.toggle(),
      ArrowLeft: () => this.seek(this.turn - stride),
      ArrowRight: () => this.seek(this.turn + stride),
      Home: () => this.seek(0),
      End: () => this.seek(this.#last),
      "[": () => this.seek(this.#marks.findLast((mark) => mark.turn < this.turn)?.turn ?? 0),
      "]": () => this.seek(this.#marks.find((mark) => mark.turn > this.turn)?.turn ?? this.#last),
      "-": () => this.#shiftSpeed(-1),
      "+": () => this.#shiftSpeed(1),
      "=": () => this.#shiftSpeed(1),
    }[key];
  }

  /** @param {number} by */
  #shiftSpeed(by) {
    this.#speed.selectedIndex = Math.min(Math.max(this.#speed.selectedIndex + by, 0), SPEEDS.length - 1);
  }

  /**
   * Goes by the clock, so a slow machine skips turns and keeps the pace.
   * @param {number} turn
   */
  #playFrom(turn) {
    let [reached, then] = [turn, performance.now()];
    const frame = () => {
      const now = performance.now();
      // A page that was hidden has had no frames, and goes on where it was.
      reached += (Math.min(now - then, LONGEST_FRAME_MS) * Number(this.#speed.value)) / Math.max(this.#game.pace_ms, 1);
      then = now;
      if (reached >= this.#last) return this.seek(this.#last);
      this.#timer = requestAnimationFrame(frame);
      if (Math.floor(reached) !== this.turn) this.#moveTo(Math.floor(reached));
    };
    this.#timer = requestAnimationFrame(frame);
    setIcon(this.#play, "Pause");
    this.#moveTo(turn);
  }

  /** @param {number} turn */
  #moveTo(turn) {
    this.turn = Math.min(Math.max(turn, 0), this.#last);
    this.#slider.valueAsNumber = this.turn;
    this.#counter.textContent = `turn ${this.turn} of ${this.#last}`;
    this.#show(this.turn);
  }
}
