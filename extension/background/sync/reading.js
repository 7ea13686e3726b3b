// Hands messages to the host: first their addresses, which cost nothing to get, then their text, newest first.

import { keyOf } from "../../common/keys.js";
import { reportOf } from "../../common/problem.js";
import { request } from "../host/port.js";
import { memory } from "../memory.js";
import { sleep, withTimeout } from "../time.js";
import { allowance, countDownload, saveDownloads } from "./downloads.js";
import { mayRead } from "./landmarks.js";
import { abandonReading, asStandIn, readRaw } from "./mail.js";
import { ReadingQueue } from "./queue.js";

/** @typedef {import("./queue.js").Unread} Unread */
/** @typedef {import("./state.js").FolderState} FolderState */
/** @typedef {{read: [Unread, string][], failed: string[], never: string[]}} Outcome */

// More reads at once make Thunderbird's window stutter, and on a slow line they time out behind each other.
const [PARALLEL_LOCAL_READS, PARALLEL_REMOTE_READS] = [16, 4];
// The host now and then stops to merge its index, which must not hold up the reading.
const BATCHES_AHEAD = 8;
const READ_SECONDS = 30;
// Thunderbird gives up a silent connection after 100 seconds, and tries once more.
const LONGEST_STALL_MS = 240_000;
const REST_MS = 50;
// A message that was just moved on IMAP cannot be read until the server has numbered it.
const RETRY_MS = Object.freeze([2000, 15_000]);
const FAILURES_OF_A_DEAD_SERVER = 8;
// The host fits its models to the newest mail, so it need not wait for the last of a large mailbox.
const FITTED_AFTER = Object.freeze([1500, 6000]);

class Reader {
  queue = new ReadingQueue();
  /** Called when mail waits to be read that no listing is about to read. */
  onWanted = () => {};
  /** @type {Map<string, number>} Failures in a row, by account. */
  #failures = new Map();
  /** @type {Map<FolderState, Promise<unknown>>} A folder's messages come one by one, so one that hangs holds all up. */
  #stalls = new Map();
  /** @type {Map<FolderState, PromiseWithResolvers<void>>} Each resolves when the next read in its folder is refused. */
  #refusals = new Map();
  #oldMailRead = 0;

  /**
   * @param {FolderState} folder
   * @param {MessageHeader[]} headers One page at most.
   * @param {boolean} isNew
   * @returns {Promise<boolean>} False if the folder may not be read after all.
   */
  async teachAddresses(folder, headers, isNew) {
    if (!(await mayRead(folder, headers))) {
      return false;
    }
    const { wanted } = await request("learn", {
      folder: folder.key,
      messages: headers.map((header) => ({ ...asStandIn(header), tags: header.tags })),
      backlog: !isNew,
    });
    // A POP3 message that was fetched in part stays wanted, and is read when it is whole.
    const unread = wanted.map((position) => headers[position]).filter(({ headersOnly }) => !headersOnly);
    for (const header of unread) {
      const { id, size } = header;
      this.queue.add({ key: keyOf(header), id, folder, time: header.date.getTime(), size, isNew, tries: 0 });
    }
    if (isNew && unread.length) {
      this.onWanted();
    }
    return true;
  }

  /** Gives servers that did not answer another chance. */
  forgetFailures() {
    this.#failures.clear();
  }

