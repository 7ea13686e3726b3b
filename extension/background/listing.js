// Lists folders, newest mail first across all of them, and tells the host what each holds.

import { keyOf, listMessages, pages } from "../common/messages.js";
import { considerArrivals } from "./arrivals.js";
import { askStatus, watched } from "./folders.js";
import { request } from "./host.js";
import { releaseBacklog, teachAddresses } from "./reading.js";
import { spansFor } from "./spans.js";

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
 * @typedef {object} Job
 * @property {string} id
 * @property {number} count Thunderbird's.
 * @property {boolean} whole If not, listing ends as soon as the host's count is right.
 * @property {boolean} isSynced An empty list may be believed.
 * @property {boolean} mayForget
 */

/** @typedef {import("./spans.js").Span} Span */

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
  /** Resolves when the last span that was begun has been dealt with. */
  finished = Promise.resolve();

  /**
   * @param {Job} job
   * @param {number} total The messages of all jobs.
   */
  constructor(job, total) {
    this.job = job;
    this.messagesPerPage = job.count > LARGE_SHARE * total ? PAGE_ALONE : PAGE;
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
  const total = jobs.reduce((sum, { count }) => sum + count, 0);
  const all = jobs.toSorted((a, b) => isFiled(b) - isFiled(a)).map((job) => new Listing(job, total));
  all.forEach((listing) => listings.set(listing.job.id, listing));
  /** @type {Span[]} */
  const spans = total < WORTH_SPANS ? [{}] : await spansFor(jobs);
  const queue = spans.flatMap((span) => all.map((listing) => ({ listing, span })));
  let goesOn = true;
  /** @type {unknown[]} */
  const fatal = [];
  const isOpen = (/** @type {Listing} */ { job }) => goesOn && listings.has(job.id);

  /**
   * @param {Listing} listing
   * @param {Promise<void>} listed
   * @param {Span} span
   */
  const finish = async (listing, listed, span) => {
    try {
      await listed;
      if (isOpen(listing) && (await isComplete(listing, span))) {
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

  const lister = async () => {
    for (let next; goesOn && (next = queue.shift());) {
      const { listing, span } = next;
      if (listing === all[0] && span.toDate) {
        releaseBacklog(span.toDate.getTime());
      }
      const listed = listing.finished.then(async () => {
        if (isOpen(listing)) {
          await listSpan(listing, span, (messages) => (goesOn &&= advance(messages)));
        }
      });
      // Thunderbird lists the next folder while the host still learns this one.
      listing.finished = finish(listing, listed, span);
      await Promise.allSettled([listed]);
    }
  };

  await Promise.all(Array.from({ length: PARALLEL_LISTS }, lister));
  await Promise.all(all.map(({ finished }) => finished));
  listings.clear();
  if (goesOn) {
    releaseBacklog(-Infinity);
  }
  if (fatal.length) {
    throw fatal[0];
  }
}

/**
 * @param {Listing} listing
 * @param {Span} span
 * @param {(messages: number) => boolean} advance
 */
async function listSpan(listing, span, advance) {
  const { job, messagesPerPage } = listing;
  const folderId = job.id;
  if (!watched.has(folderId)) {
    throw new Error("the folder is no longer read");
  }
  if (job.count >= LARGE) {
    // This opens the folder's index, which would otherwise lengthen the pause of the first page.
    await messenger.folders.getFolderInfo(folderId);
  }
  const list = await listMessages({ folderId, ...span, messagesPerPage });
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

/**
 * After the last span, the host forgets what was not found.
 *
 * @param {Listing} listing
 * @param {Span} span
 */
async function isComplete(listing, span) {
  const { job, found } = listing;
  await listing.taught;
  if (!span.fromDate) {
    // A folder that is not synced lists as empty, so an empty list alone never means that its mail is gone.
    if (job.mayForget && (found.size || job.isSynced)) {
      await request("keep_only", { folder: job.id, keys: listing.keys() });
    }
    return true;
  }
  if (job.whole || !found.size) {
    return false;
  }
  await askStatus();
  return watched.get(job.id)?.messages === job.count;
}
