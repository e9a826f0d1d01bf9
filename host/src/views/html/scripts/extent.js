// The ends of a scale.

/**
 * The least and the most of any number of values, which spreading into `Math.min` cannot take.
 * @param {Iterable<number>} values
 * @returns {[number, number]}
 */
export function extent(values) {
  let [least, most] = [Infinity, -Infinity];
  for (const value of values) [least, most] = [Math.min(least, value), Math.max(most, value)];
  return [least, most];
}
