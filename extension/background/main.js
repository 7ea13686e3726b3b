// Connects the parts. Listeners are added at the top level, so that their events wake a suspended page.

import { reportOf } from "../common/problem.js";
import { text } from "../common/text.js";
import { considerArrivals } from "./features/arrivals.js";
import { button } from "./features/button.js";
import { commands } from "./features/commands.js";
import { passLogOn } from "./features/log.js";
import { addMenus } from "./features/menus.js";
import { confirm, showUnseenMoves } from "./features/notices.js";
import { picker } from "./features/picker.js";
import { followSending } from "./features/sending.js";
import { addShortcuts } from "./features/shortcuts.js";
import { alignTags, takeAsCorrection } from "./features/tags.js";
import { host } from "./host/port.js";
import { memory, recalled, remember } from "./memory.js";
import { followAddressBook } from "./sync/contacts.js";
import { followMailbox } from "./sync/following.js";
import { learner } from "./sync/learning.js";
import { progress } from "./sync/progress.js";
import { noteTagsChanged, shareTagLabels } from "./sync/tags.js";
import { servePages } from "./thunderbird/addon.js";
import { onMessageChanged } from "./thunderbird/messages.js";
import { isBeingTagged, onTagsDefined } from "./thunderbird/tags.js";
import { onSelected } from "./thunderbird/windows.js";
import { whenQuiet } from "./time.js";

// A page repeats this one by itself, so it must not cut short the pause after a failure.
const UNATTENDED = "status";
const RELABEL_MS = 300;

/** @param {{command: keyof typeof commands, details: any}} request */
async function answer({ command, details }) {
  try {
    if (command !== UNATTENDED) {
      host.endPause();
    }
    return { result: await commands[command](details) };
  } catch (error) {
    return { problem: reportOf(error) };
  }
}

servePages(answer, (page) => progress.sendTo(page));
addShortcuts();
onSelected((tab, headers, isWhole) => picker.noteSelected(tab, headers, isWhole));
onTagsDefined(() => shareTagLabels().catch((error) => learner.reportFailure(error)));
onMessageChanged((header, now, before) => {
  if (now.tags) {
    noteTagsChanged(header);
  }
  if (!isBeingTagged(header) && !picker.slips?.noteChanged(header, before)) {
    takeAsCorrection(header, now, before).catch((error) => learner.reportFailure(error));
  }
});
followMailbox({
  arrived: considerArrivals,
  moved: (before, after) => picker.slips?.noteMoved(before, after),
  taught: whenQuiet(RELABEL_MS, () => button.refresh()),
});
followAddressBook();
followSending();
addMenus();
showUnseenMoves();
button.start();
learner.onThorough = () => passLogOn().then(alignTags).then(shareTagLabels);
learner.onRetrained = () => confirm(text("retrained"), true);
learner.start();

// `onInstalled` does not fire for an add-on that was copied into the profile and then turned on.
recalled.then(async () => {
  if (!memory.welcomed) {
    await progress.openDashboard("welcome.html");
    await remember({ welcomed: true });
  }
});
