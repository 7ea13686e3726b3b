// Thunderbird's windows: what is selected, and the add-on's buttons, menus, shortcuts and pages.

import { askUntil, inTurn, sleep } from "../time.js";
import { everyMessage } from "./lists.js";

const PICKER_WINDOW = { width: 500, height: 420 };
const DASHBOARD_WINDOW = { width: 1100, height: 720 };
const UNTIL_CLOSED = { tries: 200, pauseMs: 5 };
const [RED, BLUE] = ["#c4321a", "#1a63c4"];
const [RESTORING_TRIES, LOADING_MS] = [10, 2000];

/** @typedef {"toolbar" | "header" | "compose"} ButtonName */

/** @param {ButtonName} name */
function buttonCalled(name) {
  return { toolbar: messenger.action, header: messenger.messageDisplayAction, compose: messenger.composeAction }[name];
}

/** @param {Tab} tab */
export function showsMail({ type }) {
  return type === "mail" || type === "messageDisplay";
}

export async function activeTab() {
  return (await messenger.tabs.query({ active: true, lastFocusedWindow: true })).at(0);
}

/**
 * With every message of a collapsed thread. With the message pane hidden, a mail tab has a selection and displays none.
 *
 * @param {Tab | undefined} tab
 */
export function selectedIn(tab) {
  const { mailTabs, messageDisplay } = messenger;
  const list =
    tab?.type === "mail" ? mailTabs.getSelectedMessages(tab.id) : messageDisplay.getDisplayedMessages(tab?.id);
  return everyMessage(list).catch(() => []);
}

/**
 * @param {number} tabId Of a mail tab.
 * @param {number[]} messageIds
 */
export function select(tabId, messageIds) {
  return messenger.mailTabs.setSelectedMessages(tabId, messageIds);
}

/**
 * Showing a folder is the only way to have Thunderbird sync it.
 *
 * @param {string} folderId
 * @param {number} milliseconds
 */
export async function visitFolder(folderId, milliseconds) {
  const tab = await firstMailTab();
  if (tab) {
    await messenger.mailTabs.update(tab.tabId, { displayedFolderId: folderId });
    await messenger.mailTabs.update(tab.tabId, { displayedFolderId: tab.displayedFolder?.id ?? folderId });
    await sleep(milliseconds);
  }
}

/** @param {Tab | undefined} tab */
export async function shownFolder(tab) {
  return tab?.type === "mail" ? (await messenger.mailTabs.get(tab.id)).displayedFolder : undefined;
}

/**
 * @param {Tab | undefined} tab Where the user is, which need not be a mail tab.
 * @param {string} folderId
 * @param {boolean} inNewTab
 */
export async function showFolder(tab, folderId, inNewTab) {
  const tabId = tab?.type === "mail" ? tab.id : (await firstMailTab())?.tabId;
  const shown = await (inNewTab || tabId === undefined
    ? messenger.mailTabs.create({ displayedFolderId: folderId })
    : messenger.mailTabs.update(tabId, { displayedFolderId: folderId }));
  await showTab(shown.tabId);
  await messenger.windows.update(shown.windowId, { focused: true });
}

/** @param {number} messageId Thunderbird marks it as read, as for any message that the user opens. */
export async function openMessage(messageId) {
  await messenger.messageDisplay.open({ messageId });
}

export async function firstMailTab() {
  return (await messenger.mailTabs.query({})).at(0);
}

/** @param {number} tabId */
export function showTab(tabId) {
  return messenger.tabs.update(tabId, { active: true });
}

/**
 * After an arrow key, this comes a quarter of a second late.
 *
 * @param {(tab: Tab, firstPage: MessageHeader[], isWhole: boolean) => void} listener
 */
export function onSelected(listener) {
  messenger.mailTabs.onSelectedMessagesChanged.addListener((tab, { id, messages }) => {
    if (id) {
      messenger.messages.abortList(id).catch(() => {});
    }
    listener(tab, messages, !id);
  });
}

/**
 * @param {(tab: Tab, firstPage: MessageHeader[]) => void} displayed
 * @param {(tabId: number) => void} closed
 */
export function onDisplayed(displayed, closed) {
  messenger.messageDisplay.onMessagesDisplayed.addListener((tab, { messages }) => displayed(tab, messages));
  messenger.tabs.onRemoved.addListener(closed);
}

/** @param {(name: string, tab: Tab) => void} listener */
export function onShortcut(listener) {
  messenger.commands.onCommand.addListener(listener);
}

