// The order and the filter of a long table. They are kept with the history entry, so Back finds them again.

/** @import { Table } from "./data.js" */
/** @typedef {{ column: number, isDown: boolean, filter: string, shown: number }} Arrangement */

let arrangedTables = 0;

/** A table's arrangement, and what stores it. */
export function keptArrangement() {
  const name = `table ${arrangedTables++}`;
  /** @type {Arrangement} */
  const arrangement = history.state?.[name] ?? { column: -1, isDown: false, filter: "", shown: 0 };
  return { arrangement, keep: () => history.replaceState({ ...history.state, [name]: arrangement }, "") };
}

const BY_TEXT = new Intl.Collator("en", { numeric: true });

/**
 * The places of the rows that pass the filter, in order.
 * @type {(table: Table, arrangement: Arrangement) => number[]}
 */
export function arrange({ header, rows, keys }, { column, isDown, filter }) {
  const words = filter.toLowerCase().split(/\s+/);
  const places = [...rows.keys()].filter((row) => words.every((word) => rows[row].join(" ").toLowerCase().includes(word)));
  if (column < 0) return places;
  const figure = (/** @type {number} */ row) => {
    const value = keys?.[row][column] ?? Number.parseFloat(rows[row][column]);
    return Number.isNaN(value) ? -Number.MAX_VALUE : value;
  };
  /** @type {(one: number, other: number) => number} */
  const order = header[column].startsWith(">") ? (a, b) => figure(a) - figure(b) : (a, b) => BY_TEXT.compare(rows[a][column], rows[b][column]);
  return places.sort((a, b) => (isDown ? order(b, a) : order(a, b)));
}
