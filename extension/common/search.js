// Finds names and paths by a few typed letters.

import { spellings } from "./spellings.js";

// Lower is better.
const [WHOLE_NAME, NAME_START, WORD_START, INITIALS, WITHIN_NAME, ELSEWHERE, WITH_ACCOUNT] = [0, 1, 2, 3, 4, 5, 6];
const [TYPO_IN_NAME, TYPO_ELSEWHERE, ACCOUNT_ALONE] = [0, 1, 2];
const NO_MATCH = Infinity;
// In a shorter word, one wrong letter makes another word. In a number it makes another case.
const MAY_HAVE_TYPO = /^\p{L}{4,}$/u;
const WORD = /[\p{L}\p{N}]+/gu;

/** @typedef {{query: string, words: string[]}} Query */

/** @param {string} path */
function nameIn(path) {
  return path.slice(path.lastIndexOf("/") + 1);
}

/**
 * @param {string} path
 * @param {Query} typed
 */
function distance(path, { query, words }) {
  if (!words.every((word) => path.includes(word))) {
    return NO_MATCH;
  }
  const name = nameIn(path);
  if (name === query || `/${path}`.endsWith(`/${query}`)) {
    return WHOLE_NAME;
  }
  const last = name.startsWith(query) ? query : (words.at(-1) ?? "");
  const at = name.indexOf(last);
  const isWordStart = at > 0 && /[^\p{L}\p{N}]/u.test(name[at - 1]);
  return at === 0 ? NAME_START : isWordStart ? WORD_START : at > 0 ? WITHIN_NAME : ELSEWHERE;
}

/**
 * Whether a word begins as typed, but for one letter that is wrong, added, missing, or swapped with the next.
 *
 * @param {string} word
 * @param {string} typed
 */
function isOneOff(word, typed) {
  const at = typed.split("").findIndex((letter, position) => letter !== word[position]);
  const isSwapped = typed[at] === word[at + 1] && typed[at + 1] === word[at];
  const [fromHere, fromNext] = [typed.slice(at), typed.slice(at + 1)];
  return (
    word.startsWith(fromNext, at + 1) ||
    word.startsWith(fromNext, at) ||
    word.startsWith(fromHere, at + 1) ||
    (isSwapped && word.startsWith(typed.slice(at + 2), at + 2))
  );
}

/** @template Item */
class Entry {
  /**
   * @param {Item} item
   * @param {string} path
   * @param {string} account
   */
  constructor(item, path, account) {
    this.item = item;
    this.paths = spellings(path);
    this.account = account;
    this.initials = (this.paths[0].match(WORD) ?? []).map((word) => word[0]).join("");
  }

  /** @param {Query} typed */
  match(typed) {
    const { query, words } = typed;
    let best = query.length > 1 && this.initials.endsWith(query) && !/\d/.test(query) ? INITIALS : NO_MATCH;
    for (const path of this.paths) {
      best = Math.min(best, distance(path, typed));
    }
    if (best !== NO_MATCH || words.length < 2) {
      return best;
    }
    const ofPath = this.#withoutAccount(typed);
    return this.paths.some((path) => ofPath.every((word) => path.includes(word))) ? WITH_ACCOUNT : NO_MATCH;
  }

  /** @param {Query} typed */
  guess(typed) {
    if (typed.words.every((word) => this.#isOfAccount(word))) {
      return ACCOUNT_ALONE;
    }
    const guesses = this.paths.map((path) => {
      const [wrong = "", ...others] = this.#withoutAccount(typed).filter((word) => !path.includes(word));
      const isNear = (/** @type {string} */ part) => (part.match(WORD) ?? []).some((word) => isOneOff(word, wrong));
      if (others.length || !MAY_HAVE_TYPO.test(wrong) || !isNear(path)) {
        return NO_MATCH;
      }
      const last = typed.words.at(-1) ?? "";
      const endsInName = last === wrong ? isNear(nameIn(path)) : nameIn(path).includes(last);
      return endsInName ? TYPO_IN_NAME : TYPO_ELSEWHERE;
    });
    return Math.min(...guesses);
  }

  /** @param {string} word */
  #isOfAccount(word) {
    const at = this.account.indexOf(word);
    return word.length > 1 && (at === 0 || (at > 0 && /[^\p{L}\p{N}]/u.test(this.account[at - 1])));
  }

  /** @param {Query} typed The account's name may stand before the path, or after it where that names no new folder. */
  #withoutAccount({ query, words }) {
    const start = words.findIndex((word) => !this.#isOfAccount(word));
    const end = query.includes("/") ? words.length : words.findLastIndex((word) => !this.#isOfAccount(word)) + 1;
    return start < 0 ? words : words.slice(start, end);
  }
}

/** @template Item */
export class Search {
  /**
   * @param {Item[]} items
   * @param {(item: Item) => string} pathOf
   * @param {(item: Item) => string} accountOf
   */
  constructor(items, pathOf, accountOf = () => "") {
    this.entries = items.map((item) => new Entry(item, pathOf(item), spellings(accountOf(item))[0]));
  }

  /**
   * @param {string} typed
   * @param {(item: Item) => number} preference Decides between equally good matches, the highest first.
   */
  find(typed, preference = () => 0) {
    return this.#ranked(typed, (entry, query) => entry.match(query), preference).map(({ item }) => item);
  }

  /**
   * For when `find` has nothing: what one typo may have hidden, or all of an account.
   *
   * @param {string} typed
   * @param {(item: Item) => number} preference
   */
  guess(typed, preference = () => 0) {
    const guesses = this.#ranked(typed, (entry, query) => entry.guess(query), preference);
    const [first = NO_MATCH, second = NO_MATCH] = guesses.map(({ best }) => best);
    return { items: guesses.map(({ item }) => item), isClear: first < second && first !== ACCOUNT_ALONE };
  }

  /**
   * @param {string} typed
   * @param {(entry: Entry<Item>, query: Query) => number} measure
   * @param {(item: Item) => number} preference
   */
  #ranked(typed, measure, preference) {
    const queries = spellings(typed.trim()).map((query) => ({ query, words: query.split(/[\s/]+/).filter(Boolean) }));
    const matches = [];
    for (const entry of this.entries) {
      let best = NO_MATCH;
      for (const query of queries) {
        best = Math.min(best, measure(entry, query));
      }
      if (best !== NO_MATCH) {
        const { item, paths } = entry;
        matches.push({ item, best, liked: preference(item), length: typed ? paths[0].length : 0 });
      }
    }
    return matches.sort((a, b) => a.best - b.best || b.liked - a.liked || a.length - b.length);
  }
}
