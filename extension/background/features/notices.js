// Says what MailMind has done, where the user would not see it otherwise.

import { text } from "../../common/text.js";
import { memory, recalled, remember } from "../memory.js";
import { progress } from "../sync/progress.js";
import { showNotification } from "../thunderbird/addon.js";
import { badgeToolbarButton, labelButton } from "../thunderbird/windows.js";
import { outlasts } from "../time.js";

const [CONFIRMED_MS, WARNED_MS] = [5000, 30_000];

/**
 * @param {string} what
 * @param {boolean} mayBeAway The user may not be looking at a tab that has the toolbar's button.
 */
export async function confirm(what, mayBeAway = false) {
  await showOnButton(what, what, "✓", CONFIRMED_MS);
  await (mayBeAway && showNotification(text("name"), what));
}

/**
 * The desktop may show no notifications, so the button says it too.
 *
 * @param {string} inShort
 * @param {string} inFull
 */
export async function warn(inShort, inFull) {
  await showOnButton(inShort, inFull, "!", WARNED_MS);
  await showNotification(text("name"), inFull);
}

/**
 * @param {string} label
 * @param {string} title
 * @param {string} badge
 * @param {number} milliseconds
 */
async function showOnButton(label, title, badge, milliseconds) {
  outlasts("notice", milliseconds).then((isLast) => (isLast ? showUnseenMoves() : undefined));
  // The space keeps the badge off the label's last letter.
  await Promise.all([labelButton("toolbar", undefined, `${label}\u2002`, title), badgeToolbarButton(badge)]);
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
