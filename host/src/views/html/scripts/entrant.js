// An entrant's page in a site.

import { html } from "./dom.js";
import { distribution, masthead, problemsCard, subheading } from "./section.js";
import { tableCard } from "./tables.js";

/** @type {(games: import("./data.js").Table) => (row: number, column: number) => Record<string, string>} */
const markResult = (games) => (row, column) => Object.fromEntries(games.header[column] === "result" ? [["data-result", games.rows[row][column]]] : []);

/** @param {import("./data.js").Entrant} entrant */
export function entrantSection({ title, facts, row, problem, pairs, histogram, games }) {
  return html(
    "section",
    { class: "match" },
    masthead("h1", title, facts),
    tableCard(row, { style: "standings", pinned: 1 }),
    problem && problemsCard([problem], true),
    distribution(histogram),
    pairs && pairs.rows.length > 0 && [subheading("Against each opponent"), tableCard(pairs, { style: "opponents" })],
    games && [subheading("Every game"), tableCard(games, { style: "games", sortable: true, decorate: markResult(games) })],
  );
}
