// The part of the address after `#`, which names a turn, a heat map and, in a report, a replay.

/** @typedef {{ replay?: number, turn?: number, values?: number }} Address `values` is a seat, or -1 for none. */

/** @returns {Address} */
export function readAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const whole = (/** @type {string} */ name) => {
    const text = fields.get(name) ?? "";
    return /^-?\d+$/.test(text) ? Number(text) : undefined;
  };
  return { replay: whole("replay"), turn: whole("turn"), values: whole("values") };
}

/** @param {Address} place */
export function addressOf(place) {
  const fields = Object.entries(place).filter(([, value]) => value !== undefined);
  return `#${fields.map((field) => field.join("=")).join("&")}`;
}

/** Browsers refuse more than about three changes to the history in a second. */
const ADDRESS_PAUSE_MS = 350;
let addressTimer = 0;
/** @type {Address | undefined} */
let unwritten;

/**
 * Writes the address now, or as soon as the last change is long enough ago.
 * @param {Address} place
 */
export function keepAddress(place) {
  unwritten = place;
  if (addressTimer) return;
  history.replaceState(history.state, "", addressOf(place));
  unwritten = undefined;
  addressTimer = setTimeout(() => {
    addressTimer = 0;
    if (unwritten) keepAddress(unwritten);
  }, ADDRESS_PAUSE_MS);
}

/**
 * Goes to `hash` as a link does, but with no event, which a link to the present address would lack.
 * @param {string} hash
 */
export function pushAddress(hash) {
  unwritten = undefined;
  history.pushState(history.state, "", hash);
}

/** @param {(place: Address) => void} follow Called whenever the reader changes the address. */
export function followAddress(follow) {
  addEventListener("hashchange", () => {
    unwritten = undefined;
    follow(readAddress());
  });
}
