// Hands messages to the host: first their addresses, which cost nothing to get, then their text.

import { isTooLarge, withinAllowance } from "./downloads.js";
import { request } from "./host.js";
import { keyOf, readRaw, standIn } from "./messages.js";

// More reads at once make Thunderbird's window stutter, and are no faster.
const PARALLEL_READS = 4;
const BATCH = 50;
const READ_SECONDS = 30;

/**
 * @param {string} folder
 * @param {MessageHeader[]} headers One page at most.
 * @returns {Promise<MessageHeader[]>} Those whose text the host still wants.
 */
export async function teachAddresses(folder, headers) {
  const messages = headers.map((header) => ({
    key: keyOf(header),
    raw: standIn(header),
    provisional: !isTooLarge(header),
  }));
  /** @type {{wanted: number[]}} */
  const { wanted } = await request("learn", { folder, messages });
  return wanted.map((position) => headers[position]);
}

/**
 * @param {MessageHeader[]} headers
 * @param {(done: number) => void} onProgress
 * @returns {Promise<MessageHeader[]>} Those that could not be read. They keep their stand-ins.
 */
export async function teachText(headers, onProgress = () => {}) {
  /** @type {MessageHeader[]} */
  const failed = [];
  /** @type {Promise<unknown> | undefined} */
  let learning;
  for (let start = 0; start < headers.length; start += BATCH) {
    // The host learns one batch while Thunderbird reads the next.
    const [messages] = await Promise.all([readBatch(headers.slice(start, start + BATCH), failed), learning]);
    learning = request("learn", { messages });
    onProgress(Math.min(start + BATCH, headers.length));
  }
  await learning;
  return failed;
}

/**
 * @param {MessageHeader[]} headers
 * @param {MessageHeader[]} failed Gains those that could not be read.
 */
async function readBatch(headers, failed) {
  const queue = await withinAllowance(headers);
  /** @type {{key: string, raw: string}[]} */
  const messages = [];
  const reader = async () => {
    for (let header; (header = queue.shift()); ) {
      const raw = await readRaw(header, READ_SECONDS);
      if (raw) {
        messages.push({ key: keyOf(header), raw });
      } else {
        failed.push(header);
      }
    }
  };
  await Promise.all(Array.from({ length: PARALLEL_READS }, reader));
  return messages;
}
