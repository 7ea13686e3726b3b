// Listeners are added at the top level, so that their events wake a suspended page.

import { reportOf } from "../common/problem.js";
import { commands } from "./commands.js";
import { followAddressBook } from "./contacts.js";
import { followMailbox } from "./following.js";
import { endPause } from "./host.js";
import { reportFailure, startLearning } from "./learning.js";
import { memory, recalled, remember } from "./memory.js";
import { createMenus } from "./menus.js";
import { openDashboard, sendProgressTo } from "./progress.js";
import { openPicker } from "./selection.js";
import { fileInBest, followDisplay } from "./shortcut.js";
import { followTags } from "./tags.js";

// A page repeats this one by itself, so it must not cut short the pause after a failure.
const UNATTENDED = "status";

/** @param {{command: string, details: object}} request */
async function answer({ command, details }) {
  try {
    if (command !== UNATTENDED) {
      endPause();
    }
    return { result: await commands[command](details) };
  } catch (error) {
    return { problem: reportOf(error) };
  }
}

messenger.runtime.onMessage.addListener(answer);
// Pages share this process. Copies stand in for a message, because a page's objects die with it.
Object.assign(window, { answer: (/** @type {any} */ request) => answer(structuredClone(request)) });
messenger.runtime.onConnect.addListener(sendProgressTo);
messenger.commands.onCommand.addListener((name, tab) => (name === "pick" ? openPicker(tab) : fileInBest(tab)));

// `onInstalled` does not fire for an add-on that was copied into the profile and then turned on.
recalled.then(async () => {
  if (!memory.welcomed) {
    await openDashboard("welcome.html");
    await remember({ welcomed: true });
  }
});
// Without a listener, Thunderbird does not load this page at its start.
messenger.runtime.onStartup.addListener(() => {});

createMenus();
followMailbox();
followAddressBook();
followDisplay();
followTags(reportFailure);
startLearning();
