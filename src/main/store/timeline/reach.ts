// Intervals are indexed by the order of their length, their reach. Those of one reach that cover a place all start
// shortly before it, so finding them takes one seek for each reach however many there are elsewhere.

const SHORTEST = 64

export const longestOf = (reach: number): number => SHORTEST * 4 ** reach

export function reachOf(length: number): number {
  let reach = 0
  while (longestOf(reach) < length) reach++
  return reach
}

/** Longest first. */
export const reachesUpTo = (length: number): number[] =>
  Array.from({ length: reachOf(length) + 1 }, (_, reach) => reach).reverse()
