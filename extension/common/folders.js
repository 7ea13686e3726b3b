// The user's folders, as the picker and the dashboard search and name them.

import { MAX_ROWS } from "./chooser.js";
import { ask } from "./page.js";
import { Search, spellings } from "./search.js";
import { percent } from "./text.js";

/** @typedef {Awaited<ReturnType<import("./page.js").Commands["folders"]>>["folders"][number]} Folder */

export async function loadFolders() {
  const { folders, accounts } = await ask("folders");
  return new Folders(folders, accounts);
}

export class Folders {
  /**
   * @param {Folder[]} all
   * @param {{id: string, name: string}[]} accounts
   */
  constructor(all, accounts) {
    this.all = all;
    this.accounts = new Map(accounts.map(({ id, name }) => [id, name]));
    this.byKey = new Map(all.map((folder) => [folder.key, folder]));
    this.byPath = Map.groupBy(all, ({ path }) => path);
  }

  /** @type {Search<Folder> | undefined} */
  #search;

  /**
   * The account is named if it is not the message's own, or if another has a folder of the same path.
   *
   * @param {{key: string, path: string, account: string, probability?: number, reason?: string}} folder
   * @param {string | undefined} ownAccount
   */
  row({ key, path, account, probability, reason }, ownAccount) {
    const isPlain = account === ownAccount && (this.byPath.get(path)?.length ?? 0) < 2;
    const confidence = probability === undefined ? "" : percent(probability);
    return { value: key, path, account: isPlain ? "" : this.accounts.get(account), confidence, reason };
  }

  /**
   * @param {string} typed
   * @param {MessageHeader[]} headers The messages that are to go there.
   * @param {Host.Destination[]} suggestions
   * @param {boolean} mayBeMidWord The first letters may have been lost.
   */
  rows(typed, headers, suggestions, mayBeMidWord = false) {
    // Mail that lands in the Outbox is sent. An unreachable folder is found, so that choosing it can say why it fails.
    this.#search ??= new Search(
      this.all.filter((folder) => (!folder.virtual || folder.isUnreachable) && !folder.special_use.includes("outbox")),
      ({ path }) => path,
    );
    const current = headers.at(0)?.folder;
    // In a saved search, some may be there already.
    const holdsAll = headers.every(({ folder }) => folder?.id === current?.id) ? current?.id : null;
    const chances = new Map(suggestions.map(({ key, probability }) => [key, probability]));
    const preference = (/** @type {Folder} */ { key, account }) =>
      (chances.get(key) ?? 0) + (account === current?.accountId ? 1e-6 : 0);
    const found = this.#search.find(typed, preference).filter(({ key }) => key !== holdsAll);

    // What goes to the Trash or to Junk is as good as deleted, so it takes that folder's whole path, or an arrow key.
    const [wanted] = spellings(typed);
    const isNamed = (/** @type {Folder} */ { path }) => spellings(path).includes(wanted);
    const isAside = (/** @type {Folder} */ folder) => this.#isDiscarded(folder) && !isNamed(folder);
    const beginsWord = (/** @type {Folder} */ { path }) =>
      spellings(path).some((spelled) => ` ${spelled.replaceAll("/", " ")}`.includes(` ${wanted.split(/[\s/]/)[0]}`));
    const { kept = [], aside = [] } = Object.groupBy(found, (folder) => (isAside(folder) ? "aside" : "kept"));
    return [...kept, ...aside].slice(0, MAX_ROWS).map((folder) => ({
      ...this.row(folder, current?.accountId),
      deliberate: isAside(folder) || (mayBeMidWord && !beginsWord(folder)),
    }));
  }

  /**
   * The flags serve while the host is away.
   *
   * @param {Folder} folder
   * @returns {boolean}
   */
  #isDiscarded({ key, special_use: uses, entry }) {
    const parent = this.byKey.get(key.slice(0, key.lastIndexOf("/")));
    const roles = entry ? [entry.role] : uses;
    return roles.includes("trash") || roles.includes("junk") || Boolean(!entry && parent && this.#isDiscarded(parent));
  }

  /**
   * Where a typed path would be created: below the longest part of it that exists. Null if all of it does.
   *
   * @param {string} typed
   * @param {string} ownAccount
   */
  placeFor(typed, ownAccount) {
    const names = typed
      .split("/")
      .map((name) => name.trim())
      .filter(Boolean);
    for (let depth = names.length; depth > 0; depth--) {
      const [wanted] = spellings(names.slice(0, depth).join("/"));
      const same = this.all.filter(({ path }) => path.length <= 2 * wanted.length && spellings(path).includes(wanted));
      const parent = same.find(({ account }) => account === ownAccount) ?? same[0];
      if (parent) {
        const rest = names.slice(depth);
        const path = [parent.path, ...rest].join("/");
        return rest.length ? { account: parent.account, parent: parent.key, names: rest, path } : null;
      }
    }
    return names.length ? { account: ownAccount, parent: null, names, path: names.join("/") } : null;
  }
}
