// What the picker and the dashboard can ask of the background page. `ask` takes its types from here.

import { host, request } from "../host/port.js";
import { remember } from "../memory.js";
import { learner } from "../sync/learning.js";
import { mailbox } from "../sync/mailbox.js";
import { progress } from "../sync/progress.js";
import { openMessage, shownFolder } from "../thunderbird/windows.js";
import { companionsOf } from "./conversation.js";
import { folderFor } from "./filing.js";
import { passLogOn } from "./log.js";
import { setUnseenMoves } from "./notices.js";
import { addChosenTag, rankForTag, setTag, tagsFor, takeBackChosenTag } from "./own-tags.js";
import { newestMailWith } from "./people.js";
import { fileEach, filePicked, goTo, tagPicked } from "./picked.js";
import { defaultInbox, picker, tryPicker } from "./picker.js";
import { checkFolders, fileReviewed, nameProposal, preview } from "./reviewing.js";
import { changeRule, noteFolderChoice, offerRules, prepareFolder } from "./rules.js";
import { review } from "./shortcuts.js";
import { rank, relationship, suggest } from "./suggesting.js";
import { alignTags, relabelTags, removeAllTags, retag, switchTag, tagFolder, takeTagOff, usesTags } from "./tags.js";
import { undo, undoStep } from "./undoing.js";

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
  describe_people: passedOn("describe_people"),
  candidates: passedOn("candidates"),
  dismiss_question: passedOn("dismiss_question"),
  confirm: passedOn("confirm"),
  join: passedOn("join"),
  word: passedOn("word"),
  export_words: passedOn("export_words"),
  import_words: passedOn("import_words"),
  export: passedOn("export"),
  moves: passedOn("moves"),
  track_record: passedOn("track_record"),
  names: passedOn("names"),
  propose: passedOn("propose"),
  split: passedOn("split"),
  totals: passedOn("totals"),
  try_rule: passedOn("try_rule"),
  describe_folder: passedOn("describe_folder"),
  count_tags: passedOn("count_tags"),
  tag_record: passedOn("tag_record"),

  selection: () => picker.claim(),
  hasKeyboard: () => picker.noteKeyboard(),
  reopen: () => picker.reopen(),
  closed: () => picker.slips?.noteClosed(),
  hasSlips: () => picker.hasSlips(),
  explain: () => picker.explain(),
  defaultInbox,
  tryPicker,

  /** @param {{headers?: MessageHeader[], together?: boolean}} details The picker's selection, if none are given. */
  async suggest({ headers, together }) {
    const ranking = await (headers ? suggest(headers, !together) : picker.ranking());
    learner.resumeAfterFailure();
    return ranking;
  },

  /** @param {{headers: MessageHeader[]}} details */
  rank: ({ headers }) => rank(headers, 1),

  /** @param {{header: MessageHeader}} details */
  relationship: ({ header }) => relationship(header),

  /** @param {{headers: MessageHeader[]}} details */
  countConversation: async ({ headers }) => (await companionsOf(headers)).length,
  filePicked,
  fileEach,
  goTo,

  tagsFor,
  tagPicked,
  setTag,
  rankForTag,
  addChosenTag,
  takeBackChosenTag,

  /** @param {{tab: Tab | undefined}} details */
  shownFolder: ({ tab }) => shownFolder(tab),

  /** @param {{folderId: string | null | undefined}} details */
  review: ({ folderId }) => review(folderId),

  fileReviewed,
  preview,
  nameProposal,
  checkFolders,
  stopMoving: () => (progress.isStopAsked = true),

  /** @param {{header: MessageHeader}} details */
  openMessage: ({ header }) => openMessage(header.id),

  prepareFolder,
  offerRules,
  changeRule,

  /** @param {{tabId: number}} details */
  draft: ({ tabId }) => picker.drafts.of(tabId).describe(),

  /** @param {{tabId: number}} details */
  suggestForDraft: ({ tabId }) => picker.drafts.of(tabId).rank(),

  /** @param {{tabId: number, destination: import("./filing.js").Destination | null}} details */
  async chooseForDraft({ tabId, destination }) {
    await picker.drafts.of(tabId).choose(destination && (await folderFor(destination)));
  },

  /** @param {{tabId: number, isWanted: boolean}} details */
  fileAnswered: ({ tabId, isWanted }) => picker.drafts.of(tabId).takeAnsweredAlong(isWanted),

  /** @param {Host.Request<"log">} page */
  log: (page) => passLogOn().then(() => request("log", page)),
  showLog: () => progress.openDashboard("log.html"),
  logSeen: () => setUnseenMoves(0),

  /** @param {{id: string}} details */
  undo: ({ id }) => undo(id),

  /** @param {{step: Host.Step, time: number}} details For an automatic move, whose undo the host notices by itself. */
  undoStep({ step, time }) {
    progress.isStopAsked = false;
    return undoStep(step, time);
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
  showHelper: () => progress.openDashboard("helper.html"),
  resume: () => learner.compare(),

  /** @param {{folderIds?: string[]}} details */
  retrain: ({ folderIds }) => learner.retrain(folderIds),

  /** @param {{learning: "on" | "paused" | "stopped"}} details */
  setLearning: ({ learning }) => learner.setLearning(learning),

  /** @param {Host.Request<"settings">} changes */
  async settings(changes) {
    const change = () => host.changeSettings(changes);
    const settings = await (changes.excluded || changes.roles ? changingWhatIsRead(change) : change());
    if (changes.automatic || changes.folder_classes || changes.closed) {
      noteFolderChoice();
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

  /** @param {{addresses: string[]}} details */
  retag: ({ addresses }) => retag(addresses),
  usesTags,
  switchTag,
  takeTagOff,
  newestMailWith,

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
    await remember({ doubted: {}, renames: [], hasExclusions: false, unlogged: [], promised: [] });
    await setUnseenMoves(0);
  },
});
