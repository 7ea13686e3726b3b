// MailMind's entries in Thunderbird's menus.

import { text } from "../../common/text.js";
import { learner } from "../sync/learning.js";
import { progress } from "../sync/progress.js";
import { createMenus } from "../thunderbird/windows.js";
import { picker } from "./picker.js";
import { tagFolder } from "./tags.js";

/** @param {MenuClick} clicked */
const folderIds = ({ selectedFolders = [] }) => selectedFolders.map(({ id }) => id);

/** @type {Record<string, [string, (clicked: MenuClick, tab: Tab) => Promise<unknown>]>} By the title's name. */
const ENTRIES = Object.freeze({
  suggestFolderMenu: ["message_list", ({ selectedMessages }, tab) => picker.open(tab, selectedMessages)],
  reviewFolder: [
    "folder_pane",
    (clicked) => progress.openDashboard(`review.html?folder=${encodeURIComponent(folderIds(clicked)[0] ?? "")}`),
  ],
  tagFolder: ["folder_pane", (clicked) => Promise.all(folderIds(clicked).map(tagFolder))],
  retrainFolder: ["folder_pane", (clicked) => learner.retrain(folderIds(clicked))],
  retrainAll: ["tools_menu", () => learner.retrain()],
});

export function addMenus() {
  const entries = Object.entries(ENTRIES).map(([id, [context]]) => ({ id, title: text(id), contexts: [context] }));
  return createMenus(entries, (clicked, tab) =>
    ENTRIES[clicked.menuItemId][1](clicked, tab).catch((error) => learner.reportFailure(error)),
  );
}
