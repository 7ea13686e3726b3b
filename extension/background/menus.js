// MailMind's entries in Thunderbird's menus.

import { text } from "../common/text.js";
import { reportFailure, retrain } from "./learning.js";
import { openDashboard } from "./progress.js";
import { openPicker } from "./selection.js";
import { tagFolder } from "./tags.js";

/** @type {Record<string, [string, (clicked: MenuClick, tab: Tab) => Promise<unknown>]>} By the title's name. */
const ENTRIES = {
  suggestFolderMenu: ["message_list", ({ selectedMessages }, tab) => openPicker(tab, selectedMessages)],
  reviewFolder: [
    "folder_pane",
    ({ selectedFolders }) => openDashboard(`review.html?folder=${encodeURIComponent(selectedFolders?.[0].id ?? "")}`),
  ],
  tagFolder: ["folder_pane", ({ selectedFolders = [] }) => Promise.all(selectedFolders.map(({ id }) => tagFolder(id)))],
  retrainFolder: ["folder_pane", ({ selectedFolders }) => retrain(selectedFolders?.map(({ id }) => id))],
  retrainAll: ["tools_menu", () => retrain()],
};

export async function createMenus() {
  messenger.menus.onClicked.addListener((clicked, tab) =>
    ENTRIES[clicked.menuItemId][1](clicked, tab).catch(reportFailure),
  );
  await messenger.menus.removeAll();
  for (const [id, [context]] of Object.entries(ENTRIES)) {
    messenger.menus.create({ id, title: text(id), contexts: [context] });
  }
}
