// How often each bot had each score in a solo game, on axes that all the bots share.

import { html } from "./dom.js";
import { count, decimal, extent } from "./format.js";

/** @import { Section } from "./data.js" */

const MOST_BARS = 40;
const MOST_TICKS = 10;

/** @param {Section} section */
export function histograms({ score_name, standings: { bots } }) {
  const scores = bots.flatMap((row) => Object.keys(row.distribution ?? {}).map(Number));
  if (scores.length === 0) return null;
  const [least, most] = extent(scores);
  const whole = scores.every(Number.isInteger);
  const step = whole ? Math.ceil((most - least + 1) / MOST_BARS) : (most - least) / (MOST_BARS - 1) || 1;
  const barOf = (/** @type {number} */ score) => Math.floor((score - least) / step);
  const tallies = bots.map(({ distribution = {} }) => {
    const tally = Array.from({ length: barOf(most) + 1 }, () => 0);
    for (const [score, games] of Object.entries(distribution)) tally[barOf(Number(score))] += games;
    return tally;
  });
  const [, tallest] = extent(tallies.flat());

  /** @type {(games: number, place: number, all: number[]) => HTMLElement} */
  const bar = (games, place, all) => {
    const start = least + place * step;
    const [from, to] = [start, start + step - Number(whole)].map((score) => decimal(score, 4));
    const title = `${from === to ? from : `${from}–${to}`} ${score_name}: ${count(games, "game")}`;
    const tick = place % Math.ceil(all.length / MOST_TICKS) === 0 && html("span", {}, from);
    return html("div", { title, "--height": games / tallest }, games > 0 && html("i"), tick);
  };
  const figures = tallies.map((tally, bot) => {
    const peak = html("span", { class: "faint" }, `tallest bar: ${count(extent(tally)[1], "game")}`);
    const caption = html("figcaption", {}, html("b", {}, bots[bot].label), peak);
    return html("figure", { class: "histogram card" }, caption, html("div", { class: "columns" }, tally.map(bar)));
  });
  return html("div", { class: "histograms" }, figures);
}
