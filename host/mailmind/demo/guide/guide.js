// Thunderbird indexes an mbox only when its folder is shown, and until then it lists as empty.
// So this shows each folder of the sample once, and ends on a message in the Inbox.

const PATIENCE = 100;

/**
 * @template T
 * @param {() => Promise<T>} attempt
 */
async function eventually(attempt) {
  for (let tries = 0; tries < PATIENCE; tries++) {
    const result = await attempt().catch(() => null);
    if (result) {
      return result;
    }
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  return null;
}

async function openSample() {
  const tab = await eventually(async () => (await messenger.mailTabs.query({}))[0]);
  const folders = await messenger.folders.query({ isRoot: false });
  const inbox = folders.find(({ name }) => name === "Inbox");
  if (!tab || !inbox) {
    return;
  }
  for (const { id } of [...folders, inbox]) {
    await eventually(async () => {
      await messenger.mailTabs.update(tab.tabId, { displayedFolderId: id });
      return messenger.folders.getFolderInfo(id);
    });
  }
  const { messages } = await messenger.messages.list(inbox.id);
  await messenger.mailTabs.setSelectedMessages(tab.tabId, [messages[messages.length - 1].id]);
  await messenger.tabs.update(tab.tabId, { active: true });
}

messenger.runtime.onInstalled.addListener(openSample);
