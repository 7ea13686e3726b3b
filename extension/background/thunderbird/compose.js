// Windows in which a message is being written.

/** @param {Tab | undefined} tab */
export function isComposing(tab) {
  return tab?.type === "messageCompose";
}

/** @param {(tab: Tab) => void} listener */
export function onComposing(listener) {
  messenger.tabs.onCreated.addListener((tab) => isComposing(tab) && listener(tab));
}

/** @param {number} tabId */
export function isOpen(tabId) {
  return messenger.tabs.get(tabId).then(
    () => true,
    () => false,
  );
}

/**
 * Never call this once sending has begun. Thunderbird refills the outgoing fields from the window to answer it, which
 * would undo the expanding of a mailing list and the hiding of an encrypted subject.
 *
 * @param {number} tabId
 */
export async function readDraft(tabId) {
  const details = await messenger.compose.getComposeDetails(tabId);
  const identity = await messenger.identities.get(details.identityId);
  return { ...details, account: identity?.accountId };
}

/**
 * Thunderbird holds the message back until every listener has returned, so this one waits for nothing.
 *
 * @param {number} tabId
 * @param {() => void} listener
 * @returns {() => void} Stops listening.
 */
export function onSendingBegins(tabId, listener) {
  const notify = (/** @type {Tab} */ tab) => {
    if (tab.id === tabId) {
      listener();
    }
  };
  messenger.compose.onBeforeSend.addListener(notify);
  return () => messenger.compose.onBeforeSend.removeListener(notify);
}

/** @param {(tab: Tab, outcome: SendOutcome) => void} listener Also after a failure, and when the user has cancelled. */
export function onSendingEnds(listener) {
  messenger.compose.onAfterSend.addListener(listener);
}
