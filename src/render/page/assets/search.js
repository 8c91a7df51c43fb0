// Matches what is typed against the words of an entry.

/** Runs of letters and digits, so that `runway` finds `runway_lights`. @type {(text: string) => string[]} */
const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/**
 * The entries of each list that have every word of a query whole, so that `on` does not find
 * `Positional`. If none has, the last word may be the start of one, since it is still being typed.
 * @param {string} query
 * @param {{count: number, textOf: (at: number) => string}[]} lists
 * @returns {number[][]}
 */
function search(query, lists) {
  const wanted = wordsOf(query);
  /** @type {(isOpen: boolean) => number[][]} */
  const matches = (isOpen) => {
    const edge = "[\\p{L}\\p{N}]";
    const patterns = wanted.map((word, at) => {
      return new RegExp(`(?<!${edge})${word}${isOpen && at === wanted.length - 1 ? "" : `(?!${edge})`}`, "iu");
    });
    return lists.map(({ count, textOf }) => [...Array(count).keys()].filter((at) => {
      const text = patterns.length ? textOf(at) : "";
      return patterns.every((pattern) => pattern.test(text));
    }));
  };
  const whole = matches(false);
  return whole.some((found) => found.length) ? whole : matches(true);
}
