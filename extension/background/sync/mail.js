// A message as it goes to the host: its raw text, or a stand-in.

import { keyOf } from "../../common/keys.js";
import { host } from "../host/port.js";
import { rawMessage } from "../thunderbird/messages.js";
import { withTimeout } from "../time.js";

/** @typedef {{key: string, raw: string, provisional: boolean}} Mail */

const MAX_RECIPIENTS = 100;
const RECENT = 10;
const WORTH_TRIMMING = 100_000;
// The host reads an attachment's headers alone, and the text may come after it.
const ATTACHMENT =
  /^(Content-Type:[ \t]*(?:image|audio|video|application)\/.*\r?\n(?:.+\r?\n){0,30}\r?\n)[A-Za-z0-9+/=\r\n]{1000}[A-Za-z0-9+/=\r\n]*$/gim;

/**
 * A message made of what Thunderbird's list knows, for mail that has not been read or cannot be.
 * It has no subject, because the list holds the decrypted subject of any encrypted mail that was opened.
 *
 * @param {MessageHeader} header
 * @returns {Mail}
 */
export function asStandIn(header) {
  const fields = {
    "Message-ID": `<${header.headerMessageId}>`,
    Date: header.date.toUTCString(),
    From: header.author,
    To: addresses(header.recipients),
    Cc: addresses(header.ccList),
  };
  return { key: keyOf(header), raw: asRaw(fields, ""), provisional: true };
}

/**
 * @param {DraftDetails} draft
 * @param {Date} date
 */
export function draftAsMail({ from, to, cc, bcc, subject, plainTextBody }, date) {
  const fields = { Date: date.toUTCString(), From: from ?? "", To: addresses(to), Cc: addresses([...cc, ...bcc]) };
  return asRaw({ ...fields, Subject: subject, "Content-Type": "text/plain; charset=utf-8" }, plainTextBody);
}

/** @param {string[]} list */
function addresses(list) {
  return list.slice(0, MAX_RECIPIENTS).join(", ");
}

/**
 * @param {Record<string, string>} fields
 * @param {string} body
 */
function asRaw(fields, body) {
  const lines = Object.entries(fields).map(
    ([name, value]) => `${name}: ${value.slice(0, 10_000).replace(/[\r\n]/g, " ")}`,
  );
  const bytes = new TextEncoder().encode(`${lines.join("\n")}\n\n${body.slice(0, 10_000)}`);
  return String.fromCharCode(...bytes.subarray(0, 60_000));
}

/**
 * Mail that has just arrived or is on screen is wanted by several parts at once, and is fetched only once.
 *
 * @type {Map<string, Promise<string>>}
 */
const recent = new Map();

/**
 * As much of the raw message as the host reads. It rejects when offline, and may never settle.
 *
 * @param {{id: number, key: string}} message
 */
export function readRaw({ id, key }) {
  const reading = recent.get(key) ?? Promise.all([rawMessage(id), host.connect()]).then(trimmed);
  recent.set(key, reading);
  if (recent.size > RECENT) {
    recent.delete(recent.keys().next().value ?? "");
  }
  const forget = () => recent.get(key) === reading && recent.delete(key);
  reading.then((raw) => raw || forget(), forget);
  return reading;
}

/** @param {[string, {maxMessageBytes: number}]} read */
function trimmed([raw, { maxMessageBytes }]) {
  return (raw.length > WORTH_TRIMMING ? raw.replace(ATTACHMENT, "$1") : raw).slice(0, maxMessageBytes);
}

/** @param {string} key Of a message whose reading has not ended in time. The next try begins afresh. */
export function abandonReading(key) {
  recent.delete(key);
}

/**
 * Where someone waits for the answer. If the message is not at hand, its addresses will do.
 *
 * @param {MessageHeader} header
 * @param {number} seconds
 * @returns {Promise<Mail>}
 */
export async function readOrStandIn(header, seconds) {
  const key = keyOf(header);
  // Of a POP3 message that was fetched in part, the list knows nearly all.
  const reading = header.headersOnly ? Promise.resolve("") : readRaw({ id: header.id, key });
  // A host that is slow to start must not use up the message's time. If it fails, the next request says so.
  await host.connect().catch(() => {});
  const raw = await withTimeout(reading, seconds, () => new Error()).catch(() => abandonReading(key));
  return raw ? { key, raw, provisional: false } : asStandIn(header);
}
