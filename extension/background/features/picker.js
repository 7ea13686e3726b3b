// Opens the picker, and knows which messages it is about.

import { whereAre } from "../../common/keys.js";
import { Problem } from "../../common/problem.js";
import { text } from "../../common/text.js";
import { host } from "../host/port.js";
import { mailbox } from "../sync/mailbox.js";
import { isComposing } from "../thunderbird/compose.js";
import { everyMessage, firstPage, listMessages } from "../thunderbird/lists.js";
import {
  activeTab,
  firstMailTab,
  openPopup,
  openWindow,
  popupClosed,
  select,
  selectedIn,
  showsMail,
  showTab,
} from "../thunderbird/windows.js";
import { sleep } from "../time.js";
import { Drafts } from "./drafts.js";
import { Slips } from "./slips.js";
import { suggest } from "./suggesting.js";

// A popup that has not asked by then never opened.
const CLAIM_MS = 5000;
// One that has no keyboard by then hangs from a hidden button.
const KEYBOARD_MS = 1500;

/**
 * @typedef {object} Occasion
 * @property {MessageList} [clicked] A context menu may be about messages that are not selected.
 * @property {unknown} [failure] Why the shortcut could not file.
 * @property {boolean} [isToGo] To a folder.
 */

/** One time that the picker is asked for. The host is asked while the popup is still loading. */
class Opening {
  time = Date.now();
  isClaimed = false;
  hasKeyboard = Promise.withResolvers();

  /**
   * @param {Promise<Tab | undefined>} tab
   * @param {Promise<MessageHeader[]>} headers
   * @param {Slips | null} slips
   * @param {Occasion} occasion
   */
  constructor(tab, headers, slips, { failure, isToGo }) {
    host.endPause();
    this.tab = tab;
    this.isToGo = isToGo;
    this.headers = headers;
    this.slips = slips;
    this.failure = failure;
    this.ranking = headers.then((found) => (found.length && !isToGo ? suggest(found) : null));
    // The picker shows a failure, if it opens.
    this.ranking.catch(() => {});
  }

  beginAgain() {
    this.time = Date.now();
    this.isClaimed = false;
    this.hasKeyboard = Promise.withResolvers();
  }
}

class Picker {
  drafts = new Drafts();
  /** @type {Opening | null} */
  #opening = null;
  /** @type {Map<number, MessageHeader[]>} By tab. A stray key may change the selection before it can be asked for. */
  #lastSelected = new Map();

  get slips() {
    return this.#opening?.slips ?? null;
  }

  /**
   * @param {Tab} tab
   * @param {MessageHeader[]} firstPage
   * @param {boolean} isWhole
   */
  noteSelected(tab, firstPage, isWhole) {
    this.#lastSelected.set(tab.id, isWhole ? firstPage : []);
    this.slips?.noteSelected(tab, firstPage);
  }

