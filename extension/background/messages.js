// Reading messages. None of these calls marks a message as read or decrypts it.

import { keyOf } from "../common/messages.js";
import { connect } from "./host.js";
import { withTimeout } from "./timeout.js";

const MAX_RECIPIENTS = 100;
const RECENT = 10;

/**
 * A message made of what Thunderbird's list knows, for mail that has not been read or cannot be.
 * It has no subject, because the list holds the decrypted subject of any encrypted mail that was opened.
 *
 * @param {MessageHeader} header
 */
function standIn(header) {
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

/** @param {MessageHeader} header */
export function asStandIn(header) {
  return { key: keyOf(header), raw: standIn(header), provisional: true };
}

/**
 * Mail that has just arrived or is on screen is wanted by several parts at once, and is fetched only once.
 *
 * @type {Map<string, Promise<string>>}
 */
const recent = new Map();

/**
 * As much of the raw message as the host reads, or null if it cannot be had in time, as when offline.
 *
 * @param {{id: number, key: string}} message
 * @param {number} seconds
 */
export async function readRaw({ id, key }, seconds) {
  const { maxMessageBytes } = await connect();
  const reading =
    recent.get(key) ??
    messenger.messages
      .getRaw(id, { data_format: "BinaryString", decrypt: false })
      .then((raw) => raw.slice(0, maxMessageBytes));
  recent.set(key, reading);
  if (recent.size > RECENT) {
    recent.delete(recent.keys().next().value ?? "");
  }
  const raw = await withTimeout(reading, seconds, () => new Error("timed out")).catch(() => null);
  if (!raw) {
    recent.delete(key);
  }
  return raw || null;
}

/**
 * Where someone waits for the answer. If the message is not at hand, its addresses will do.
 *
 * @param {MessageHeader} header
 * @param {number} seconds
 */
export async function readOrStandIn(header, seconds) {
  const key = keyOf(header);
  const raw = await readRaw({ id: header.id, key }, seconds);
  return raw ? { key, raw, provisional: false } : asStandIn(header);
}
