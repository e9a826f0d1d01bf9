// A match's tables: the bots with their error bars, and each bot against each other.

import { html } from "./dom.js";
import { duration, extent, interval, percent, significant } from "./format.js";

/** @import { Estimate, Pair, Results, Row, Section } from "./data.js" */
/** @import { Child } from "./dom.js" */
/** @typedef {[title: string, style: string, cell: (row: Row) => Child]} Column */

/** @param {Results} results */
function resultsText({ wins, draws, losses }) {
  return `+${wins} =${draws} −${losses}`;
}

/** @param {Row} row */
function faultsText({ faults, out }) {
  const kinds = Object.entries(faults).flatMap(([kind, times]) => (times > 0 ? [`${times} ${kind}`] : []));
  if (out > 0) kinds.push(`out in ${out}`);
  return kinds.length > 0 ? html("span", { class: "fault" }, kinds.join(", ")) : "none";
}

/**
 * Returns what draws one of `estimates`, on a scale that they all share.
 * @param {(Estimate | undefined)[]} estimates
 * @returns {(estimate: Estimate | undefined) => Child}
 */
function errorBars(estimates) {
  const ends = (/** @type {Estimate} */ { value, low, high }) => [low ?? value, high ?? value];
  const [least, most] = extent(estimates.flatMap((estimate) => (estimate ? ends(estimate) : [])));
  const place = (/** @type {number} */ value) => (most > least ? (value - least) / (most - least) : 0.5);
  return (estimate) => {
    if (!estimate) return null;
    const [from, to] = ends(estimate).map(place);
    const whisker = estimate.margin !== null && html("i", { "--from": from, "--to": to });
    return html("div", { class: "error-bar" }, whisker, html("b", { "--at": place(estimate.value) }));
  };
}

/**
 * @param {string} style
 * @param {Child[]} head
 * @param {Child[][]} rows
 */
function tableCard(style, head, rows) {
  const body = html("tbody", {}, rows.map((cells) => html("tr", {}, cells)));
  return html("div", { class: "card scrolls" }, html("table", { class: style }, html("thead", {}, html("tr", {}, head)), body));
}

/** @param {Section} section */
export function standingsTable({ score_name, standings: { solo, higher_is_better, bots } }) {
  const estimate = (/** @type {Row} */ row) => (solo ? row.mean : row.elo);
  const bar = errorBars(bots.map(estimate));
  const rate = (/** @type {Row} */ { wins, draws, losses }) => percent((wins + draws / 2) / (wins + draws + losses));
  /** @type {Column[]} */
  const rivalry = [
    ["results", "figure", resultsText],
    ["share", "figure", (row) => percent(row.share)],
  ];
  /** @type {Column[]} */
  const origin = [
    ["entered, UTC", "figure", ({ date }) => date?.slice(0, 16).replace("T", " ") ?? "–"],
    ["revision", "", ({ revision, dirty }) => (revision ? html("code", {}, revision.slice(0, 8) + (dirty ? "-dirty" : "")) : "–")],
  ];
  const names = [...new Set(bots.flatMap((row) => Object.keys(row.metrics ?? {})))];
  /** @type {Column[]} */
  const means = names.map((name) => [`mean ${name}`, "figure", ({ metrics }) => (metrics && Object.hasOwn(metrics, name) ? significant(metrics[name]) : "–")]);
  /** @type {Column[]} */
  const columns = [
    ["bot", "name", (row) => html("div", {}, html("b", {}, row.label), " ", html("code", {}, row.builds.join(" ")))],
    [solo ? `mean ${score_name}` : "Elo", "figure", (row) => interval(estimate(row), solo ? 2 : 0)],
    [solo ? `95% interval, ${higher_is_better ? "higher" : "lower"} is better` : "95% interval", "bars", (row) => bar(estimate(row))],
    ...(bots.some((row) => row.date) ? origin : []),
    ["games", "figure", (row) => String(row.games)],
    [solo ? "won" : "points", "figure", rate],
    ...(solo ? [] : rivalry),
    ["median time", "figure", (row) => duration(row.median_think_us)],
    ["worst time", "figure", (row) => duration(row.worst_think_us)],
    ["faults", "", faultsText],
    ...means,
  ];
  const head = columns.map(([title, style]) => html("th", { class: style, scope: "col" }, title));
  const cells = (/** @type {Row} */ row) => columns.map(([, style, cell]) => html("td", { class: style }, cell(row)));
  return tableCard("standings", head, bots.map(cells));
}

/** @param {Section} section */
export function breakdownTable({ score_name, standings: { solo, breakdown } }) {
  if (!breakdown) return null;
  const bar = errorBars(breakdown.rows.map(({ score, mean }) => score ?? mean));
  const titles = ["bot", breakdown.by, solo ? `mean ${score_name}` : "points, %", "95% interval", "games", "results"];
  const styles = ["name", "", "figure", "bars", "figure", "figure"];
  const rows = breakdown.rows.map((row) => {
    const figure = solo ? interval(row.mean, 2) : interval(row.score, 1, 100);
    const cells = [html("b", {}, row.bot), row.part, figure, bar(row.score ?? row.mean), String(row.games), resultsText(row)];
    return cells.map((cell, column) => html("td", { class: styles[column] }, cell));
  });
  return tableCard("standings breakdown", titles.map((title, column) => html("th", { class: styles[column], scope: "col" }, title)), rows);
}

/** @type {(estimate: Estimate, whole: number) => Estimate} */
function subtracted({ value, margin, low, high }, whole) {
  return { value: whole - value, margin, low: high === null ? null : whole - high, high: low === null ? null : whole - low };
}

/**
 * A pair as its second bot sees it.
 * @param {Pair} pair
 * @returns {Pair}
 */
function reversed({ bot, opponent, wins, draws, losses, score, difference }) {
  return {
    bot: opponent,
    opponent: bot,
    wins: losses,
    draws,
    losses: wins,
    score: score && subtracted(score, 1),
    difference: difference && subtracted(difference, 0),
  };
}

/** @param {Pair | undefined} pair */
function pairCell(pair) {
  if (!pair) return html("td", { class: "faint" }, "–");
  const lead = (pair.wins - pair.losses) / (pair.wins + pair.draws + pair.losses || 1);
  const figure = pair.score ? `${interval(pair.score, 1, 100)}%` : interval(pair.difference, 2);
  const attributes = { class: lead > 0 ? "ahead" : "behind", "--lead": Math.abs(lead) };
  return html("td", attributes, html("b", {}, figure), html("small", {}, resultsText(pair)));
}

/** @param {Section} section */
export function pairTable({ standings: { bots, pairs } }) {
  const both = pairs.flatMap((pair) => [pair, reversed(pair)]);
  const labels = bots.map((row) => row.label);
  const rows = labels.map((label) => {
    const own = both.filter((pair) => pair.bot === label);
    const cells = labels.map((opponent) => pairCell(own.find((pair) => pair.opponent === opponent)));
    return [html("th", { scope: "row" }, label), ...cells];
  });
  return tableCard("pairs", [html("td"), ...labels.map((label) => html("th", { scope: "col" }, label))], rows);
}
