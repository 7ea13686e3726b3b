// Listeners are added at the top level, so that their events wake a suspended page.

import { reportOf } from "../common/problem.js";
import { text } from "../common/text.js";
import { commands } from "./commands.js";
import { followMailbox } from "./following.js";
import { learnFolders, retrain } from "./learning.js";
import { openDashboard, sendProgressTo } from "./progress.js";

messenger.runtime.onMessage.addListener(async ({ command, details }) => {
  try {
    return { result: await commands[command](details) };
  } catch (error) {
    return { problem: reportOf(error) };
  }
});
messenger.runtime.onConnect.addListener(sendProgressTo);

// `onInstalled` does not fire for an add-on that was copied into the profile and then turned on.
messenger.storage.local.get({ welcomed: false }).then(async ({ welcomed }) => {
  if (!welcomed) {
    await openDashboard();
    await messenger.storage.local.set({ welcomed: true });
  }
});
// Without a listener, Thunderbird does not load this page at its start.
messenger.runtime.onStartup.addListener(() => {});

messenger.menus.onClicked.addListener(({ selectedFolders }) => retrain(selectedFolders?.map(({ id }) => id)));
messenger.menus.removeAll().then(() => {
  messenger.menus.create({ id: "retrain-folder", title: text("retrainFolder"), contexts: ["folder_pane"] });
  messenger.menus.create({ id: "retrain-all", title: text("retrainAll"), contexts: ["tools_menu"] });
});

followMailbox();
learnFolders();