  /**
   * @param {Tab} tab
   * @param {Occasion} occasion
   */
  async open(tab, occasion = {}) {
    const { clicked } = occasion;
    // Until the picker has the keyboard, letters are Thunderbird's commands. So no answer is waited for, and the
    // toolbar's button is tried first, which is there whatever is selected.
    const selected = clicked ? everyMessage(clicked) : selectedIn(tab);
    const onToolbar = openPopup(isComposing(tab) ? "compose" : "toolbar", tab);
    const isWatched = showsMail(tab) && !clicked;
    const slips = isWatched ? new Slips(tab, selected, this.#lastSelected.get(tab.id), onToolbar) : null;
    const opening = new Opening(Promise.resolve(tab), slips?.meant ?? selected, slips, occasion);
    this.slips?.end();
    this.#opening = opening;
    await this.#show(opening, tab, onToolbar);
  }

  /** For a picker that has lost the keyboard to a stray key. It must close if this gives true. */
  reopen() {
    const opening = this.#opening;
    if (!opening?.slips?.hasAny) {
      return false;
    }
    const { tab } = opening.slips;
    opening.slips.noteKeyboardLost();
    opening.beginAgain();
    popupClosed().then(() => this.#show(opening, tab, openPopup("toolbar", tab)));
    return true;
  }

  /**
   * On the toolbar's button, or else on the header's, or else in a window.
   *
   * @param {Opening} opening
   * @param {Tab} tab
   * @param {Promise<boolean>} onToolbar
   */
  async #show(opening, tab, onToolbar) {
    const isOpen = (await onToolbar) || ((await opening.headers).length === 1 && (await openPopup("header", tab)));
    if (!isOpen || !(await Promise.race([opening.hasKeyboard.promise, sleep(KEYBOARD_MS)]))) {
      if (this.#opening === opening) {
        opening.isClaimed = false;
        await openWindow("/picker/picker.html");
      }
    }
    if (!(await Promise.race([opening.hasKeyboard.promise, sleep(CLAIM_MS)]))) {
      opening.slips?.noteKeyboard();
    }
  }

  /** What was selected when the picker was asked for, however the selection has changed since. */
  async claim() {
    // A click on the button opens the picker without a word to this page.
    if (!this.#opening || this.#opening.isClaimed || Date.now() - this.#opening.time > CLAIM_MS) {
      this.slips?.end();
      const tab = activeTab();
      this.#opening = new Opening(tab, tab.then(selectedIn), null, {});
    }
    const opening = this.#opening;
    opening.isClaimed = true;
    const [tab, headers] = await Promise.all([opening.tab, opening.headers]);
    const purpose = isComposing(tab) ? "send" : opening.isToGo ? "go" : "file";
    if (purpose === "file" && headers.some(({ external }) => external)) {
      throw new Problem({ code: "external", message: text("problemExternal") });
    }
    return { purpose, tab, headers, where: whereAre(headers), time: opening.time };
  }

  /** For the selection that was claimed last. */
  ranking() {
    return this.#opening?.ranking ?? null;
  }

  /** Rejects with the reason, if the picker has opened because filing at once has failed. */
  explain() {
    if (this.#opening?.failure) {
      throw this.#opening.failure;
    }
  }

  /** @returns {number} The time of the latest opening, which tells a picker whether it is left over from another. */
  noteKeyboard() {
    this.#opening?.hasKeyboard.resolve(true);
    this.slips?.noteKeyboard();
    return this.#opening?.time ?? 0;
  }

  /** Resolves to true as soon as keys are seen to have got through, and to false once that is too late. */
  async hasSlips() {
    return Boolean(this.slips && (await Promise.race([this.slips.first.promise, sleep(CLAIM_MS)])));
  }

  /**
   * The picker is about to file them. Null if it has not yet shown that its text may be incomplete.
   *
   * @param {MessageHeader[]} claimed
   * @param {boolean} isWarned
   */
  async toFile(claimed, isWarned) {
    const { slips } = this;
    if (slips?.hasAny && !isWarned) {
      return null;
    }
    const headers = slips?.hasAny ? await slips.repaired() : claimed;
    slips?.end();
    // They are about to leave, and must not pass for the selection that a stray key has moved.
    this.#lastSelected.clear();
    return headers;
  }
}

export const picker = new Picker();

/** The Inbox of the account that the user is in, or else the first. */
export async function defaultInbox() {
  const [tab, { folders }] = await Promise.all([firstMailTab(), mailbox.tree()]);
  const inboxes = folders.filter(
    ({ key, special_use: uses }) => uses.includes("inbox") || mailbox.state(key).entry?.role === "inbox",
  );
  return (inboxes.find(({ account }) => account === tab?.displayedFolder?.accountId) ?? inboxes.at(0))?.key ?? null;
}

/** Opens the picker on the message that is shown, or else on one of the Inbox. Returns whether there was one. */
export async function tryPicker() {
  const [mailTab, inbox] = await Promise.all([firstMailTab(), defaultInbox()]);
  if (!mailTab) {
    return false;
  }
  if (!(await selectedIn({ id: mailTab.tabId, windowId: mailTab.windowId, type: "mail" })).length) {
    const last = inbox && (await firstPage(await listMessages({ folderId: inbox }))).at(-1);
    if (!last) {
      return false;
    }
    await select(mailTab.tabId, [last.id]);
  }
  const tab = await showTab(mailTab.tabId);
  // The toolbar, which holds the button, needs a moment to appear.
  await sleep(400);
  await picker.open(tab);
  return true;
}
