// Lists folders, newest mail first across all of them, and tells the host what each holds.

import { keyOf, pages } from "../common/messages.js";
import { considerArrivals } from "./arrivals.js";
import { askStatus, watched } from "./folders.js";
import { request } from "./host.js";
import { orderBacklog, teachAddresses } from "./reading.js";

const DAY_MS = 86_400_000;
// Thunderbird 140 cannot sort a list, so folders are searched for one span of time after another.
const SPANS_IN_DAYS = [14, 120, 730];
const WORTH_SPANS = 2000;
const LARGE = 2000;
const PROBED_FOLDERS = 12;
// Thunderbird's window stands still while it fills a page, for 1 to 4 ms a message. Then the list rests for 25 ms,
// which leaves time for a second list and for reading.
const PAGE = 16;
const PARALLEL_LISTS = 2;
const TAUGHT_AT_ONCE = 64;

/**
 * @typedef {object} Job
 * @property {string} id
 * @property {number} count Thunderbird's.
 * @property {boolean} whole If not, listing ends as soon as the host's count is right.
 * @property {boolean} isSynced An empty list may be believed.
 * @property {boolean} mayForget
 */

/** One folder's listing, which moves and deletions keep up to date while it lasts. */
class Listing {
  /** @type {Map<number, string>} By message id. */
  found = new Map();
  /** @type {Set<string>} */
  arrived = new Set();
  /** @type {Set<string>} */
  left = new Set();
  /** Resolves when the host has learned the pages so far. */
  taught = Promise.resolve();

  /** @param {Job} job */
  constructor(job) {
    this.job = job;
  }

  keys() {
    const keys = [...this.found.values()].filter((key) => !this.left.has(key));
    const listed = new Set(keys);
    return [...keys, ...[...this.arrived].filter((key) => !listed.has(key))];
  }
}

/** @type {Map<string, Listing>} */
const listings = new Map();

/**
 * @param {string} folderId
 * @param {"arrived" | "left"} change
 * @param {string[]} keys
 */
export function noteChange(folderId, change, keys) {
  const listing = listings.get(folderId);
  for (const key of listing ? keys : []) {
    listing?.[change].add(key);
    listing?.[change === "left" ? "arrived" : "left"].delete(key);
  }
}

/**
 * @param {Job[]} jobs
 * @param {object} hooks
 * @param {(messages: number) => boolean} hooks.advance Says whether to go on.
 * @param {(job: Job) => void} hooks.done
 * @param {(job: Job, error: unknown) => Promise<void>} hooks.failed
 */
export async function listFolders(jobs, { advance, done, failed }) {
  // Within a span, what the user has filed comes first, because only that teaches where mail goes.
  const isFiled = (/** @type {Job} */ { id }) => Number(watched.get(id)?.role === "filing");
  jobs.toSorted((a, b) => isFiled(b) - isFiled(a)).forEach((job) => listings.set(job.id, new Listing(job)));
  let goesOn = true;
  /** @type {unknown[]} */
  const fatal = [];

  /**
   * @param {Listing} listing
   * @param {Promise<void>} listed
   * @param {boolean} isLast
   */
  const finish = async (listing, listed, isLast) => {
    try {
      await listed;
      await listing.taught;
      if (goesOn && (isLast ? await keepOnly(listing) : await isRight(listing))) {
        listings.delete(listing.job.id);
        done(listing.job);
      }
    } catch (error) {
      listings.delete(listing.job.id);
      await failed(listing.job, error).catch((cause) => {
        goesOn = false;
        fatal.push(cause);
      });
    }
  };

  const starts = await spanStarts(jobs);
  for (const [number, fromDate] of [...starts, undefined].entries()) {
    const span = { fromDate, toDate: starts[number - 1] };
    const queue = [...listings.values()];
    /** @type {Promise<void>[]} */
    const finishing = [];
    const lister = async () => {
      for (let listing; goesOn && (listing = queue.shift());) {
        const listed = listSpan(listing, span, (messages) => (goesOn &&= advance(messages)));
        // Thunderbird lists the next folder while the host still learns this one.
        finishing.push(finish(listing, listed, !fromDate));
        await Promise.allSettled([listed]);
      }
    };
    await Promise.all(Array.from({ length: PARALLEL_LISTS }, lister));
    await Promise.all(finishing);
    if (goesOn) {
      orderBacklog();
    }
  }
  listings.clear();
  if (fatal.length) {
    throw fatal[0];
  }
}

