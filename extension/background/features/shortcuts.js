// What the keyboard shortcuts do. manifest.json has their keys.

import { reportOf } from "../../common/problem.js";
import { text, undoneInWords } from "../../common/text.js";
import { mailbox } from "../sync/mailbox.js";
import { isComposing } from "../thunderbird/compose.js";
import { onShortcut, openInOwnWindow, shownFolder, showsMail } from "../thunderbird/windows.js";
import { unlessBusy } from "../time.js";
import { button } from "./button.js";
import { confirm, warn } from "./notices.js";
import { picker } from "./picker.js";
import { undo } from "./undoing.js";

/** @type {Record<string, (tab: Tab) => unknown>} They fire in every window and tab. */
const SHORTCUTS = Object.freeze({
  pick: (tab) => (showsMail(tab) || isComposing(tab)) && picker.open(tab),
  "file-in-best": (tab) => showsMail(tab) && button.fileInBest(tab),
  "go-to-folder": (tab) => !isComposing(tab) && picker.open(tab, { isToGo: true }),
  review: async (tab) => !isComposing(tab) && review((await shownFolder(tab))?.id),
  // A key that is held down must not leave a queue of undos behind.
  undo: (tab) => !isComposing(tab) && unlessBusy("undo key", () => undoLast(tab)),
});

export function addShortcuts() {
  onShortcut((name, tab) => SHORTCUTS[name](tab));
}

/** @param {string | null | undefined} folderId For none, or for a view of several folders, the Inbox is reviewed. */
export async function review(folderId) {
  const isReal = (await mailbox.tree()).folders.some(({ key, virtual }) => key === folderId && !virtual);
  await openInOwnWindow(`/dashboard/review.html${isReal ? `?folder=${encodeURIComponent(folderId ?? "")}` : ""}`);
}

/** @param {Tab} tab */
async function undoLast(tab) {
  try {
    const undone = await undo(null);
    const isWhole = undone && undone.back === undone.all;
    await (isWhole
      ? confirm(undoneInWords(undone), tab.type !== "mail")
      : warn(text("notUndone"), undoneInWords(undone)));
  } catch (error) {
    await warn(text("notUndone"), reportOf(error).message);
  }
}
