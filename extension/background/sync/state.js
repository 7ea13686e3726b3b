// All that is known about one folder, and how events change it. Nothing here calls Thunderbird or the host.

const FIRST_SYNC_MS = 10_000;

/**
 * @typedef {object} Doubt A change was lost, so the folder's count proves nothing. It outlives a restart.
 * @property {boolean} isSynced An event has shown that Thunderbird's list is up to date.
 */

export class FolderState {
  /** @type {Host.Entry | null} Its role and the user's choices, as the host last gave them. */
  entry = null;
  /** @type {Host.FolderStatus | null} What the host has learned of it. Null if it is not read. */
  status = null;
  /** Its count may have changed. */
  isDue = true;
  /** It is to be gone through even if its count is right. */
  isForced = false;
  /** @type {Doubt | null} */
  doubt = null;
  /** Events that are still being dealt with. If the page ends meanwhile, they become a doubt. */
  openEvents = 0;
  /** How far Thunderbird's count is from its list, as when it has not fetched all headers. */
  surplus = 0;
  /** Its unread messages are in the queue, or were tried lately. */
  isQueued = false;
  /** When the host was first seen to know mail in it. */
  filledSince = Infinity;
  /** @type {number | null} Its count when it was last compared with the landmarks. */
  identifiedCount = null;
  /** @type {Set<number>} Marks of excluded mail that this folder has been found to hold rightly. */
  vetted = new Set();
  /** @type {Set<string>} Messages whose move here was undone. Thunderbird lists them until it syncs the folder. */
  undone = new Set();
  /** @type {Map<string, {to: FolderState, formerId: number}>} The latest moves out of it that IMAP may undo unseen. */
  movedAway = new Map();
  /** @type {Map<string, MessageHeader>} By key, those whose new tags the host has yet to hear of. */
  retagged = new Map();

  /**
   * @param {string} key
   * @param {string} account
   * @param {boolean} isRemote
   */
  constructor(key, account, isRemote) {
    this.key = key;
    this.account = account;
    this.isRemote = isRemote;
  }

  get learned() {
    return this.status?.messages ?? 0;
  }

  /**
   * Thunderbird announces all old unread mail at a folder's first sync.
   *
   * @param {number} now
   */
  isPastFirstSync(now) {
    return now - this.filledSince > FIRST_SYNC_MS;
  }

  /**
   * Whether it must be compared with the landmarks before these messages are read.
   *
   * @param {() => number[]} marks
   * @param {Set<number>} excludedMarks
   */
  mustBeIdentified(marks, excludedMarks) {
    // The Inbox, Sent and Archives share mail with other folders by right, as on Gmail.
    const mayHaveChanged = this.entry?.role === "filing" && excludedMarks.size > 0;
    return (
      Boolean(this.entry?.is_new) ||
      (mayHaveChanged && marks().some((mark) => excludedMarks.has(mark) && !this.vetted.has(mark)))
    );
  }

  /** @param {boolean} isSynced */
  noteDoubt(isSynced) {
    // A new object, so that a listing which began earlier does not settle it.
    this.doubt = { isSynced };
  }

  noteLostEvent() {
    this.noteDoubt(this.doubt?.isSynced ?? true);
  }

  /** @param {import("./plan.js").Job} job */
  noteListed(job) {
    this.isForced = false;
    this.isQueued ||= job.whole;
    if (job.mayForget && this.doubt === job.doubt) {
      this.doubt = null;
    }
  }

  /**
   * Once `status` is up to date. If the count has changed meanwhile, its event starts another round.
   *
   * @param {number} countBefore
   * @param {number | null} countNow
   */
  noteSurplus(countBefore, countNow) {
    this.surplus = countNow === countBefore ? countNow - this.learned : 0;
  }
}
