// Lists folders, newest mail first across all of them, and tells the host what each holds.

import { keyOf } from "../../common/keys.js";
import { request } from "../host/port.js";
import { countMessages } from "../thunderbird/folders.js";
import { listMessages, pages } from "../thunderbird/lists.js";
import { mailbox } from "./mailbox.js";
import { reader } from "./reading.js";
import { spansFor } from "./spans.js";

/** @typedef {import("./plan.js").Job} Job */
/** @typedef {import("./spans.js").Span} Span */
/** @typedef {import("./state.js").FolderState} FolderState */

const WORTH_SPANS = 2000;
const LARGE = 2000;
// A list rests for 25 ms after each page, which leaves time for a second list, for reading and for collecting garbage.
// Pages of 16 learn a third faster, but then a collection now and then stops the window for more than 150 ms.
const PAGE = 10;
const PARALLEL_LISTS = 2;
// A folder with this share of the mail is listed alone for much of the time, and would mostly rest.
const LARGE_SHARE = 0.2;
const PAGE_ALONE = 25;
const TAUGHT_AT_ONCE = 64;

/**
 * @typedef {object} Hooks
 * @property {(messages: number) => boolean} advance Says whether to go on.
 * @property {(headers: MessageHeader[]) => unknown} found
 * @property {(folder: FolderState, job: Job) => void} done
 * @property {(folder: FolderState, error: unknown) => Promise<void>} failed Rejects to end the whole round.
 */

/** One folder's listing, which moves and deletions keep up to date while it lasts. */
class Listing {
  /** @type {Map<number, string>} Keys, by message id. */
  found = new Map();
  /** @type {Map<string, boolean>} By key, whether a message has arrived or left since the listing began. */
  changed = new Map();
  /** Resolves when the host has learned the pages so far. */
  taught = Promise.resolve();
  /** Resolves when the last span that was begun has been dealt with. */
  finished = Promise.resolve();

  /**
   * @param {FolderState} folder
   * @param {Job} job
   */
  constructor(folder, job) {
    this.folder = folder;
    this.job = job;
  }

  /** @param {string} key */
  isGone(key) {
    return this.changed.get(key) === false || this.folder.undone.has(key);
  }

  /** Once for each copy. */
  keys() {
    const keys = [...this.found.values()].filter((key) => !this.isGone(key));
    const listed = new Set(keys);
    return [...keys, ...[...this.changed.keys()].filter((key) => !listed.has(key) && !this.isGone(key))];
  }
}

/** All folders that need it, listed together. */
export class Round {
  /** @type {Map<FolderState, Listing>} Those that are not complete yet. */
  #open;
  #hooks;
  #total;
  #goesOn = true;
  /** @type {unknown[]} */
  #fatal = [];

  /**
   * @param {[FolderState, Job][]} jobs
   * @param {Hooks} hooks
   */
  constructor(jobs, hooks) {
    // Within a span, what the user has filed comes first, because only that teaches where mail goes.
    const isFiled = (/** @type {[FolderState, Job]} */ [{ status }]) => Number(status?.role === "filing");
    const inOrder = jobs.toSorted((a, b) => isFiled(b) - isFiled(a));
    this.#open = new Map(inOrder.map(([folder, job]) => [folder, new Listing(folder, job)]));
    this.#hooks = hooks;
    this.#total = jobs.reduce((sum, [, { count }]) => sum + count, 0);
  }

