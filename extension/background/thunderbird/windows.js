// Thunderbird's windows: what is selected, and the add-on's buttons, menus, shortcuts and pages.

import { sleep } from "../time.js";
import { everyMessage } from "./lists.js";

const PICKER_WINDOW = { width: 500, height: 420 };
const [CLOSING_TRIES, CLOSING_PAUSE_MS] = [200, 5];
const [RESTORING_TRIES, LOADING_MS] = [10, 2000];

/** @param {Tab} tab Shortcuts also fire while composing, in the address book and in the calendar. */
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
 * @param {Tab} tab
 * @param {string} folderId
 * @param {number} milliseconds
 */
export async function visitFolder(tab, folderId, milliseconds) {
  const { displayedFolder } = await messenger.mailTabs.get(tab.id);
  await messenger.mailTabs.update(tab.id, { displayedFolderId: folderId });
  await messenger.mailTabs.update(tab.id, { displayedFolderId: displayedFolder?.id ?? folderId });
  await sleep(milliseconds);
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
 * @param {"toolbar" | "header"} button
 * @param {Tab} tab
 * @returns {Promise<boolean>} False if there is no such button.
 */
export function openPopup(button, { windowId }) {
  return (button === "toolbar" ? messenger.action : messenger.messageDisplayAction).openPopup({ windowId });
}

export async function popupClosed() {
  for (let tries = 0; tries < CLOSING_TRIES && messenger.extension.getViews({ type: "popup" }).length; tries++) {
    await sleep(CLOSING_PAUSE_MS);
  }
}

/** @param {string} url */
export function openWindow(url) {
  return messenger.windows.create({ type: "popup", url, allowScriptsToClose: true, ...PICKER_WINDOW });
}

/**
 * It stays when the message changes. Null gives the default.
 *
 * @param {number} tabId
 * @param {string | null} label
 * @param {string | null} title
 */
export async function labelHeaderButton(tabId, label, title) {
  const button = messenger.messageDisplayAction;
  // The tab may have been closed.
  await Promise.allSettled([button.setLabel({ tabId, label }), button.setTitle({ tabId, title })]);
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
    const tab = await messenger.spaces.open(await this.#id);
    await messenger.tabs.update(tab.id, { url, active: true });
  }

  /**
   * @param {string} badgeText
   * @param {string} badgeBackgroundColor
   */
  async setBadge(badgeText, badgeBackgroundColor) {
    await messenger.spaces.update(await this.#id, { title: this.title, badgeText, badgeBackgroundColor });
  }
}