/**
 * Thunderbird also reports success for a button that a style sheet hides, though nothing opens.
 *
 * @param {ButtonName} button
 * @param {Tab} tab
 * @returns {Promise<boolean>} False if there is no such button.
 */
export function openPopup(button, { windowId }) {
  return buttonCalled(button).openPopup({ windowId });
}

export function popupClosed() {
  const popups = () => messenger.extension.getViews({ type: "popup" });
  return askUntil(popups, ({ length }) => !length, UNTIL_CLOSED);
}

/** @param {string} url */
export function openWindow(url) {
  return messenger.windows.create({ type: "popup", url, allowScriptsToClose: true, ...PICKER_WINDOW });
}

/**
 * Thunderbird gives the keyboard to a window that an add-on opens, and never to a tab. An open one is used again.
 *
 * @param {string} url Of a page of the dashboard.
 */
export async function openInOwnWindow(url) {
  const inWindows = await messenger.tabs.query({ windowType: "popup" });
  const open = inWindows.find((tab) => tab.url?.startsWith(`${location.origin}/dashboard/`));
  if (open) {
    await messenger.tabs.update(open.id, { url });
    await messenger.windows.update(open.windowId, { focused: true });
  } else {
    await messenger.windows.create({ type: "popup", url, ...DASHBOARD_WINDOW });
  }
}

/**
 * It stays when the message changes. Null gives the default.
 *
 * @param {ButtonName} name
 * @param {number | undefined} tabId With none, in all tabs.
 * @param {string | null} label
 * @param {string | null} title
 */
export async function labelButton(name, tabId, label, title) {
  const button = buttonCalled(name);
  // The tab may have been closed.
  await Promise.allSettled([button.setLabel({ tabId, label }), button.setTitle({ tabId, title })]);
}

/** @param {string} text */
export async function badgeToolbarButton(text) {
  await Promise.all([
    messenger.action.setBadgeText({ text }),
    messenger.action.setBadgeBackgroundColor({ color: BLUE }),
  ]);
}

/**
 * @param {{id: string, title: string, contexts: string[]}[]} entries
 * @param {(clicked: MenuClick, tab: Tab) => void} listener
 */
export async function createMenus(entries, listener) {
  messenger.menus.onClicked.addListener(listener);
  await messenger.menus.removeAll();
  entries.forEach((entry) => messenger.menus.create(entry));
}

/** MailMind's button in the spaces toolbar, and the tab that it opens. */
export class Space {
  #id;

  /**
   * @param {string} url
   * @param {string} title
   */
  constructor(url, title) {
    this.url = url;
    this.title = title;
    // The button outlives a suspended background page, but not a restart.
    const own = messenger.spaces.query({ isSelfOwned: true });
    this.#id = own.then(async ([found]) => (found ?? (await messenger.spaces.create("mailmind", url, { title }))).id);
    messenger.runtime.onInstalled.addListener(({ reason }) => reason === "update" && this.#closeDeadTabs());
  }

  /** After an upgrade, Thunderbird restores the tab before the add-on has started, and it stays dead for good. */
  async #closeDeadTabs() {
    let hasLivePage = false;
    messenger.runtime.onConnect.addListener(
      ({ sender }) => (hasLivePage ||= Boolean(sender?.url?.includes("/dashboard/"))),
    );
    for (let tries = 0; tries < RESTORING_TRIES && !hasLivePage; tries++) {
      const tabs = await messenger.tabs.query({ spaceId: await this.#id });
      await sleep(LOADING_MS);
      if (tabs.length && !hasLivePage) {
        return messenger.tabs.remove(tabs.map(({ id }) => id));
      }
    }
  }

  /** @param {string} url */
  async open(url) {
    const id = await this.#id;
    await inTurn("space", async () => {
      const before = await messenger.tabs.query({ spaceId: id });
      // A new tab loads the space's own page, and may do so after it has been told to load another.
      await messenger.spaces.update(id, { url });
      const tab = await messenger.spaces.open(id).finally(() => messenger.spaces.update(id, { url: this.url }));
      if (before.some((one) => one.id === tab.id)) {
        await messenger.tabs.update(tab.id, { url, active: true });
      }
    });
  }

  /**
   * @param {string} badgeText
   * @param {boolean} isWarning
   */
  async setBadge(badgeText, isWarning) {
    const [id, badgeBackgroundColor] = [await this.#id, isWarning ? RED : BLUE];
    await inTurn("space", () => messenger.spaces.update(id, { title: this.title, badgeText, badgeBackgroundColor }));
  }
}
