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

/** @param {string} key */
export function dateOf(key) {
  return new Date((parseFloat(key) || 0) * 1000);
}

/**
 * The 32-bit FNV-1a hash of the key. It tells a message again and says nothing about it. Marks are stored.
 *
 * @param {MessageHeader} header
 */
export function markOf(header) {
  const key = keyOf(header);
  let hash = 0x811c9dc5;
  for (let position = 0; position < key.length; position++) {
    hash = Math.imul(hash ^ key.charCodeAt(position), 0x01000193);
  }
  return hash >>> 0;
}
