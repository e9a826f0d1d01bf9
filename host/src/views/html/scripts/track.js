// A state that is given as changes, at any step. Going back costs no more than going forward.

/** A copy of the state is kept after every so many steps. */
const STEPS_PER_COPY = 128;

/**
 * The state that it gives is valid until it is next asked.
 * @template State
 * @param {State} start
 * @param {(state: State, step: number) => void} apply
 * @returns {(steps: number) => State} The state after so many steps.
 */
export function track(start, apply) {
  const copies = [structuredClone(start)];
  let [state, done] = [start, 0];
  return (steps) => {
    const nearest = Math.min(Math.floor(steps / STEPS_PER_COPY), copies.length - 1);
    if (steps < done || nearest * STEPS_PER_COPY > done) [state, done] = [structuredClone(copies[nearest]), nearest * STEPS_PER_COPY];
    while (done < steps) {
      apply(state, done++);
      if (done === copies.length * STEPS_PER_COPY) copies.push(structuredClone(state));
    }
    return state;
  };
}
