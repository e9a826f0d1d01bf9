// A report: a section for each match, and one replay open at a time.

import { addressOf, followAddress, readAddress } from "./address.js";
import { html } from "./dom.js";
import { count } from "./format.js";
import { histograms } from "./histogram.js";
import { breakdownTable, pairTable, standingsTable } from "./standings.js";
import { tuningSection } from "./tuning.js";
import { viewer } from "./viewer.js";

/** @import { Game, Report, Section } from "./data.js" */
/** @import { Address } from "./address.js" */
/** @typedef {{ game: Game, link: HTMLElement, slot: HTMLElement }} Entry */

/** @type {(title: string, remark: string) => HTMLElement} */
function subheading(title, remark) {
  return html("h3", { class: "subheading" }, title, html("span", { class: "faint" }, remark));
}

/**
 * @param {Section} section
 * @param {string} limit
 * @param {Entry[]} entries Gains the games that have a replay.
 */
function notableGames({ standings, replays }, limit, entries) {
  const slot = html("div", { class: "slot" });
  const games = standings.notable.map(({ reason, index, summary, every_seat }, place) => {
    const { game, error } = replays[place];
    const parts = [html("b", {}, `game ${index}`), html("span", { class: `reason ${reason}` }, every_seat ? `${reason} from every seat` : reason), html("div", {}, summary)];
    if (!game) return html("div", { class: "card left-out" }, parts, html("div", {}, error ?? "left out"));
    const link = html("a", { class: "card", href: addressOf({ replay: entries.length }) }, parts);
    entries.push({ game, link, slot });
    return link;
  });
  const dropped = replays.filter(({ game, error }) => !game && !error).length;
  const explanation = `${count(dropped, "replay")} left out: a report holds ${limit} of them. To see one, run `;
  const command = html("code", {}, standings.ladder || standings.merged ? "turncoat report FILE" : `turncoat replay FILE --match ${standings.match} --index N`);
  return [
    subheading("Worth a look", "the games that stand out most"),
    html("nav", { class: "notable" }, games),
    dropped > 0 && html("p", { class: "notice" }, explanation, command),
    slot,
  ];
}

/**
 * @param {Section} section
 * @param {string} limit
 * @param {Entry[]} entries
 */
function matchSection(section, limit, entries) {
  const { score_name, verdict, standings } = section;
  const { game, match, name, solo, games, samples, boards, scope, warnings, reloaded } = standings;
  const facts = [
    name !== null && game,
    standings.merged ? `matches ${standings.merged.join(" + ")}` : `${standings.ladder ? "ladder" : "match"} ${match}`,
    `${count(games, "game")} on ${count(boards, solo ? "layout" : "map")}`,
    samples < 2 && "too few for intervals",
    scope,
    reloaded > 0 && `${count(reloaded, "game")} with a reload left out`,
  ];
  const pairing = solo
    ? `the row's ${score_name} less the column's on the same layout; +better =equal −worse`
    : "the row's points against the column; +wins =draws −losses";
  return html(
    "section",
    { class: "match" },
    html("header", { class: "masthead" }, html("h2", {}, name ?? game), html("span", { class: "faint" }, facts.filter(Boolean).join(" · "))),
    verdict !== null && html("p", { class: "notice verdict" }, verdict),
    warnings.map(({ text }) => html("p", { class: "notice warning" }, text)),
    games > 0 && standingsTable(section),
    solo && games > 0 && [subheading("Distribution", `games by ${score_name}`), histograms(section)],
    standings.pairs.length > 0 && [subheading("Head to head", pairing), pairTable(section)],
    standings.breakdown !== undefined && [subheading(`By ${standings.breakdown.by}`, "each bot over all its games there"), breakdownTable(section)],
    standings.notable.length > 0 && notableGames(section, limit, entries),
  );
}

/**
 * @param {Report} report
 * @param {HTMLElement} parent
 */
export function showReport({ tunings, sections, limit }, parent) {
  /** @type {Entry[]} */
  const entries = [];
  parent.append(html("h1", { class: "brand" }, "Turncoat report"));
  for (const tuning of tunings) parent.append(tuningSection(tuning));
  for (const section of sections) parent.append(matchSection(section, limit, entries));
  /** @type {ReturnType<typeof viewer> | undefined} */
  let open;

  /** @param {Address} place */
  function openReplay({ replay = 0, turn = 0 }) {
    if (!entries[replay]) return;
    open?.transport.pause();
    open?.element.remove();
    open = viewer(entries[replay].game, replay);
    // Only with the focus inside, so that elsewhere the same keys scroll the report.
    open.element.addEventListener("keydown", open.press);
    open.transport.seek(turn);
    entries.forEach(({ link }, number) => link.setAttribute("aria-current", String(number === replay)));
    entries[replay].slot.append(open.element);
  }

  /** @param {Address} place */
  function visit(place) {
    openReplay(place);
    if (place.replay === undefined) return;
    open?.element.focus({ preventScroll: true });
    open?.element.scrollIntoView({ block: "nearest" });
  }

  const start = readAddress();
  visit(entries[start.replay ?? 0] ? start : {});
  followAddress(visit);
}
