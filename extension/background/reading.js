// Hands messages to the host: first their addresses, which cost nothing to get, then their text, newest first.

import { keyOf } from "../common/messages.js";
import { allowance, countDownload, saveDownloads } from "./downloads.js";
import { isRemote, watched } from "./folders.js";
import { request } from "./host.js";
import { memory } from "./memory.js";
import { asStandIn, readRaw } from "./messages.js";

// More reads at once make Thunderbird's window stutter, and on a slow line they time out behind each other.
const PARALLEL_READS = { local: 16, remote: 4 };
// The host now and then stops to merge its index, which must not hold up the reading.
const BATCHES_AHEAD = 8;
const BATCH = 50;
const BATCH_BYTES = 2e6;
const READ_SECONDS = 30;
const REST_MS = 50;
// A message that was just moved on IMAP cannot be read until the server has numbered it.
const RETRY_MS = [2000, 15_000];
const FAILURES_OF_A_DEAD_SERVER = 8;

/**
 * Only this much of a header is kept, because 200,000 may be waiting.
 *
 * @typedef {object} Unread
 * @property {string} key
 * @property {number} id
 * @property {string} folder
 * @property {string} account
 * @property {number} time
 * @property {number} size
 * @property {boolean} isNew It has just arrived or been filed.
 * @property {number} tries
 * @property {boolean} [suspect] The host stopped while it had this message.
 */

/** @type {Map<string, Unread>} The latest word on where each is. */
const waiting = new Map();
/** @type {Record<"fresh" | "backlog", Unread[]>} Taken from the end. */
const queues = { fresh: [], backlog: [] };
/** @type {Unread[]} Old mail on servers. Downloads are limited, so it waits until nothing newer can be found. */
let held = [];
/** @type {Map<string, number>} Slow failures in a row, by account. */
const failures = new Map();

/** @type {() => void} */
let onWanted = () => {};

/** @param {() => void} listener Called when new mail waits to be read. */
export function whenTextIsWanted(listener) {
  onWanted = listener;
}

/**
 * @param {string} folder
 * @param {MessageHeader[]} headers One page at most.
 * @param {boolean} isNew
 */
export async function teachAddresses(folder, headers, isNew) {
  /** @type {{wanted: number[]}} */
  const { wanted } = await request("learn", { folder, messages: headers.map(asStandIn), backlog: !isNew });
  for (const header of wanted.map((position) => headers[position])) {
    const account = header.folder?.accountId ?? "";
    const { id, size } = header;
    enqueue({ key: keyOf(header), id, folder, account, time: header.date.getTime(), size, isNew, tries: 0 });
  }
}

/** @param {Unread} message */
function enqueue(message) {
  message.suspect ??= waiting.get(message.key)?.suspect;
  waiting.set(message.key, message);
  if (message.isNew) {
    queues.fresh.push(message);
    onWanted();
  } else if (isRemote(message.account)) {
    held.push(message);
  } else {
    queues.backlog.unshift(message);
  }
}

/** @param {number} time All folders have been listed back to this. */
export function releaseBacklog(time) {
  const { due = [], early = [] } = Object.groupBy(held, (message) => (message.time >= time ? "due" : "early"));
  held = early;
  if (due.length) {
    queues.backlog = [...queues.backlog, ...due].sort((a, b) => a.time - b.time);
  }
}

/**
 * @param {string} folder
 * @param {string[]} keys
 */
export function noLongerWanted(folder, keys) {
  keys.filter((key) => waiting.get(key)?.folder === folder).forEach((key) => waiting.delete(key));
}

/** Gives servers that did not answer another chance. */
export function forgetFailures() {
  failures.clear();
}

export function backlogCount() {
  return queues.backlog.length + held.length;
}

/**
 * Reads until the queue is empty, or `goOn` says to stop.
 *
 * @param {"fresh" | "backlog"} queue
 * @param {() => boolean} goOn
 */
export async function teachText(queue, goOn) {
  /** @type {Promise<void>[]} */
  const learning = [];
  while (queues[queue].length && goOn()) {
    const batch = takeBatch(queues[queue]);
    // A suspect waits for the others, which would be lost with the host.
    const earlier = learning.splice(0, batch[0]?.suspect ? learning.length : learning.length - BATCHES_AHEAD + 1);
    const [read] = await Promise.all([readBatch(batch), ...earlier]).catch((error) => {
      queues[queue].push(...batch);
      throw error;
    });
    const sent = send(read, queue === "backlog");
    // A failure surfaces when its turn comes.
    sent.catch(() => {});
    learning.push(sent);
    if (batch[0]?.suspect) {
      await sent;
    }
  }
  await Promise.all(learning);
}