  /**
   * Reads until the line is empty, or `goOn` says to stop.
   *
   * @param {import("./queue.js").Line} line
   * @param {() => boolean} goOn
   */
  async teachText(line, goOn) {
    /** @type {Promise<void>[]} */
    const learning = [];
    while (this.queue.has(line) && goOn()) {
      const batch = this.queue.takeBatch(line);
      const isSuspect = Boolean(batch[0]?.suspect);
      // A suspect waits for the others, which would be lost with the host.
      const earlier = learning.splice(0, isSuspect ? learning.length : learning.length - BATCHES_AHEAD + 1);
      const [outcome] = await Promise.all([this.#readBatch(batch), ...earlier]).catch((error) => {
        batch.forEach((message) => this.queue.putBack(message));
        throw error;
      });
      const sent = this.#send(outcome, line === "backlog");
      // A failure surfaces when its turn comes.
      sent.catch(() => {});
      learning.push(sent);
      if (isSuspect) {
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
  async readMeanwhile(listing) {
    let isListing = true;
    const read = async () => {
      while (isListing) {
        await this.teachText("backlog", () => isListing && memory.learning === "on");
        await Promise.race([listing, sleep(REST_MS)]);
      }
    };
    const reading = read();
    await Promise.allSettled([listing.finally(() => (isListing = false)), reading]);
    await reading;
    return listing;
  }

  /** @param {Unread[]} batch */
  async #readBatch(batch) {
    /** @type {Outcome} */
    const outcome = { read: [], failed: [], never: [] };
    const left = [...batch];
    const readOn = async () => {
      for (let message; (message = left.shift());) {
        await this.#readOne(message, outcome);
      }
    };
    const downloads = batch.some(({ folder }) => folder.isRemote);
    await Promise.all(Array.from({ length: downloads ? PARALLEL_REMOTE_READS : PARALLEL_LOCAL_READS }, readOn));
    if (downloads) {
      await saveDownloads();
    }
    return outcome;
  }

  /**
   * @param {Unread} message
   * @param {Outcome} outcome
   */
  async #readOne(message, outcome) {
    const { key, folder } = message;
    const isOpen = () => folder.status !== null && memory.learning !== "stopped" && this.queue.isWanted(message);
    const isServerDead = (this.#failures.get(folder.account) ?? 0) >= FAILURES_OF_A_DEAD_SERVER;
    const allowed = isOpen() && !isServerDead && allowance(message);
    if (allowed !== "now") {
      outcome.never.push(...(allowed === "never" ? [key] : []));
      folder.isQueued &&= folder.status !== null;
      return this.queue.finish(message);
    }
    if (this.#stalls.has(folder)) {
      return this.#tryAgain(message, this.#stalls.get(folder));
    }

    countDownload(message);
    const [reading, timedOut] = [readRaw(message), new Error()];
    const givenUp = this.#nextRefusal(folder, reading);
    const raw = await withTimeout(reading, READ_SECONDS, () => timedOut).catch((error) =>
      error === timedOut ? null : "",
    );
    if (raw) {
      this.#failures.delete(folder.account);
      return outcome.read.push([message, raw]);
    }
    abandonReading(key);
    const hangs = raw === null;
    if (!navigator.onLine) {
      this.queue.finish(message);
    } else if (this.#stalls.has(folder)) {
      // It only stood behind the one that hangs.
      this.#tryAgain(message, this.#stalls.get(folder));
    } else if (!hangs && message.tries < RETRY_MS.length) {
      countDownload({ ...message, size: -message.size });
      this.#tryAgain(message, sleep(RETRY_MS[message.tries++]));
    } else {
      this.#failures.set(folder.account, (this.#failures.get(folder.account) ?? 0) + 1);
      outcome.failed.push(key);
      this.queue.finish(message);
      if (folder.isRemote && hangs) {
        this.#stallUntil(folder, Promise.race([givenUp, reading]));
      }
    }
  }

  /**
   * When Thunderbird gives up a message that hangs, it never answers for that one, and refuses those behind it.
   *
   * @param {FolderState} folder
   * @param {Promise<unknown>} reading
   */
  #nextRefusal(folder, reading) {
    const refusal = this.#refusals.get(folder) ?? Promise.withResolvers();
    this.#refusals.set(folder, refusal);
    reading.catch(() => {
      this.#refusals.get(folder)?.resolve();
      this.#refusals.delete(folder);
    });
    return refusal.promise;
  }

  /**
   * @param {FolderState} folder
   * @param {Promise<unknown>} cleared
   */
  #stallUntil(folder, cleared) {
    const ended = cleared.catch(() => {}).then(() => sleep(RETRY_MS[0]));
    this.#stalls.set(
      folder,
      Promise.race([ended, sleep(LONGEST_STALL_MS)]).then(() => this.#stalls.delete(folder)),
    );
  }

  /**
   * @param {Unread} message
   * @param {Promise<unknown> | undefined} after
   */
  #tryAgain(message, after) {
    after?.then(() => {
      if (this.queue.isWanted(message)) {
        this.queue.putBack(message);
        this.onWanted();
      }
    });
  }

  /**
   * @param {Outcome} outcome
   * @param {boolean} backlog
   */
  async #send({ read: all, failed, never }, backlog) {
    // The user may have excluded a folder while its mail was being fetched.
    const read = all.filter(([{ folder }]) => folder.status !== null);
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
      all.forEach(([message]) => this.queue.finish(message));
      await (backlog && this.#fitEarly(read.length));
    } catch (error) {
      // The next listing asks the host which of them it still wants.
      const suspect = ["host_stopped", "host_silent", "internal"].includes(reportOf(error).code);
      read.forEach(([message]) => (message.suspect = suspect));
      throw error;
    }
  }

  /** @param {number} justRead */
  async #fitEarly(justRead) {
    const [before, now] = [this.#oldMailRead, (this.#oldMailRead += justRead)];
    if (FITTED_AFTER.some((count) => before < count && count <= now)) {
      await request("settle", {});
    }
  }
}

export const reader = new Reader();
