// Compares folders with what the host knows, and teaches it the difference. Events are only hints.

import { reportOf } from "../common/problem.js";
import { shareAddressBook } from "./contacts.js";
import { currentDoubts, settleDoubt } from "./doubts.js";
import { allowance } from "./downloads.js";
import { askStatus, isRemote, noteFoldersChanged, shareFolders, watched } from "./folders.js";
import { connect, endPause, nextPause, request, whenHostIsLost } from "./host.js";
import { listFolders } from "./listing.js";
import { memory, recalled, remember } from "./memory.js";
import { progress, reportProgress } from "./progress.js";
import { backlogCount, forgetFailures, readingMeanwhile, teachText, whenTextIsWanted } from "./reading.js";
import { currentSettings } from "./settings.js";

const QUIET_MS = 10_000;
const DAY_MS = 86_400_000;
// Less than this is over before anyone could read a progress bar.
const WORTH_SHOWING = 20;

/** Folders to list whole, even if their count is right. */
const forced = new Set();
/** Folders whose count may have changed. With `everything`, all are looked at. */
const changed = new Set();
let everything = true;
/** Folders whose unread messages are in the queue, or were tried lately. */
const queued = new Set();
/** @type {Map<string, number>} How far Thunderbird's count is from its list, as when it has not fetched all headers. */
const surplus = new Map();

let wanted = false;
let running = false;
let readingFresh = Promise.resolve();
let rebuild = false;
let quietTimer = 0;

export function startLearning() {
  whenHostIsLost((problem, retryAt) => reportFailure(problem, retryAt));
  whenTextIsWanted(readFresh);
  messenger.alarms.onAlarm.addListener(({ name }) => {
    endPause();
    if (name === "retry") {
      learn();
    } else {
      lookAgain();
    }
  });
  // For a new day's allowance, and for servers that did not answer.
  messenger.alarms.create("look-again", { periodInMinutes: 180 });
  addEventListener("online", lookAgain);
  messenger.idle.setDetectionInterval(300);
  messenger.idle.onStateChanged.addListener((state) => state === "idle" && audit());
  learn();
}

/** Learns whatever is new. If learning is under way, another round follows it. */
export async function learn() {
  wanted = true;
  if (running) {
    return;
  }
  running = true;
  try {
    await recalled;
    while (wanted) {
      wanted = false;
      await learnOnce();
    }
    reportProgress({ phase: "idle", problem: null, learning: memory.learning });
  } catch (error) {
    reportFailure(error);
  } finally {
    running = false;
  }
}

/** @param {Iterable<string>} [folderIds] All, if none are given. */
export function compare(folderIds) {
  everything ||= !folderIds;
  [...(folderIds ?? [])].forEach((id) => changed.add(id));
  learn();
}

/** @param {string} folderId Thunderbird may have fetched what it had only counted. */
export function compareAfterSync(folderId) {
  if (surplus.delete(folderId)) {
    compare([folderId]);
  }
}

/** @param {string[]} [folderIds] */
export async function retrain(folderIds) {
  await setLearning("on");
  noteFoldersChanged();
  await shareFolders();
  const folders = folderIds ?? [...watched.keys()];
  await request("retry_skipped", { folders });
  folders.forEach((id) => forced.add(id));
  forgetFailures();
  rebuild = true;
  compare();
}

/** @param {"on" | "paused" | "stopped"} learning */
export async function setLearning(learning) {
  await recalled;
  if (learning !== memory.learning) {
    await remember({ learning });
    reportProgress({ learning });
    noteFoldersChanged();
    lookAgain();
  }
}

/** Lets the host do its slow work once the user has stopped filing. */
export function settleWhenQuiet() {
  clearTimeout(quietTimer);
  quietTimer = setTimeout(() => (running ? settleWhenQuiet() : settle().catch(reportFailure)), QUIET_MS);
}

/** Resolves when the mail that was last filed has been read. */
export function freshTextRead() {
  return readingFresh;
}

/**
 * @param {unknown} error
 * @param {number} [retryAt]
 */
export function reportFailure(error, retryAt) {
  const problem = reportOf(error);
  // The store may be a new one, and requests were lost.
  noteFoldersChanged();
  queued.clear();
  everything = true;
  if (retryAt || !problem.command) {
    messenger.alarms.create("retry", { when: retryAt ?? Date.now() + nextPause() });
  }
  reportProgress({ phase: "idle", problem });
}

export function resumeAfterFailure() {
  if (progress.problem) {
    learn();
  }
}

export function lookAgain() {
  queued.clear();
  forgetFailures();
  compare();
}

/** Changes that leave a count as it was are rare. A seventh of the folders a day finds them. */
async function audit() {
  await recalled;
  const ids = [...watched.keys()];
  if (ids.length && memory.learning === "on" && Date.now() - memory.audit.time > DAY_MS) {
    const start = memory.audit.next % ids.length;
    const chosen = ids.slice(start, start + Math.ceil(ids.length / 7));
    await remember({ audit: { time: Date.now(), next: start + chosen.length } });
    chosen.forEach((id) => forced.add(id));
    compare();
  }
}

