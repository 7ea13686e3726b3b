// The rows of folders for what the user has typed.

import { MAX_ROWS } from "./chooser.js";
import { placesFor } from "./places.js";
import { Search } from "./search.js";
import { spellings } from "./spellings.js";
import { text } from "./text.js";

/**
 * @typedef {import("./folders.js").Folder} Folder
 * @typedef {import("./chooser.js").Row<string> & {isGuess?: boolean}} FolderRow
 *
 * @typedef {object} Searching
 * @property {string} [account] The one that the user is in.
 * @property {string | null} [except] The key of the folder that the messages are in.
 * @property {{key: string, probability?: number}[]} [suggestions]
 * @property {boolean} [mayBeMidWord] The first letters may have been lost.
 */

export class Finder {
  #folders;
  /** @type {Search<Folder> | undefined} */
  #search;

  /** @param {import("./folders.js").Folders} folders */
  constructor(folders) {
    this.#folders = folders;
  }

  /**
   * Those that can take mail.
   *
   * @param {string} typed
   * @param {Searching} searching
   */
  rows(typed, searching = {}) {
    // Mail that lands in the Outbox is sent. An unreachable folder is found, so that choosing it can say why it fails.
    const takesMail = (/** @type {Folder} */ { virtual, isUnreachable, special_use: uses }) =>
      (!virtual || isUnreachable) && !uses.includes("outbox");
    // What goes to the Trash or to Junk is as good as deleted, so it takes that folder's whole path, or an arrow key.
    const [wanted] = spellings(typed);
    const isAside = (/** @type {Folder} */ folder) =>
      this.#isDiscarded(folder) && !spellings(folder.path).includes(wanted);
    return this.#rows(typed, searching, takesMail, isAside);
  }

  /**
   * Any that can be shown.
   *
   * @param {string} typed
   * @param {Searching} searching
   */
  rowsToShow(typed, searching) {
    const isDiscardedOwn = (/** @type {Folder} */ folder) => this.#isDiscarded(folder) && !folder.special_use.length;
    return this.#rows(typed, searching, ({ isUnreachable }) => !isUnreachable, isDiscardedOwn);
  }

  /**
   * With the rows that would create the folder. Where nothing matches, ↓ reaches the first of those at once.
   *
   * @param {string} typed
   * @param {Searching} searching
   */
  rowsOrNew(typed, searching) {
    const found = this.rows(typed, searching);
    const creating = this.#placesFor(typed, searching.account ?? "").map((place) => ({
      ...this.#folders.row({ ...place, key: "" }, searching.account),
      value: place,
      path: text("createFolder", place.path),
      deliberate: true,
    }));
    const hasMatch = found.length > 0 && !(found[0].isGuess && found[0].deliberate);
    // A clear guess has Enter, and the next row must be the new folder.
    const before = !hasMatch ? 0 : found[0].isGuess ? 1 : found.length;
    return { rows: [...found.slice(0, before), ...creating, ...found.slice(before)], hasMatch };
  }

  /**
   * @param {{name: string, parent: string | null, path?: string}} proposal With the path that the user has given it.
   * @param {string | undefined} account
   */
  proposed({ name, parent, path }, account) {
    const above = this.#folders.byKey.get(parent ?? "");
    return this.#named(path ?? (above ? `${above.path}/${name}` : name), above?.account ?? account ?? "");
  }

  /**
   * The one folder that a whole path means, which may have to be created. It is never a special folder.
   *
   * @param {string} path
   * @param {string} account
   * @returns {{destination: string | import("./places.js").Place, isNew: boolean, path: string, account?: string}}
   */
  #named(path, account) {
    const [wanted] = spellings(path);
    const same = this.#folders.all.filter((one) => spellings(`/${one.path}`).some((its) => its.endsWith(`/${wanted}`)));
    const [place] = this.#placesFor(path, account);
    if (place) {
      return { ...this.#folders.row({ ...place, key: "" }, account), destination: place, isNew: true };
    }
    const usable = same.filter(({ entry, virtual }) => !virtual && (entry?.role ?? "filing") === "filing");
    const [folder] = usable.sort(
      (a, b) => a.path.length - b.path.length || Number(b.account === account) - Number(a.account === account),
    );
    return folder
      ? { ...this.#folders.row(folder, account), destination: folder.key, isNew: false }
      : this.#named(`${path} 2`, account);
  }

  /**
   * @param {string} typed
   * @param {string} account
   */
  #placesFor(typed, account) {
    const parents = this.#folders.all.filter((folder) => !this.#isDiscarded(folder) || !folder.path.includes("/"));
    return placesFor(typed, parents, this.#folders.accounts, account);
  }

  /**
   * @param {string} typed
   * @param {Searching} searching
   * @param {(folder: Folder) => boolean} isOffered
   * @param {(folder: Folder) => boolean} isAside
   * @returns {FolderRow[]}
   */
  #rows(typed, { account, except, suggestions = [], mayBeMidWord }, isOffered, isAside) {
    this.#search ??= new Search(
      this.#folders.all,
      ({ path }) => path,
      (folder) => this.#folders.accounts.get(folder.account) ?? "",
    );
    const chances = new Map(suggestions.map(({ key, probability }) => [key, probability]));
    const preference = (/** @type {Folder} */ folder) =>
      (chances.get(folder.key) ?? 0) + (folder.account === account ? 1e-6 : 0);
    const matches = this.#search.find(typed, preference);
    // A name that is typed right is no typo, also where its folder cannot be chosen.
    const isGuess = !matches.length;
    const { items, isClear } = isGuess ? this.#search.guess(typed, preference) : { items: matches, isClear: true };
    const found = items.filter((folder) => folder.key !== except && isOffered(folder));
    const isDoubtful = !isClear || (isGuess && found[0] !== items[0]);

    const [firstWord] = spellings(typed)[0].split(/[\s/]/);
    const beginsWord = (/** @type {Folder} */ { path }) =>
      spellings(path).some((spelled) => ` ${spelled.replaceAll("/", " ")}`.includes(` ${firstWord}`));
    const { kept = [], aside = [] } = Object.groupBy(found, (folder) => (isAside(folder) ? "aside" : "kept"));
    return [...kept, ...aside].slice(0, MAX_ROWS).map((folder) => ({
      ...this.#folders.row(folder, account),
      isGuess,
      deliberate: isDoubtful || isAside(folder) || (mayBeMidWord && !beginsWord(folder)),
    }));
  }

  /**
   * The flags serve while the host is away.
   *
   * @param {Folder} folder
   * @returns {boolean}
   */
  #isDiscarded({ key, special_use: uses, entry }) {
    const parent = this.#folders.byKey.get(key.slice(0, key.lastIndexOf("/")));
    const roles = entry ? [entry.role] : uses;
    return roles.includes("trash") || roles.includes("junk") || Boolean(!entry && parent && this.#isDiscarded(parent));
  }
}
