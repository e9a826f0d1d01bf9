// Numbers as people read them.

/** @import { Estimate } from "./data.js" */

/**
 * At most `decimals` decimals, and no trailing zeros.
 * @param {number} value
 */
export function decimal(value, decimals = 2) {
  return String(Number(value.toFixed(decimals)));
}

/**
 * A number of any size, with at least four digits that count.
 * @param {number} value
 */
export function significant(value) {
  return String(Math.abs(value) >= 1e4 ? Math.round(value) : Number(value.toPrecision(4)));
}

/** @param {number} micros */
export function duration(micros) {
  if (micros < 1e3) return `${micros} µs`;
  const [amount, unit] = micros < 1e6 ? [micros / 1e3, "ms"] : [micros / 1e6, "s"];
  return `${decimal(amount, amount < 100 ? 1 : 0)} ${unit}`;
}

/** @param {number | undefined} share */
export function percent(share) {
  return share === undefined || Number.isNaN(share) ? "–" : `${(100 * share).toFixed(1)}%`;
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function count(number, noun) {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

/**
 * @param {Estimate | undefined} estimate
 * @param {number} decimals
 */
export function interval(estimate, decimals, scale = 1) {
  if (!estimate) return "–";
  const { value, margin, low, high } = estimate;
  if (margin === null || low === null || high === null) return (value * scale).toFixed(decimals);
  // Enough decimals that no margin shows as 0.
  const places = Math.min(Math.max(decimals, -Math.floor(Math.log10(margin * scale))), 12);
  const figure = (/** @type {number} */ number) => (number * scale).toFixed(places);
  const even = Math.abs(high + low - 2 * value) < margin / 50;
  return figure(value) + (even ? ` ± ${figure(margin)}` : ` (${figure(low)} to ${figure(high)})`);
}

/**
 * The least and the most of any number of values, which spreading into `Math.min` cannot take.
 * @param {number[]} values
 * @returns {[number, number]}
 */
export function extent(values) {
  const least = values.reduce((a, b) => Math.min(a, b), Infinity);
  return [least, values.reduce((a, b) => Math.max(a, b), -Infinity)];
}
