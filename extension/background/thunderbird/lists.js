// Listing messages.

import { dateOf, keyOf } from "../../common/keys.js";

// Thunderbird's window stands still while it fills a page, for 1 to 4 ms a message. Its own pages hold 100.
const PAGE = 25;

/** @param {MessageQuery} query */
export function listMessages(query) {
  // Paging by time would set a timer for every message.
  return messenger.messages.query({ messagesPerPage: PAGE, autoPaginationTimeout: 0, ...query });
}

/**
 * @param {MessageList} list
 * @param {number} least Shorter pages are joined.
 * @returns {AsyncGenerator<MessageHeader[]>}
 */
export async function* pages(list, least = 0) {
  let page = list.messages;
  try {
    while (list.id) {
      if (page.length >= least) {
        yield page;
        page = [];
      }
      list = await messenger.messages.continueList(list.id);
      page = [...page, ...list.messages];
    }
    yield page;
  } finally {
    // A list that nobody reads any more would go on filling itself.
    if (list.id) {
      await messenger.messages.abortList(list.id).catch(() => {});
    }
  }
}

/** @param {MessageList} list The rest is not listed. */
export async function firstPage(list) {
  for await (const page of pages(list)) {
    return page;
  }
  return [];
}

/** @param {MessageList | Promise<MessageList>} list */
export async function everyMessage(list) {
  return (await Array.fromAsync(pages(await list))).flat();
}

/**
 * Finds messages again after a move has given them new ids.
 *
 * @param {string} folderId
 * @param {string[]} keys
 * @returns {Promise<MessageHeader[]>} One for each time that a key is given.
 */
export async function findMessages(folderId, keys) {
  const dates = keys.map(dateOf).sort((a, b) => a.getTime() - b.getTime());
  const [fromDate, toDate] = [dates.at(0), dates.at(-1)];
  const wanted = Map.groupBy(keys, (key) => key);
  const inSpan = await everyMessage(listMessages({ folderId, fromDate, toDate }));
  return inSpan.filter((header) => wanted.get(keyOf(header))?.pop());
}
