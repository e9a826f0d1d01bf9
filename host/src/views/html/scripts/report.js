// A report: a section for each match, and one replay open at a time.

import { addressOf, followAddress, readAddress } from "./address.js";
import { html } from "./dom.js";
import { count } from "./format.js";
import { histograms } from "./histogram.js";
import { pairTable, standingsTable } from "./standings.js";
import { viewer } from "./viewer.js";

/** @import { Film, Report, Section } from "./data.js" */
/** @import { Place } from "./address.js" */
/** @typedef {{ film: Film, link: HTMLElement, stage: HTMLElement }} Exhibit */

/** @type {(title: string, remark: string) => HTMLElement} */
function subheading(title, remark) {
  return html("h3", { class: "subheading" }, title, html("span", { class: "faint" }, remark));
}

/**
 * @param {Section} section
 * @param {string} limit
 * @param {Exhibit[]} exhibits Gains the games that have a film.
 */
function notableGames({ standings, showings }, limit, exhibits) {
  const stage = html("div", { class: "stage" });
  const games = standings.notable.map(({ reason, index, summary }, place) => {
    const { film, problem } = showings[place];
    const parts = [html("b", {}, `game ${index}`), html("span", { class: `reason ${reason}` }, reason), html("div", {}, summary)];
    if (!film) return html("div", { class: "card left-out" }, parts, html("div", {}, problem ?? "left out"));
    const link = html("a", { class: "card", href: addressOf({ replay: exhibits.length }) }, parts);
    exhibits.push({ film, link, stage });
    return link;
  });
  const dropped = showings.filter(({ film, problem }) => !film && !problem).length;
  const apology = `${count(dropped, "replay")} left out: a report holds ${limit} of them. To see one, run `;
  const command = html("code", {}, `turncoat replay FILE --match ${standings.match} --index N`);
  return [
    subheading("Worth a look", "the games that stand out most"),
    html("nav", { class: "notable" }, games),
    dropped > 0 && html("p", { class: "notice" }, apology, command),
    stage,
  ];
}

/**
 * @param {Section} section
 * @param {string} limit
 * @param {Exhibit[]} exhibits
 */
function matchSection(section, limit, exhibits) {
  const { measure, verdict, standings } = section;
  const { game, match, name, solo, games, samples, boards, scope, warnings, reloaded } = standings;
  const facts = [
    name !== null && game,
    `match ${match}`,
    `${count(games, "game")} on ${count(boards, solo ? "layout" : "map")}`,
    samples < 2 && "too few for intervals",
    scope,
    reloaded > 0 && `${count(reloaded, "game")} with a reload left out`,
  ];
  const pairing = solo
    ? `the row's ${measure} less the column's on the same layout; +better =equal −worse`
    : "the row's points against the column; +wins =draws −losses";
  return html(
    "section",
    { class: "match" },
    html("header", { class: "masthead" }, html("h2", {}, name ?? game), html("span", { class: "faint" }, facts.filter(Boolean).join(" · "))),
    verdict !== null && html("p", { class: "notice verdict" }, verdict),
    warnings.map(({ text }) => html("p", { class: "notice warning" }, text)),
    games > 0 && standingsTable(section),
    solo && games > 0 && [subheading("Distribution", `games by ${measure}`), histograms(section)],
    standings.pairs.length > 0 && [subheading("Head to head", pairing), pairTable(section)],
    standings.notable.length > 0 && notableGames(section, limit, exhibits),
  );
}

/**
 * @param {Report} report
 * @param {HTMLElement} parent
 */
export function showReport({ sections, limit }, parent) {
  /** @type {Exhibit[]} */
  const exhibits = [];
  parent.append(html("h1", { class: "brand" }, "Turncoat report"));
  for (const section of sections) parent.append(matchSection(section, limit, exhibits));
  /** @type {ReturnType<typeof viewer> | undefined} */
  let open;

  /** @param {Place} place */
  function openReplay({ replay = 0, turn = 0 }) {
    if (!exhibits[replay]) return;
    open?.transport.pause();
    open?.element.remove();
    open = viewer(exhibits[replay].film, replay);
    // Only with the focus inside, so that elsewhere the same keys scroll the report.
    open.element.addEventListener("keydown", open.press);
    open.transport.seek(turn);
    exhibits.forEach(({ link }, number) => link.setAttribute("aria-current", String(number === replay)));
    exhibits[replay].stage.append(open.element);
  }

  /** @param {Place} place */
  function visit(place) {
    openReplay(place);
    if (place.replay === undefined) return;
    open?.element.focus({ preventScroll: true });
    open?.element.scrollIntoView({ block: "nearest" });
  }

  const start = readAddress();
  visit(exhibits[start.replay ?? 0] ? start : {});
  followAddress(visit);
}
