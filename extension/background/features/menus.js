// MailMind's entries in Thunderbird's menus.

import { text } from "../../common/text.js";
import { learner } from "../sync/learning.js";
import { createMenus } from "../thunderbird/windows.js";
import { picker } from "./picker.js";
import { review } from "./shortcuts.js";
import { tagFolder } from "./tags.js";

/** @param {MenuClick} clicked */
const folderIds = ({ selectedFolders = [] }) => selectedFolders.map(({ id }) => id);

/** @type {Record<string, [string, (clicked: MenuClick, tab: Tab) => Promise<unknown>]>} By the title's name. */
const ENTRIES = Object.freeze({
  suggestFolderMenu: ["message_list", ({ selectedMessages }, tab) => picker.open(tab, { clicked: selectedMessages })],
  reviewFolder: ["folder_pane", (clicked) => review(folderIds(clicked)[0])],
  tagFolder: ["folder_pane", (clicked) => Promise.all(folderIds(clicked).map(tagFolder))],
  retrainFolder: ["folder_pane", (clicked) => learner.retrain(folderIds(clicked))],
  goToMenu: ["tools_menu", (_, tab) => picker.open(tab, { isToGo: true })],
  retrainAll: ["tools_menu", () => learner.retrain()],
});

export function addMenus() {
  const entries = Object.entries(ENTRIES).map(([id, [context]]) => ({ id, title: text(id), contexts: [context] }));
  return createMenus(entries, (clicked, tab) =>
    ENTRIES[clicked.menuItemId][1](clicked, tab).catch((error) => learner.reportFailure(error)),
  );
}
