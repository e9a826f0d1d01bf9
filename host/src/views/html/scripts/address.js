// The part of the address after `#`, which names a turn and, in a report, a replay.

/** @typedef {{ replay?: number, turn?: number }} Address */

/** @returns {Address} */
export function readAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const whole = (/** @type {string} */ name) => {
    const text = fields.get(name) ?? "";
    return /^\d+$/.test(text) ? Number(text) : undefined;
  };
  return { replay: whole("replay"), turn: whole("turn") };
}

/** @param {Address} place */
export function addressOf({ replay, turn = 0 }) {
  return replay === undefined ? `#turn=${turn}` : `#replay=${replay}&turn=${turn}`;
}

let pendingAddress = 0;

/**
 * Waits for the turn to settle, because browsers refuse a rapid run of changes to the history.
 * @param {Address} place
 */
export function keepAddress(place) {
  clearTimeout(pendingAddress);
  pendingAddress = setTimeout(() => history.replaceState(null, "", addressOf(place)), 300);
}

/** @param {(place: Address) => void} follow Called whenever the reader changes the address. */
export function followAddress(follow) {
  addEventListener("hashchange", () => {
    clearTimeout(pendingAddress);
    follow(readAddress());
  });
}
