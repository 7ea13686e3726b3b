// What the picker and the dashboard can ask of the background page. `ask` takes its types from here.

import { host, request } from "../host/port.js";
import { remember } from "../memory.js";
import { learner } from "../sync/learning.js";
import { mailbox } from "../sync/mailbox.js";
import { archive, file, moveBack } from "./filing.js";
import { defaultInbox, picker, tryPicker } from "./picker.js";
import { rank, relationship, suggest } from "./suggesting.js";
import { alignTags, relabelTags, removeAllTags, tagFolder } from "./tags.js";

/**
 * A command that goes to the host as it is.
 *
 * @template {keyof Host.Actions} Action
 * @param {Action} action
 */
const passedOn = (action) => (/** @type {Host.Request<Action>} */ fields) => request(action, fields);

/**
 * For a change that may exclude or include folders. Nothing is read until the host has said what may be.
 *
 * @template Result
 * @param {() => Promise<Result>} change
 */
async function changingWhatIsRead(change) {
  mailbox.stopReading();
  try {
    return await change();
  } finally {
    mailbox.stopReading();
    await mailbox.share();
    learner.lookAgain();
    learner.settleWhenQuiet();
  }
}

async function removeTags() {
  await host.changeSettings({ tagging: false });
  return removeAllTags();
}

export const commands = Object.freeze({
  people: passedOn("people"),
  confirm: passedOn("confirm"),
  join: passedOn("join"),
  word: passedOn("word"),
  export_words: passedOn("export_words"),
  import_words: passedOn("import_words"),
  export: passedOn("export"),
  moves: passedOn("moves"),
  track_record: passedOn("track_record"),
  describe_folder: passedOn("describe_folder"),

  selection: () => picker.claim(),
  hasKeyboard: () => picker.noteKeyboard(),
  reopen: () => picker.reopen(),
  closed: () => picker.slips?.noteClosed(),
  hasSlips: () => picker.hasSlips(),
  explain: () => picker.explain(),
  defaultInbox,
  tryPicker,

  /** @param {{headers?: MessageHeader[]}} details The picker's selection, if none are given. */
  async suggest({ headers }) {
    const ranking = await (headers ? suggest(headers) : picker.ranking());
    learner.resumeAfterFailure();
    return ranking;
  },

  /** @param {{headers: MessageHeader[]}} details */
  rank: ({ headers }) => rank(headers, 1),

  /** @param {{header: MessageHeader}} details */
  relationship: ({ header }) => relationship(header),

  /** @param {{headers: MessageHeader[], folderId: string}} details */
  file: ({ headers, folderId }) => file(headers, folderId),

  /** @param {{keys: string[], from: string, to: string}} details */
  moveBack: ({ keys, from, to }) => moveBack(keys, from, to),

  /**
   * One command, because the picker may close between its steps.
   *
   * @param {object} details
   * @param {MessageHeader[]} details.headers
   * @param {string | import("./filing.js").Place | null} details.destination Null to archive.
   * @param {boolean} details.copy
   * @param {boolean} details.isWarned
   * @returns {Promise<boolean>} False if the user must first be told that keys have got through.
   */
  async filePicked({ headers: claimed, destination, copy, isWarned }) {
    const headers = await picker.toFile(claimed, isWarned);
    if (headers) {
      await (destination ? file(headers, destination, copy) : archive(headers));
    }
    return headers !== null;
  },

  /** With each folder's role and the user's choices, if the host has given them. */
  async folders() {
    const { folders, accounts, unreachable } = await mailbox.tree();
    return {
      folders: folders.map((folder) => ({
        ...folder,
        entry: mailbox.state(folder.key).entry,
        isUnreachable: unreachable.includes(folder.key),
      })),
      accounts: accounts.map(({ id, name }) => ({ id, name })),
    };
  },

  status: () => mailbox.askStatus(),
  about: async () => (await host.connect()).about,
  resume: () => learner.compare(),

  /** @param {{folderIds?: string[]}} details */
  retrain: ({ folderIds }) => learner.retrain(folderIds),

  /** @param {{learning: "on" | "paused" | "stopped"}} details */
  setLearning: ({ learning }) => learner.setLearning(learning),

  /** @param {Host.Request<"settings">} changes */
  async settings(changes) {
    const change = () => host.changeSettings(changes);
    const settings = await (changes.excluded || changes.roles ? changingWhatIsRead(change) : change());
    if (changes.automatic || changes.folder_classes) {
      // The folder needs a landmark now.
      mailbox.noteFoldersChanged();
      learner.learn();
    }
    if (changes.network) {
      await learner.retrain([]);
    }
    return settings;
  },

  /** @param {Host.Request<"classes">} changes */
  async classes(changes) {
    const result = await request("classes", changes);
    if (changes.rename) {
      await relabelTags();
    }
    return result;
  },

  /** @param {{folderId: string}} details */
  tagFolder: ({ folderId }) => tagFolder(folderId),
  removeTags,

  /** @param {Host.Request<"import">} file */
  async import(file) {
    await changingWhatIsRead(() => request("import", file));
    await alignTags();
    await relabelTags();
  },

  async erase() {
    await learner.setLearning("stopped");
    await removeTags();
    await host.erase();
    mailbox.stopReading();
    await mailbox.askEntries();
    await remember({ doubted: {}, renames: [], hasExclusions: false });
  },
});
