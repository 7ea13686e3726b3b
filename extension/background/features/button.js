// The button's label names the best folder, and a shortcut files there at once.

import { text } from "../../common/text.js";
import { mayRead } from "../sync/landmarks.js";
import { mailbox } from "../sync/mailbox.js";
import { labelButton, onDisplayed, selectedIn } from "../thunderbird/windows.js";
import { file, shortName } from "./filing.js";
import { confirm } from "./notices.js";
import { picker } from "./picker.js";
import { isSure, suggest } from "./suggesting.js";

// Reading a larger one would stall the window while it shows the message.
const LARGEST = 2e6;

class Button {
  /** @type {Map<number, {header: MessageHeader, best: Promise<Host.Suggestion | null>}>} By tab. */
  #shown = new Map();
  /** @type {Set<number>} */
  #moving = new Set();

  start() {
    onDisplayed(
      (tab, headers) => this.#display(tab.id, headers),
      (tabId) => this.#shown.delete(tabId),
    );
  }

  /** After the host has learned something. */
  refresh() {
    this.#shown.forEach(({ header }, tabId) => this.#label(tabId, header));
  }

  /**
   * With no confident suggestion, or if the move fails, the picker opens instead.
   *
   * @param {Tab} tab
   */
  async fileInBest(tab) {
    const headers = await selectedIn(tab);
    const [header] = headers;
    if (!header || this.#moving.has(header.id)) {
      return;
    }
    this.#moving.add(header.id);
    try {
      const entry = this.#shown.get(tab.id);
      // Several messages have no label, so the user has not seen where they would go.
      const best =
        headers.length === 1 && (await (entry?.header.id === header.id ? entry.best : confidentFolder(header)));
      await (best ? fileAndConfirm(header, best.key, tab) : picker.open(tab));
    } finally {
      this.#moving.delete(header.id);
    }
  }

  /**
   * @param {number} tabId
   * @param {MessageHeader[]} headers
   */
  #display(tabId, headers) {
    // A label stays when the message changes, and must not name the last message's folder.
    this.#shown.delete(tabId);
    labelButton("header", tabId, null, null);
    if (headers.length === 1 && headers[0].size <= LARGEST && mailbox.stateOf(headers[0]).status) {
      this.#label(tabId, headers[0]);
    }
  }

  /**
   * @param {number} tabId
   * @param {MessageHeader} header
   */
  async #label(tabId, header) {
    // Mail in an excluded folder is read only when the user asks about it.
    const isRead = mayRead(mailbox.stateOf(header), [header]).catch(() => false);
    const entry = { header, best: isRead.then((yes) => (yes ? confidentFolder(header) : null)) };
    this.#shown.set(tabId, entry);
    const best = await entry.best;
    const name = best && (await shortName(best.key));
    if (this.#shown.get(tabId) === entry) {
      const title = best && text("suggestFolderNamed", best.path);
      await labelButton("header", tabId, name && text("suggestFolderLabel", name), title);
    }
  }
}

export const button = new Button();

/** @param {MessageHeader} header */
async function confidentFolder(header) {
  const ranking = await suggest([header]).catch(() => null);
  return ranking && !ranking.unsure && isSure(ranking.folders[0]) ? ranking.folders[0] : null;
}

/**
 * @param {MessageHeader} header
 * @param {string} destination
 * @param {Tab} tab
 */
async function fileAndConfirm(header, destination, tab) {
  try {
    await file("message", [{ headers: [header], destination }]);
  } catch (failure) {
    return picker.open(tab, { failure });
  }
  await confirm(text("filedOne", (await shortName(destination)) ?? ""), tab.type !== "mail");
}
