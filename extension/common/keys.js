// Names for a message that survive moves and restarts, as Thunderbird's `id` does not.

const MAX_NAME = 300;

/**
 * The date and the sender part messages that share a Message-ID.
 *
 * @param {MessageHeader} header
 */
export function keyOf(header) {
  // The address alone, because Thunderbird may show one sender's name in several ways.
  const sender = header.author.slice(header.author.lastIndexOf("<") + 1).slice(0, MAX_NAME / 2);
  return `${header.date.getTime() / 1000} ${header.headerMessageId.slice(0, MAX_NAME)} ${sender}`.toWellFormed();
}

/**
 * A key's date in seconds and its hash. That finds the message in a folder, and does not say who wrote it.
 *
 * @param {string} key
 */
export function traceOf(key) {
  return `${parseFloat(key)} ${hashOf(key)}`;
}

/**
 * It tells a message again and says nothing about it. Marks are stored.
 *
 * @param {MessageHeader} header
 */
export function markOf(header) {
  return hashOf(keyOf(header));
}

/** @param {string} text Gives its 32-bit FNV-1a hash. */
export function hashOf(text) {
  let hash = 0x811c9dc5;
  for (let position = 0; position < text.length; position++) {
    hash = Math.imul(hash ^ text.charCodeAt(position), 0x01000193);
  }
  return hash >>> 0;
}

/**
 * A saved search shows mail of several folders, any of which may be the place for the rest.
 *
 * @param {MessageHeader[]} headers
 */
export function whereAre(headers) {
  const folder = headers.at(0)?.folder;
  const isShared = headers.every((header) => header.folder?.id === folder?.id);
  return { folder: isShared ? folder?.id : null, account: folder?.accountId };
}
