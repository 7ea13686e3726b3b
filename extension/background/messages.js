// Listing, naming and reading messages. None of these calls marks a message as read or decrypts it.

import { connect } from "./host.js";
import { withTimeout } from "./timeout.js";

const MAX_RECIPIENTS = 100;
const MAX_NAME = 300;
const DISPLAYED_SECONDS = 3;

/**
 * @param {MessageList} list
 * @returns {AsyncGenerator<MessageHeader[]>}
 */
export async function* pages(list) {
  yield list.messages;
  while (list.id) {
    list = await messenger.messages.continueList(list.id);
    yield list.messages;
  }
}

/**
 * A name that survives moves and restarts, as `id` does not. The date parts messages that share a Message-ID.
 *
 * @param {MessageHeader} header
 */
export function keyOf(header) {
  return `${header.date.getTime() / 1000} ${header.headerMessageId.slice(0, MAX_NAME)}`.toWellFormed();
}

/**
 * A message made of what Thunderbird's list knows, for mail that has not been read or cannot be.
 * It has no subject, because the list holds the decrypted subject of any encrypted mail that was opened.
 *
 * @param {MessageHeader} header
 */
export function standIn(header) {
  const addresses = (/** @type {string[]} */ list) => list.slice(0, MAX_RECIPIENTS).join(", ");
  const lines = [
    `Message-ID: <${header.headerMessageId}>`,
    `Date: ${header.date.toUTCString()}`,
    `From: ${header.author}`,
    `To: ${addresses(header.recipients)}`,
    `Cc: ${addresses(header.ccList)}`,
  ];
  const head = lines.map((line) => line.slice(0, 10_000).replace(/[\r\n]/g, " ")).join("\n");
  return String.fromCharCode(...new TextEncoder().encode(`${head}\n\n`).subarray(0, 60_000));
}

/**
 * The message that was last asked about is usually the next to be filed, and need not be fetched twice.
 *
 * @type {{key: string, raw: string | null} | null}
 */
let lastAsked = null;

/**
 * As much of the raw message as the host reads, or null if it cannot be had in time, as when offline.
 *
 * @param {MessageHeader} header
 * @param {number} seconds
 */
export async function readRaw(header, seconds) {
  if (lastAsked?.raw && lastAsked.key === keyOf(header)) {
    return lastAsked.raw;
  }
  const { maxMessageBytes } = await connect();
  try {
    const reading = messenger.messages.getRaw(header.id, { data_format: "BinaryString", decrypt: false });
    return (await withTimeout(reading, seconds, () => new Error("timed out"))).slice(0, maxMessageBytes);
  } catch {
    return null;
  }
}

/**
 * The message is on screen, so it is nearly always at hand. If not, its addresses will do.
 *
 * @param {MessageHeader} header
 */
export async function readDisplayed(header) {
  lastAsked = null;
  const raw = await readRaw(header, DISPLAYED_SECONDS);
  lastAsked = { key: keyOf(header), raw };
  return raw || standIn(header);
}
