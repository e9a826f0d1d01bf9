// A match's section, which begins with its answer, and a tuning run's.

import { courseChart } from "./course.js";
import { html, link } from "./dom.js";
import { crossedCard, histogramCard, tableCard } from "./tables.js";

/** @import { Answer, NotableGame, Problem, Section, Table, TuningSection } from "./data.js" */

const UNFOLDED_LINES = 3;

/** @type {(level: "h1" | "h2", title: string, facts: string) => HTMLElement} */
export function masthead(level, title, facts) {
  return html("header", { class: "masthead" }, html(level, {}, title), html("span", { class: "faint" }, facts));
}

/** @type {(title: string, remark?: string) => HTMLElement} */
export function subheading(title, remark) {
  return html("h3", { class: "subheading" }, title, html("span", { class: "faint" }, remark));
}

/** @param {Table | null | undefined} table */
export function distribution(table) {
  return table ? [subheading("Distribution", "games in each range of scores; the ranges differ in width"), histogramCard(table)] : [];
}

/** @param {string} text */
function warning(text) {
  return html("p", { class: "notice warning" }, text);
}

/** @param {Answer} answer */
function answerCard({ headline, detail, sure, games }) {
  const parts = [html("p", { class: "headline" }, headline), detail && html("p", { class: "detail" }, detail)];
  return html("div", { class: sure ? "answer sure card" : "answer card" }, parts, html("p", { class: "links" }, games.map(link)));
}

/**
 * @param {Problem[]} problems
 * @param {boolean} whole Whether a reason of many lines is shown in full, or folded under its first few.
 */
export function problemsCard(problems, whole) {
  const item = (/** @type {Problem} */ { bot, what, reason, game }) => {
    const lines = reason.split("\n");
    const opening = lines.slice(0, UNFOLDED_LINES).map((line) => line.trim());
    const folded = !whole && lines.length > UNFOLDED_LINES;
    const text = folded ? html("details", {}, html("summary", {}, opening.join("; ")), html("pre", {}, reason)) : html("pre", {}, reason);
    return html("li", {}, html("b", {}, bot), html("span", { class: "fault" }, what), game && link(game), text);
  };
  return html("ul", { class: "problems card" }, problems.map(item));
}

/** @param {NotableGame} game */
function notableCard({ title, reason, scores, href, absent }) {
  const parts = [html("b", {}, title), html("span", { class: `reason ${reason}` }, reason), html("div", {}, scores)];
  if (href) return html("a", { class: "card", href }, parts);
  return html("div", { class: "card left-out" }, parts, html("div", {}, absent?.[0]), html("code", {}, absent?.[1]));
}

/** @param {Section} section */
export function matchSection({ title, facts, answer, test, warnings, problems, bots, tie_break, metrics, pairs, breakdown, histogram, notable, uncounted }) {
  const faults = problems.length > 0 ? problemsCard(problems, false) : answer && html("p", { class: "faint" }, "No bot faulted.");
  return html(
    "section",
    { class: "match" },
    masthead("h2", title, facts),
    html("div", { class: "summary" }, answer && answerCard(answer), test && courseChart(test)),
    faults,
    warnings.map(warning),
    bots.rows.length > 0 && tableCard(bots, { style: "standings", pinned: 1, barsAfter: 2 }),
    tie_break && html("p", { class: "faint tie-break" }, tie_break),
    notable.length > 0 && [subheading("Worth a look", "the games that stand out most"), html("nav", { class: "notable" }, notable.map(notableCard))],
    html("div", { class: "slot" }),
    pairs && [subheading("Head to head", pairs.remark), crossedCard(pairs)],
    distribution(histogram),
    breakdown && [subheading(`By ${breakdown.by}`, "each bot over all its games there"), tableCard(breakdown.table, { style: "breakdown" })],
    metrics && [subheading("Metrics"), tableCard(metrics, { style: "metrics" })],
    uncounted.length > 0 && [subheading("Not counted", "a build changed in these games"), html("p", { class: "links" }, uncounted.map(link))],
  );
}

/** @param {TuningSection} section */
export function tuningSection({ title, facts, answer, warnings, table, courses }) {
  const charts = html("div", { class: "courses" }, courses.map(courseChart));
  const verdict = answer && html("div", { class: "summary" }, answerCard(answer));
  return html("section", { class: "match" }, masthead("h2", title, facts), verdict, warnings.map(warning), tableCard(table, { style: "tuned" }), charts);
}
