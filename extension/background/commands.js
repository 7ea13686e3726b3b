// What the picker and the dashboard can ask of the background page.

import { Problem } from "../common/problem.js";
import { text } from "../common/text.js";
import { accounts, listDestinations } from "./folders.js";
import { caughtUp } from "./following.js";
import { request } from "./host.js";
import { learnFolders, resumeAfterFailure, retrain } from "./learning.js";
import { readDisplayed } from "./messages.js";

/**
 * @typedef {object} Suggestion
 * @property {string} key
 * @property {string} path
 * @property {string} account
 * @property {string} accountName Empty for the message's own account.
 * @property {number} probability
 * @property {string} reason
 */

/** @param {string} id */
const accountName = (id) => accounts.get(id)?.name ?? id;

/** @type {Record<string, (details: any) => unknown>} */
export const commands = {
  /** @param {{messageId: number}} details */
  async suggest({ messageId }) {
    const header = await messenger.messages.get(messageId);
    if (header.external) {
      throw new Problem({ code: "external", message: text("problemExternal") });
    }
    const [raw] = await Promise.all([readDisplayed(header), caughtUp()]);
    const { id: folder, accountId: account } = header.folder ?? {};
    /** @type {{folders: Suggestion[], unsure: boolean}} */
    const ranking = await request("suggest", { raw, folder, account });
    resumeAfterFailure();
    for (const suggestion of ranking.folders) {
      suggestion.accountName = suggestion.account === account ? "" : accountName(suggestion.account);
    }
    return ranking;
  },

  /** @param {{messageId: number, folderId: string}} details */
  async move({ messageId, folderId }) {
    try {
      // Only a user action can be undone.
      await messenger.messages.move([messageId], folderId, { isUserAction: true });
    } catch (error) {
      throw new Problem({ code: "move_failed", message: text("problemMove", /** @type {Error} */ (error).message) });
    }
  },

  async destinations() {
    return (await listDestinations()).map((folder) => ({ ...folder, accountName: accountName(folder.account) }));
  },

  /** @param {{folderIds?: string[]}} details */
  retrain({ folderIds }) {
    retrain(folderIds);
  },

  /** @param {{network?: object}} changes */
  async settings(changes) {
    const settings = await request("settings", changes);
    if (changes.network) {
      retrain([]);
    }
    return settings;
  },

  resume() {
    learnFolders();
  },
};