function readFresh() {
  readingFresh = readingFresh.then(() => teachText("fresh", () => true)).catch(reportFailure);
  if (backlogCount()) {
    learn();
  }
}

async function settle() {
  const settling = request("settle", { rebuild });
  rebuild = false;
  await settling;
  // Automatic filing must not rest on an old record. The replay takes seconds, so nothing waits for it.
  if (Object.keys((await currentSettings()).automatic).length) {
    request("track_record").catch(reportFailure);
  }
}

async function learnOnce() {
  await connect();
  await shareFolders();
  reportProgress({ problem: null, learning: memory.learning });
  if (memory.learning !== "on") {
    return;
  }
  const wasThorough = everything;
  if (wasThorough) {
    await shareAddressBook();
  }
  const listed = await readingMeanwhile(listStaleFolders());

  const total = backlogCount();
  // A new round goes first: it may bring newer mail.
  await teachText("backlog", () => {
    if (total > WORTH_SHOWING || progress.phase === "reading") {
      const whole = progress.phase === "reading" ? Math.max(progress.total, total) : total;
      reportProgress({ phase: "reading", done: whole - backlogCount(), total: whole });
    }
    return !wanted && memory.learning === "on";
  });
  if (!wanted && (progress.phase !== "idle" || rebuild || wasThorough)) {
    reportProgress(progress.phase !== "idle" || rebuild ? { phase: "settling", done: 1, total: 1 } : {});
    await settle();
  } else if (listed || total) {
    settleWhenQuiet();
  }
}

async function listStaleFolders() {
  const doubts = await currentDoubts();
  const jobs = await findStaleFolders(doubts);
  const total = jobs.reduce((sum, { id, count, whole }) => sum + (whole ? count : count - known(id)), 0);
  if (total > WORTH_SHOWING) {
    reportProgress({ phase: "listing", done: 0, total });
  }
  /** @type {import("./listing.js").Job[]} */
  const finished = [];
  await listFolders(jobs, {
    advance(messages) {
      if (progress.phase === "listing") {
        reportProgress({ done: Math.min(progress.done + messages, total) });
      }
      return memory.learning === "on";
    },
    done(job) {
      if (job.mayForget) {
        settleDoubt(job.id, doubts.get(job.id));
      }
      forced.delete(job.id);
      if (job.whole) {
        queued.add(job.id);
      }
      finished.push(job);
    },
    async failed({ id }, error) {
      // A folder that was renamed, deleted or excluded meanwhile is no failure.
      noteFoldersChanged();
      await shareFolders();
      if (watched.has(id)) {
        throw error;
      }
    },
  });
  if (finished.length) {
    await askStatus();
  }
  for (const { id, count } of finished) {
    // If the count has changed meanwhile, its event starts another round.
    surplus.set(id, (await countOf(id)) === count ? count - known(id) : 0);
    if (!surplus.get(id)) {
      surplus.delete(id);
    }
  }
  return jobs.length;
}

/** @param {string} id */
function known(id) {
  return watched.get(id)?.messages ?? 0;
}

/** @param {string} id */
async function countOf(id) {
  // This rejects for an mbox with no index, and -1 means that Thunderbird does not know.
  const info = await messenger.folders.getFolderInfo(id).catch(() => null);
  return info && info.totalMessageCount >= 0 ? info.totalMessageCount : null;
}

/** @param {Map<string, import("./doubts.js").Doubt>} doubts */
async function findStaleFolders(doubts) {
  const { folders } = await askStatus();
  const chosen = folders.filter(({ key }) => everything || changed.has(key) || doubts.has(key));
  everything = false;
  changed.clear();
  [...doubts].filter(([id]) => !watched.has(id)).forEach(([id, doubt]) => settleDoubt(id, doubt));

  const jobs = [];
  for (const { key: id, account, messages, provisional, outdated } of chosen) {
    const count = await countOf(id);
    const hasUnread =
      provisional + outdated > 0 && !queued.has(id) && allowance({ account, size: 0, isNew: false }) !== "later";
    const expected = messages + (surplus.get(id) ?? 0);
    const isSynced = doubts.get(id)?.isSynced || (forced.has(id) && !isRemote(account));
    const isDoubted = forced.has(id) || doubts.has(id);
    if (count !== null && (count ? isDoubted || hasUnread || count !== expected : isSynced)) {
      // A sync reports what it deletes. If most has gone without a word, the folder was renamed and not synced since.
      const mayForget = isSynced || forced.has(id) || !isRemote(account) || 2 * count >= messages;
      jobs.push({ id, count, isSynced, mayForget, whole: isDoubted || hasUnread || !messages || count < expected });
    }
  }
  return jobs;
}
