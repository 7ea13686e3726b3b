// The user's folders, as the picker and the dashboard name them.

import { ask } from "./page.js";
import { chanceInWords } from "./text.js";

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

  /** @type {Promise<import("./finder.js").Finder> | undefined} */
  #finder;

  /** Each module that the picker loads delays its first rows, so the search comes later. */
  finder() {
    this.#finder ??= import("./finder.js").then(({ Finder }) => new Finder(this));
    return this.#finder;
  }

  /**
   * The account is named if it is not the message's own, or if another has a folder of the same path.
   *
   * @param {{key: string, path: string, account: string, probability?: number, by_rule?: boolean, reason?: string}} folder
   * @param {string | undefined} ownAccount
   * @returns {import("./chooser.js").Row<string>}
   */
  row(folder, ownAccount) {
    const { key, path, account, reason } = folder;
    const isPlain = account === ownAccount && (this.byPath.get(path)?.length ?? 0) < 2;
    const named = isPlain ? "" : this.accounts.get(account);
    return { value: key, path, account: named, confidence: chanceInWords(folder), reason };
  }
}
