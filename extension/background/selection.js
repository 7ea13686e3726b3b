// Which messages the picker is about, and where it opens.

import { everyMessage } from "../common/messages.js";
import { allFolders } from "./folders.js";

const WINDOW = { width: 500, height: 420 };
// A popup that has not asked by then never opened.
const CLAIM_MS = 5000;

/** @type {{headers: Promise<MessageHeader[]>, time: number} | null} */
let pending = null;

/**
 * In a mail tab this is the whole selection, with every message of a collapsed thread.
 *
 * @param {number | undefined} tabId
 */
export function selectedIn(tabId) {
  return everyMessage(messenger.messageDisplay.getDisplayedMessages(tabId)).catch(() => []);
}

/**
 * What was selected when the picker was asked for, however the selection has changed since.
 *
 * @param {number | undefined} tabId For a picker that was opened by its button.
 */
export function claimSelection(tabId) {
  const claimed = pending && Date.now() - pending.time < CLAIM_MS ? pending.headers : selectedIn(tabId);
  pending = null;
  return claimed;
}

/**
 * @param {Tab} tab
 * @param {MessageList} [clicked] A context menu may be about messages that are not selected.
 */
export async function openPicker(tab, clicked) {
  const listing = clicked ? Promise.resolve(clicked) : messenger.messageDisplay.getDisplayedMessages(tab.id);
  pending = { headers: everyMessage(listing).catch(() => []), time: Date.now() };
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
    const list = inbox ? await messenger.messages.list(inbox) : null;
    await (list?.id && messenger.messages.abortList(list.id));
    const last = list?.messages.at(-1);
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
