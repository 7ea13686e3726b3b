// Finds names and paths by a few typed letters, blind to case and accents.

const SPELLED_OUT = /** @type {Record<string, string>} */ ({ ä: "ae", ö: "oe", ü: "ue", å: "aa", ø: "oe" });
// These have no accent that Unicode could take off.
const PLAIN = /** @type {Record<string, string>} */ ({ ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i" });
const NO_MATCH = Infinity;

/** @param {string} text */
function plain(text) {
  return text
    .replace(/[ßæœøłđı]/g, (letter) => PLAIN[letter])
    .normalize("NFKD")
    .replace(/\p{Mn}/gu, "");
}

/**
 * Müller is `muller` and `mueller`.
 *
 * @param {string} text
 */
export function spellings(text) {
  const lower = text.normalize().toLowerCase();
  if (/^[ -~]*$/.test(lower)) {
    return [lower];
  }
  return [...new Set([plain(lower), plain(lower.replace(/[äöüåø]/g, (letter) => SPELLED_OUT[letter]))])];
}

/**
 * Lower is better: the whole name, its start, the start of one of its words, within it, and elsewhere in the path.
 *
 * @param {string} path
 * @param {string} query
 * @param {string[]} words
 */
function distance(path, query, words) {
  if (!words.every((word) => path.includes(word))) {
    return NO_MATCH;
  }
  const name = path.slice(path.lastIndexOf("/") + 1);
  if (name === query || `/${path}`.endsWith(`/${query}`)) {
    return 0;
  }
  const last = name.startsWith(query) ? query : (words.at(-1) ?? "");
  const at = name.indexOf(last);
  const isWordStart = at > 0 && /[^\p{L}\p{N}]/u.test(name[at - 1]);
  return at === 0 ? 1 : isWordStart ? 2 : at > 0 ? 3 : 4;
}

/** @template Item */
export class Search {
  /**
   * @param {Item[]} items
   * @param {(item: Item) => string} pathOf
   */
  constructor(items, pathOf) {
    this.entries = items.map((item) => ({ item, paths: spellings(pathOf(item)) }));
  }

  /**
   * @param {string} typed
   * @param {(item: Item) => number} preference Decides between equally good matches, the highest first.
   */
  find(typed, preference = () => 0) {
    const queries = spellings(typed.trim()).map((query) => ({ query, words: query.split(/[\s/]+/).filter(Boolean) }));
    const matches = [];
    for (const { item, paths } of this.entries) {
      let best = NO_MATCH;
      for (const path of paths) {
        for (const { query, words } of queries) {
          best = Math.min(best, distance(path, query, words));
        }
      }
      if (best !== NO_MATCH) {
        matches.push({ item, best, liked: preference(item), length: typed ? paths[0].length : 0 });
      }
    }
    return matches.sort((a, b) => a.best - b.best || b.liked - a.liked || a.length - b.length).map(({ item }) => item);
  }
}
