// What the picker and the dashboard can ask of the background page.

import { Problem } from "../common/problem.js";
import { text } from "../common/text.js";
import { archive, createFolder, file, moveBack } from "./filing.js";
import { accounts, allFolders, askStatus, noteFoldersChanged, shareFolders, watched } from "./folders.js";
import { connect, eraseStore, request } from "./host.js";
import { compare, lookAgain, resumeAfterFailure, retrain, setLearning, settleWhenQuiet } from "./learning.js";
import { remember } from "./memory.js";
import { claimedRanking, claimSelection, defaultInbox, tryPicker } from "./selection.js";
import { exchangeSettings, forgetSettings } from "./settings.js";
import { rank, relationship, suggest } from "./suggesting.js";
import { relabelTags, removeAllTags, tagFolder } from "./tags.js";

// Pages may send these to the host as they are.
const PASSED_ON = "people confirm join word export_words import_words export moves track_record describe_folder";

/** After a change that may have excluded or included folders. */
async function shareAgain() {
  // Nothing is read until the host has said what may be.
  watched.clear();
  noteFoldersChanged();
  await shareFolders();
  lookAgain();
  settleWhenQuiet();
}

/** @type {Record<string, (details: any) => unknown>} */
export const commands = {
  ...Object.fromEntries(PASSED_ON.split(" ").map((action) => [action, (details) => request(action, details)])),

  async selection() {
    const headers = await claimSelection();
    if (headers.some(({ external }) => external)) {
      throw new Problem({ code: "external", message: text("problemExternal") });
    }
    return headers;
  },

  /** @param {{headers?: MessageHeader[]}} details The picker's selection, if none are given. */
  async suggest({ headers }) {
    const ranking = await (headers ? suggest(headers) : claimedRanking());
    resumeAfterFailure();
    return ranking;
  },

  rank: ({ headers }) => rank(headers, 1),
  relationship: ({ header }) => relationship(header),
  file: ({ messageIds, folderId, copy }) => file(messageIds, folderId, copy),
  archive: ({ messageIds }) => archive(messageIds),
  moveBack: ({ keys, from, to }) => moveBack(keys, from, to),

  /** One command, because the picker may close between the two steps. */
  fileInNew: async ({ messageIds, place, copy }) => file(messageIds, await createFolder(place), copy),

  async folders() {
    const folders = await allFolders();
    return { folders, accounts: [...accounts.values()].map(({ id, name }) => ({ id, name })) };
  },

  defaultInbox,
  tryPicker,
  status: askStatus,
  about: async () => (await connect()).about,
  retrain: ({ folderIds }) => retrain(folderIds),
  setLearning: ({ learning }) => setLearning(learning),
  resume: () => compare(),

  /** @param {{network?: object, excluded?: object}} changes */
  async settings(changes) {
    const settings = await exchangeSettings(changes);
    if (changes.excluded) {
      await shareAgain();
    }
    if (changes.network) {
      await retrain([]);
    }
    return settings;
  },

  /** @param {{rename?: string}} changes */
  async classes(changes) {
    const result = await request("classes", changes);
    if (changes.rename) {
      await relabelTags();
    }
    return result;
  },

  tagFolder: ({ folderId }) => tagFolder(folderId),

  async removeTags() {
    await exchangeSettings({ tagging: false });
    return removeAllTags();
  },

  async import(details) {
    await request("import", details);
    await exchangeSettings();
    await Promise.all([shareAgain(), relabelTags()]);
  },

  async erase() {
    await setLearning("stopped");
    await commands.removeTags({});
    await eraseStore();
    watched.clear();
    forgetSettings();
    await remember({ doubted: {}, renames: [], hasExclusions: false });
  },
};