/**
 * Thunderbird rests after each page of a list, and the host has little to do then. Reading meanwhile uses both.
 *
 * @template Result
 * @param {Promise<Result>} listing
 */
export async function readingMeanwhile(listing) {
  let isListing = true;
  const read = async () => {
    while (isListing) {
      await teachText("backlog", () => isListing && memory.learning === "on");
      await Promise.race([listing, new Promise((resolve) => setTimeout(resolve, REST_MS))]);
    }
  };
  const reading = read();
  await Promise.allSettled([listing.finally(() => (isListing = false)), reading]);
  await reading;
  return listing;
}

/** @param {Unread[]} queue */
function takeBatch(queue) {
  const batch = [];
  for (let bytes = 0; queue.length && batch.length < BATCH && bytes < BATCH_BYTES;) {
    // A suspect goes alone, so that it cannot stop the others from being learned.
    if (batch.length && (batch[0].suspect || queue.at(-1)?.suspect)) {
      break;
    }
    const message = /** @type {Unread} */ (queue.pop());
    if (waiting.get(message.key) === message) {
      batch.push(message);
      bytes += message.size;
    }
  }
  return batch;
}

/** @param {Unread[]} batch */
async function readBatch(batch) {
  const outcome = { read: /** @type {[Unread, string][]} */ ([]), failed: [], never: [] };
  const queue = [...batch];
  const reader = async () => {
    for (let message; (message = queue.shift());) {
      await readOne(message, outcome);
    }
  };
  const downloads = batch.some(({ account }) => isRemote(account));
  await Promise.all(Array.from({ length: PARALLEL_READS[downloads ? "remote" : "local"] }, reader));
  if (downloads) {
    await saveDownloads();
  }
  return outcome;
}

/** @typedef {{read: [Unread, string][], failed: string[], never: string[]}} Outcome */

/**
 * @param {Unread} message
 * @param {Outcome} outcome
 */
async function readOne(message, outcome) {
  const { key, account } = message;
  const isOpen = watched.has(message.folder) && memory.learning !== "stopped";
  const allowed = isOpen && (failures.get(account) ?? 0) < FAILURES_OF_A_DEAD_SERVER && allowance(message);
  if (allowed !== "now") {
    outcome.never.push(...(allowed === "never" ? [key] : []));
    finish(message);
    return;
  }
  countDownload(message);
  const began = Date.now();
  const raw = await readRaw(message, READ_SECONDS);
  if (raw) {
    failures.delete(account);
    outcome.read.push([message, raw]);
  } else if (!navigator.onLine) {
    finish(message);
  } else if (message.tries < RETRY_MS.length && Date.now() - began < 1000) {
    countDownload({ ...message, size: -message.size });
    const again = { ...message, tries: message.tries + 1 };
    waiting.set(key, again);
    setTimeout(retry, RETRY_MS[message.tries], again);
  } else {
    failures.set(account, (failures.get(account) ?? 0) + 1);
    outcome.failed.push(key);
    finish(message);
  }
}

/** @param {Unread} message */
function retry(message) {
  if (waiting.get(message.key) === message) {
    enqueue(message);
    onWanted();
  }
}

/** @param {Unread} message */
function finish(message) {
  if (waiting.get(message.key) === message) {
    waiting.delete(message.key);
  }
}

/**
 * @param {Outcome} outcome
 * @param {boolean} backlog
 */
async function send({ read, failed, never }, backlog) {
  try {
    // Counted beforehand, because the host may not live to count it.
    const risky = [...failed, ...read.filter(([{ suspect }]) => suspect).map(([{ key }]) => key)];
    if (risky.length) {
      await request("skip", { keys: risky });
    }
    if (never.length) {
      await request("skip", { keys: never, for_good: true });
    }
    if (read.length) {
      await request("learn", { messages: read.map(([{ key }, raw]) => ({ key, raw })), backlog });
    }
    read.forEach(([message]) => finish(message));
  } catch (error) {
    // The next listing asks the host which of them it still wants.
    read.forEach(([message]) => waiting.set(message.key, { ...message, suspect: hasStopped(error) }));
    throw error;
  }
}

/** @param {any} error */
function hasStopped(error) {
  return ["host_stopped", "host_silent", "internal"].includes(error?.report?.code);
}
