// The button's label names the best folder, and a shortcut files there at once.

import { text } from "../common/text.js";
import { file } from "./filing.js";
import { watched } from "./folders.js";
import { openPicker, selectedIn } from "./selection.js";
import { suggest } from "./suggesting.js";

// Of all mail from here up, filed or not, nearly nine in ten goes to the first folder.
const CONFIDENT = 0.7;
const LONGEST_NAME = 20;
// Reading a larger one would stall the window while it shows the message.
const LARGEST = 2e6;

/** @typedef {import("./suggesting.js").Suggestion} Suggestion */

/** @type {Map<number, {id: number, best: Promise<Suggestion | null>}>} By tab. */
const shown = new Map();
const moving = new Set();

export function followDisplay() {
  messenger.messageDisplay.onMessagesDisplayed.addListener((tab, { messages }) => label(tab.id, messages));
  messenger.tabs.onRemoved.addListener((tabId) => shown.delete(tabId));
}

/** @param {MessageHeader[]} headers */
async function confidentFolder(headers) {
  const { folders } = await suggest(headers).catch(() => ({ folders: [] }));
  return folders[0]?.probability >= CONFIDENT ? folders[0] : null;
}

/**
 * @param {number} tabId
 * @param {MessageHeader[]} headers
 */
async function label(tabId, headers) {
  const [header] = headers;
  // A label stays when the message changes, and must not name the last message's folder.
  const cleared = setLabel(tabId, null);
  shown.delete(tabId);
  // Mail in an excluded folder is read only when the user asks about it.
  if (headers.length === 1 && watched.has(header.folder?.id ?? "") && header.size <= LARGEST) {
    const entry = { id: header.id, best: confidentFolder(headers) };
    shown.set(tabId, entry);
    const [best] = await Promise.all([entry.best, cleared]);
    if (best && shown.get(tabId) === entry) {
      await setLabel(tabId, best);
    }
  }
}

/**
 * @param {number} tabId
 * @param {Suggestion | null} best
 */
async function setLabel(tabId, best) {
  const name = [...(best?.path.split("/").at(-1) ?? "")];
  const short = name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME - 1).join("")}…` : name.join("");
  const { messageDisplayAction: button } = messenger;
  // The tab may have been closed.
  await Promise.allSettled([
    button.setLabel({ tabId, label: best && text("suggestFolderLabel", short) }),
    button.setTitle({ tabId, title: best && text("suggestFolderNamed", best.path) }),
  ]);
}

/**
 * With no confident suggestion, or if the move fails, the picker opens instead.
 *
 * @param {Tab} tab
 */
export async function fileInBest(tab) {
  const headers = await selectedIn(tab.id);
  const [header] = headers;
  if (!header || moving.has(header.id)) {
    return;
  }
  moving.add(header.id);
  try {
    // Several messages have no label, so the user has not seen where they would go.
    const entry = headers.length === 1 ? shown.get(tab.id) : null;
    const best = await (entry?.id === header.id ? entry.best : headers.length === 1 && confidentFolder(headers));
    if (best) {
      await file([header.id], best.key).catch(() => openPicker(tab));
    } else {
      await openPicker(tab);
    }
  } finally {
    moving.delete(header.id);
  }
}
