// One seeded stream of choices, so that a screen's number fixes its content.

let state = 0;

export function reseed(seed) {
  state = Math.imul(seed, 0x9e3779b1) ^ 0x5bd1e995;
}

export function between(low, high) {
  state = (state + 0x9e3779b9) | 0;
  let mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
  mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
  return low + ((high - low) * ((mixed ^ (mixed >>> 16)) >>> 0)) / 2 ** 32;
}

/** A whole number, both ends included. */
export const int = (low, high) => Math.floor(between(low, high + 1));
export const chance = (probability) => between(0, 1) < probability;
export const pick = (...options) => options[int(0, options.length - 1)];
export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** Picks from `[weight, value]` pairs. */
export function weighted(...options) {
  let left = between(0, options.reduce((sum, [weight]) => sum + weight, 0));
  return options.find(([weight]) => (left -= weight) <= 0)[1];
}
