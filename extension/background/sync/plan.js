// Decides what to do about a folder. This alone says when mail may be forgotten, and it has no effects.

/** @typedef {import("./state.js").FolderState} FolderState */

/**
 * @typedef {object} Job How to list a folder and teach the host what it holds.
 * @property {number} count Thunderbird's.
 * @property {boolean} whole If not, listing ends as soon as the host's count is right.
 * @property {boolean} mayForget What is not listed is gone.
 * @property {boolean} isSynced That holds even if nothing at all is listed.
 * @property {import("./state.js").Doubt | null} doubt The one that this listing settles.
 *
 * @typedef {object} Plan
 * @property {Job | null} list
 * @property {boolean} identify Compare its marks with the landmarks, which may answer a question to the user.
 * @property {boolean} mark Bring its own landmark up to date.
 */

// A landmark is a sample, which stays good while a large folder changes a little.
const SMALL = 200;
const DRIFT = 0.05;

/** @param {FolderState} folder Opening a folder's index to count it stops the window for a moment. */
export function isWorthCounting({ entry, status, isDue, isForced, doubt }) {
  const isOfInterest = status !== null || Boolean(entry?.has_landmark || entry?.may_be);
  return isOfInterest && (isDue || isForced || doubt !== null);
}

/**
 * @param {FolderState} folder
 * @param {number | null} count Thunderbird's. Null if it does not know.
 * @param {boolean} mayDownload Today's allowance for old mail is not used up.
 * @returns {Plan}
 */
export function plan(folder, count, mayDownload) {
  const { entry, identifiedCount } = folder;
  return {
    list: count === null ? null : listing(folder, count, mayDownload),
    identify: Boolean(count && entry?.may_be && count !== identifiedCount),
    mark: Boolean(count && needsMarking(folder, count)),
  };
}

/**
 * @param {FolderState} folder
 * @param {number} count
 * @param {boolean} mayDownload
 * @returns {Job | null}
 */
function listing({ status, doubt, isForced, isRemote, isQueued, surplus }, count, mayDownload) {
  if (!status) {
    return null;
  }
  const isSynced = Boolean(doubt?.isSynced) || (isForced && !isRemote);
  // A folder that Thunderbird has never synced, or has just renamed, counts as empty.
  if (count === 0 && !isSynced) {
    return null;
  }
  const isDoubted = isForced || doubt !== null;
  const hasUnread = status.provisional + status.outdated > 0 && !isQueued && mayDownload;
  const expected = status.messages + surplus;
  if (count === expected && !isDoubted && !hasUnread) {
    return null;
  }
  // A sync reports what it deletes. If most has gone without a word, the folder is only partly synced.
  const hasLostMost = isRemote && 2 * count < status.messages;
  return {
    count,
    whole: isDoubted || hasUnread || status.messages === 0 || count < expected,
    mayForget: isSynced || isForced || !hasLostMost,
    isSynced,
    doubt,
  };
}

/**
 * @param {FolderState} folder
 * @param {number} count
 */
function needsMarking({ entry, isForced }, count) {
  if (!entry?.has_landmark) {
    return false;
  }
  const marked = entry.marked_messages;
  return marked === null || isForced || count <= SMALL || Math.abs(count - marked) > DRIFT * marked;
}
