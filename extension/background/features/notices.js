// Says what MailMind has done, where the user would not see it otherwise.

import { reportOf } from "../../common/problem.js";
import { text } from "../../common/text.js";
import { memory, recalled, remember } from "../memory.js";
import { progress } from "../sync/progress.js";
import { showNotification } from "../thunderbird/addon.js";
import { badgeToolbarButton, labelButton } from "../thunderbird/windows.js";
import { outlasts } from "../time.js";

const SHOWN_MS = 5000;

/**
 * On the toolbar's button for a moment. A message's own window has no such button, and may have closed.
 *
 * @param {string} what
 * @param {Tab} [tab] Where the user is.
 */
export async function confirm(what, tab) {
  if (tab && tab.type !== "mail") {
    return tell(what);
  }
  await Promise.all([labelButton("toolbar", undefined, what, what), badgeToolbarButton("✓")]);
  outlasts("confirmation", SHOWN_MS).then((isLast) => (isLast ? showUnseenMoves() : undefined));
}

/** @param {string} what For what the user must not miss. */
export async function tell(what) {
  await showNotification(text("name"), what);
}

/** @param {unknown} error */
export function tellProblem(error) {
  return tell(reportOf(error).message);
}

/** @param {number} unseenMoves Automatic moves since the user last saw the Log. */
export async function setUnseenMoves(unseenMoves) {
  await remember({ unseenMoves });
  await showUnseenMoves();
}

export async function showUnseenMoves() {
  await recalled;
  const { unseenMoves } = memory;
  progress.report({ unseenMoves });
  const title = unseenMoves ? `${text("suggestFolder")}\n${text("unseenMoves", unseenMoves)}` : null;
  await Promise.all([
    labelButton("toolbar", undefined, null, title),
    badgeToolbarButton(unseenMoves ? String(unseenMoves) : ""),
  ]);
}
