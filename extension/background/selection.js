// Which messages the picker is about, and where it opens.

import { everyMessage, firstPage, listMessages } from "../common/messages.js";
import { allFolders } from "./folders.js";
import { endPause } from "./host.js";
import { suggest } from "./suggesting.js";

const WINDOW = { width: 500, height: 420 };
// A popup that has not asked by then never opened.
const CLAIM_MS = 5000;

/**
 * The host is asked while the popup is still loading.
 *
 * @param {Promise<MessageHeader[]>} headers
 */
function prepare(headers) {
  endPause();
  const ranking = headers.then((found) => (found.length ? suggest(found) : null));
  // The picker shows a failure, if it opens.
  ranking.catch(() => {});
  return { headers, ranking, time: Date.now(), claimed: false };
}

/** @type {ReturnType<typeof prepare> | undefined} */
let opening;

/**
 * In a mail tab this is the whole selection, with every message of a collapsed thread.
 *
 * @param {number | undefined} tabId
 */
export function selectedIn(tabId) {
  return everyMessage(messenger.messageDisplay.getDisplayedMessages(tabId)).catch(() => []);
}

/** What was selected when the picker was asked for, however the selection has changed since. */
export function claimSelection() {
  // A click on the button opens the picker without a word to this page.
  if (!opening || opening.claimed || Date.now() - opening.time > CLAIM_MS) {
    const active = messenger.tabs.query({ active: true, lastFocusedWindow: true });
    opening = prepare(active.then(([tab]) => selectedIn(tab?.id)));
  }
  opening.claimed = true;
  return opening.headers;
}

/** For the selection that was claimed last. */
export function claimedRanking() {
  return opening?.ranking;
}

/**
 * @param {Tab} tab
 * @param {MessageList} [clicked] A context menu may be about messages that are not selected.
 */
export async function openPicker(tab, clicked) {
  const listing = clicked ? Promise.resolve(clicked) : messenger.messageDisplay.getDisplayedMessages(tab.id);
  opening = prepare(everyMessage(listing).catch(() => []));
  const { messages } = await listing.catch(() => ({ messages: [] }));
  const isOnScreen = tab.type !== "mail" || (await messenger.mailTabs.get(tab.id)).messagePaneVisible;
  // The header's button is hidden unless one message is shown, and the user may have removed the toolbar's.
  const buttons = [
    ...(messages.length === 1 && isOnScreen && !clicked ? [messenger.messageDisplayAction] : []),
    messenger.action,
  ];
  for (const button of buttons) {
    if (await button.openPopup({ windowId: tab.windowId })) {
      return;
    }
  }
  await messenger.windows.create({ type: "popup", url: "/picker/picker.html", allowScriptsToClose: true, ...WINDOW });
}

/** The Inbox of the account that the user is in, or else the first. */
export async function defaultInbox() {
  const [tab] = await messenger.mailTabs.query({});
  const inboxes = (await allFolders()).filter(
    ({ path, special_use: uses }) => uses.includes("inbox") || path === "Inbox",
  );
  return (inboxes.find(({ account }) => account === tab?.displayedFolder?.accountId) ?? inboxes[0])?.key ?? null;
}

/** Opens the picker on the message that is shown, or else on one of the Inbox. Returns whether there was one. */
export async function tryPicker() {
  const [[mailTab], inbox] = await Promise.all([messenger.mailTabs.query({}), defaultInbox()]);
  if (!mailTab) {
    return false;
  }
  if (!(await selectedIn(mailTab.tabId)).length) {
    const last = inbox && (await firstPage(await listMessages({ folderId: inbox }))).at(-1);
    if (!last) {
      return false;
    }
    await messenger.mailTabs.setSelectedMessages(mailTab.tabId, [last.id]);
  }
  const tab = await messenger.tabs.update(mailTab.tabId, { active: true });
  // The header, which holds the button, needs a moment to appear.
  await new Promise((resolve) => setTimeout(resolve, 400));
  await openPicker(tab);
  return true;
}