/**
 * @param {Listing} listing
 * @param {{fromDate?: Date, toDate?: Date}} span
 * @param {(messages: number) => boolean} advance
 */
async function listSpan(listing, span, advance) {
  const folderId = listing.job.id;
  if (!watched.has(folderId)) {
    throw new Error("the folder is no longer read");
  }
  if (listing.job.count >= LARGE) {
    // This opens the folder's index, which would otherwise lengthen the pause of the first page.
    await messenger.folders.getFolderInfo(folderId);
  }
  // Paging by time would set a timer for every message.
  const list = await messenger.messages.query({ folderId, ...span, messagesPerPage: PAGE, autoPaginationTimeout: 0 });
  for await (const page of pages(list, TAUGHT_AT_ONCE)) {
    await listing.taught;
    const headers = page.filter((header) => !listing.found.has(header.id) && !listing.left.has(keyOf(header)));
    headers.forEach((header) => listing.found.set(header.id, keyOf(header)));
    if (headers.length) {
      listing.taught = teachAddresses(folderId, headers, false).then(() => {
        considerArrivals(headers, "found");
      });
      // A failure surfaces where this is awaited, which may be a page later.
      listing.taught.catch(() => {});
    }
    if (!advance(headers.length)) {
      return;
    }
  }
}

/** @param {Listing} listing */
async function isRight({ job, found }) {
  if (job.whole || !found.size) {
    return false;
  }
  await askStatus();
  return watched.get(job.id)?.messages === job.count;
}

/** @param {Listing} listing */
async function keepOnly(listing) {
  // A folder that is not synced lists as empty, so an empty list alone never means that its mail is gone.
  if (listing.job.mayForget && (listing.found.size || listing.job.isSynced)) {
    await request("keep_only", { folder: listing.job.id, keys: listing.keys() });
  }
  return true;
}

/** @param {Job[]} jobs */
async function spanStarts(jobs) {
  if (jobs.reduce((sum, { count }) => sum + count, 0) < WORTH_SPANS) {
    return [];
  }
  const newest = await newestTime(jobs);
  return SPANS_IN_DAYS.map((days) => new Date(newest - days * DAY_MS));
}

/**
 * Roughly, from a few folders of middling size. In a mailbox that is in use, the first try is right.
 *
 * @param {Job[]} jobs
 */
async function newestTime(jobs) {
  const probed = jobs.filter(({ count }) => count < LARGE).sort((a, b) => b.count - a.count);
  const folderId = probed.slice(0, PROBED_FOLDERS).map(({ id }) => id);
  const hasMailSince = async (/** @type {number} */ time) => {
    const list = await messenger.messages.query({ folderId, fromDate: new Date(time), messagesPerPage: 1 });
    if (list.id) {
      await messenger.messages.abortList(list.id);
    }
    return list.messages.length > 0;
  };
  let [early, late] = [0, Date.now()];
  try {
    if (!folderId.length || (await hasMailSince(late - SPANS_IN_DAYS[1] * DAY_MS))) {
      return late;
    }
    while (late - early > SPANS_IN_DAYS[0] * DAY_MS) {
      const middle = (early + late) / 2;
      [early, late] = (await hasMailSince(middle)) ? [middle, late] : [early, middle];
    }
  } catch {
    // A folder has gone meanwhile. Only the order of learning suffers.
  }
  return late;
}
