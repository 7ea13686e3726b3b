// What Thunderbird gives any add-on: texts, storage, alarms, ports, and the way from a page to the background page.

/**
 * @param {string} name
 * @param {string[]} values
 */
export function translated(name, values) {
  return messenger.i18n.getMessage(name, values);
}

/**
 * @template {object} Values
 * @param {Values} defaults
 */
export function loadValues(defaults) {
  return messenger.storage.local.get(defaults);
}

/** @param {object} values */
export function saveValues(values) {
  return messenger.storage.local.set(values);
}

/**
 * @param {string} title
 * @param {string} message
 */
export function showNotification(title, message) {
  return messenger.notifications.create({ type: "basic", iconUrl: "/icons/mailmind.svg", title, message });
}

export function startHost() {
  return messenger.runtime.connectNative("mailmind");
}

/**
 * Unlike a timer, an alarm wakes a suspended page.
 *
 * @param {string} name
 * @param {{when?: number, periodInMinutes?: number}} time
 */
export function setAlarm(name, time) {
  messenger.alarms.create(name, time);
}

/**
 * A notification has no buttons, so a click on it accepts.
 *
 * @param {string} title
 * @param {string} message
 * @param {() => unknown} accept
 */
export async function offerInNotification(title, message, accept) {
  const { onClicked } = messenger.notifications;
  const offered = await showNotification(title, message);
  onClicked.addListener(function listener(id) {
    if (id === offered) {
      onClicked.removeListener(listener);
      accept();
    }
  });
}

/** @param {(name: string) => void} listener */
export function onAlarm(listener) {
  messenger.alarms.onAlarm.addListener(({ name }) => listener(name));
}

/**
 * @param {number} seconds
 * @param {() => void} listener
 */
export function onUserAway(seconds, listener) {
  messenger.idle.setDetectionInterval(seconds);
  messenger.idle.onStateChanged.addListener((state) => state === "idle" && listener());
}

/**
 * In the background page.
 *
 * @param {(request: any) => Promise<unknown>} answer
 * @param {(page: Port) => void} onConnect
 */
export function servePages(answer, onConnect) {
  messenger.runtime.onMessage.addListener(answer);
  // Pages share this process. Copies stand in for a message, because a page's objects die with it.
  Object.assign(window, { answer: (/** @type {unknown} */ request) => answer(structuredClone(request)) });
  messenger.runtime.onConnect.addListener(onConnect);
  // Without a listener, Thunderbird does not load the background page at its start.
  messenger.runtime.onStartup.addListener(() => {});
}

/** @param {object} request */
export async function askBackground(request) {
  // A message would wait for Thunderbird's window, which is busy showing the page. But only a message wakes.
  const answer = messenger.extension.getBackgroundPage()?.answer ?? messenger.runtime.sendMessage;
  return structuredClone(await answer(request));
}

export function connectToBackground() {
  return messenger.runtime.connect();
}

/**
 * @param {string} filename
 * @param {Blob} content
 */
export async function offerDownload(filename, content) {
  try {
    await messenger.downloads.download({ url: URL.createObjectURL(content), filename, saveAs: true });
  } catch (error) {
    if (!/cancel/i.test(/** @type {Error} */ (error).message)) {
      throw error;
    }
  }
}
