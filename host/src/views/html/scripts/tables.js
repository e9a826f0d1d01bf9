// Tables. Every cell's text comes from the host, which prints the same in a terminal.

import { html, link } from "./dom.js";
import { extent } from "./extent.js";

/** @import { Crossed, Interval, Table } from "./data.js" */
/** @import { Child } from "./dom.js" */

/** A long table shows this many rows at a time. */
const ROWS_AT_ONCE = 500;

/**
 * A card in which `table` scrolls sideways, with a sign for as long as there is more to its right.
 * @param {HTMLElement} table
 */
function scroller(table) {
  const pane = html("div", { class: "scrolls", tabindex: 0 }, table);
  const card = html("div", { class: "card table" }, html("span", { class: "more" }, "more columns →"), pane);
  const update = () => {
    card.classList.toggle("wide", pane.scrollWidth > pane.clientWidth + 1);
    card.classList.toggle("has-more", pane.scrollLeft + pane.clientWidth < pane.scrollWidth - 1);
  };
  pane.addEventListener("scroll", update);
  const observer = new ResizeObserver(() => requestAnimationFrame(update));
  for (const element of [pane, table]) observer.observe(element);
  return card;
}

/**
 * Returns what draws one of `intervals`, on a scale that they all share.
 * @param {(Interval | null)[]} intervals
 * @returns {(row: number) => Child}
 */
function errorBars(intervals) {
  const [least, most] = extent(intervals.flat().filter((value) => value !== null));
  const place = (/** @type {number} */ value) => (most > least ? (value - least) / (most - least) : 0.5);
  return (row) => {
    const [low, value, high] = intervals[row] ?? [null, null, null];
    const whisker = low !== null && high !== null && html("i", { "--from": place(low), "--to": place(high) });
    return value !== null && html("div", { class: "error-bar" }, whisker, html("b", { "--at": place(value) }));
  };
}

/**
 * @param {Table} table
 * @param {{ style: string, pinned?: number, barsAfter?: number, decorate?: (row: number, column: number) => Record<string, number> }} options
 *   `pinned` is the column that names each row. It stays in view, and has the row's link.
 */
export function tableCard({ header, rows, links, bars }, { style, pinned = 0, barsAfter = header.length - 1, decorate }) {
  const styles = header.map((title, column) => `${title.startsWith(">") ? "figure" : ""} ${column === pinned ? "name" : ""}`);
  const bar = bars && errorBars(bars);
  const head = header.map((title, column) => html("th", { class: styles[column], scope: "col" }, title.replace(/^>/, "")));
  if (bar) head.splice(barsAfter + 1, 0, html("th", { class: "bars", scope: "col" }, "95% interval"));
  const line = (/** @type {number} */ row) => {
    const cells = rows[row].map((text, column) =>
      column === pinned
        ? html("th", { class: styles[column], scope: "row" }, html("div", {}, link({ text, href: links?.[row] })))
        : html("td", { class: styles[column], ...decorate?.(row, column) }, text),
    );
    if (bar) cells.splice(barsAfter + 1, 0, html("td", { class: "bars" }, bar(row)));
    return html("tr", {}, cells);
  };
  const [body, more] = [html("tbody"), html("button", { class: "more-rows" }, "Show more")];
  const extend = () => {
    const end = Math.min(body.children.length + ROWS_AT_ONCE, rows.length);
    for (let row = body.children.length; row < end; row++) body.append(line(row));
    more.hidden = end === rows.length;
  };
  more.addEventListener("click", extend);
  extend();
  const card = scroller(html("table", { class: style }, html("thead", {}, html("tr", {}, head)), body));
  card.append(more);
  return card;
}

/**
 * Each bot's counts, with bars on a scale of its own.
 * @param {Table} table
 */
export function histogramCard(table) {
  const tallest = table.header.map((_, column) => extent(table.rows.map((row) => Number(row[column])))[1]);
  return tableCard(table, { style: "histogram", decorate: (row, column) => ({ "--share": Number(table.rows[row][column]) / tallest[column] }) });
}

/** @param {Crossed} crossed */
export function crossedCard({ labels, cells }) {
  const cell = (/** @type {Crossed["cells"][0][0]} */ pair) => {
    if (!pair) return html("td", { class: "faint" }, "-");
    const [figure, results, lead] = pair;
    return html("td", { class: lead > 0 ? "ahead" : "behind", "--lead": Math.abs(lead) }, html("b", {}, figure), html("small", {}, results));
  };
  const head = html("tr", {}, html("td", { class: "name" }), labels.map((label) => html("th", { scope: "col" }, html("div", {}, label))));
  const rows = labels.map((label, row) => html("tr", {}, html("th", { class: "name", scope: "row" }, html("div", {}, label)), cells[row].map(cell)));
  return scroller(html("table", { class: "pairs" }, html("thead", {}, head), html("tbody", {}, rows)));
}