  /**
   * @param {FolderState} folder
   * @param {string[]} keys
   * @param {boolean} hasArrived
   */
  noteChange(folder, keys, hasArrived) {
    keys.forEach((key) => this.#open.get(folder)?.changed.set(key, hasArrived));
  }

  async run() {
    const all = [...this.#open.values()];
    const filed = all.filter(({ folder }) => folder.status?.role === "filing");
    const sizes = filed.map(({ folder, job }) => ({ id: folder.key, count: job.count }));
    /** @type {Span[]} */
    const spans = this.#total < WORTH_SPANS ? [{}] : await spansFor(sizes);
    const steps = spans.flatMap((span) => all.map((listing) => ({ listing, span })));

    const takeSteps = async () => {
      for (let step; this.#goesOn && (step = steps.shift());) {
        const { listing, span } = step;
        if (listing === all[0] && span.toDate) {
          reader.queue.release(span.toDate.getTime());
        }
        const listed = listing.finished.then(() => this.#listSpan(listing, span));
        // Thunderbird lists the next folder while the host still learns this one.
        listing.finished = this.#finishSpan(listing, span, listed);
        await Promise.allSettled([listed]);
      }
    };
    await Promise.all(Array.from({ length: PARALLEL_LISTS }, takeSteps));
    await Promise.all(all.map(({ finished }) => finished));
    this.#open.clear();
    if (this.#goesOn) {
      reader.queue.release(-Infinity);
    }
    if (this.#fatal.length) {
      throw this.#fatal[0];
    }
  }

  /** @param {Listing} listing */
  #isOpen({ folder }) {
    return this.#goesOn && this.#open.has(folder);
  }

  /**
   * @param {Listing} listing
   * @param {Span} span
   */
  async #listSpan(listing, span) {
    const { folder, job, found } = listing;
    if (!this.#isOpen(listing)) {
      return;
    }
    if (!folder.status) {
      throw new Error("the folder is no longer read");
    }
    if (job.count >= LARGE) {
      // This opens the folder's index, which would otherwise lengthen the pause of the first page.
      await countMessages(folder.key);
    }
    const messagesPerPage = job.count > LARGE_SHARE * this.#total ? PAGE_ALONE : PAGE;
    const list = await listMessages({ folderId: folder.key, ...span, messagesPerPage });
    for await (const page of pages(list, TAUGHT_AT_ONCE)) {
      await listing.taught;
      const headers = page.filter((header) => !found.has(header.id) && !listing.isGone(keyOf(header)));
      headers.forEach((header) => found.set(header.id, keyOf(header)));
      if (headers.length) {
        listing.taught = this.#teach(folder, headers);
        // A failure surfaces where this is awaited, which may be a page later.
        listing.taught.catch(() => {});
      }
      this.#goesOn &&= this.#hooks.advance(headers.length);
      if (!this.#goesOn) {
        return;
      }
    }
  }

  /**
   * @param {FolderState} folder
   * @param {MessageHeader[]} headers
   */
  async #teach(folder, headers) {
    if (!(await reader.teachAddresses(folder, headers, false))) {
      throw new Error("the folder is no longer read");
    }
    this.#hooks.found(headers);
  }

  /**
   * @param {Listing} listing
   * @param {Span} span
   * @param {Promise<void>} listed
   */
  async #finishSpan(listing, span, listed) {
    const { folder, job } = listing;
    try {
      await listed;
      if (this.#isOpen(listing) && (await isComplete(listing, span))) {
        this.#open.delete(folder);
        this.#hooks.done(folder, job);
      }
    } catch (error) {
      this.#open.delete(folder);
      await this.#hooks.failed(folder, error).catch((cause) => {
        this.#goesOn = false;
        this.#fatal.push(cause);
      });
    }
  }
}

/**
 * After the last span, the host forgets what was not found.
 *
 * @param {Listing} listing
 * @param {Span} span
 */
async function isComplete(listing, span) {
  const { folder, job, found } = listing;
  await listing.taught;
  if (!span.fromDate) {
    // A folder that is not synced lists as empty, so an empty list alone never means that its mail is gone.
    if (job.mayForget && (found.size || job.isSynced)) {
      await request("keep_only", { folder: folder.key, keys: listing.keys() });
    }
    return true;
  }
  if (job.whole || !found.size) {
    return false;
  }
  await mailbox.askStatus();
  return folder.learned === job.count;
}
