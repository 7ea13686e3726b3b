// Compares folders with what the host knows, and teaches it the difference. Events are only hints.

import { reportOf } from "../../common/problem.js";
import { host, request } from "../host/port.js";
import { memory, recalled, remember } from "../memory.js";
import { onAlarm, onUserAway, setAlarm } from "../thunderbird/addon.js";
import { countMessages } from "../thunderbird/folders.js";
import { inTurn, whenQuiet } from "../time.js";
import { shareAddressBook } from "./contacts.js";
import { allowance } from "./downloads.js";
import { identify, markFolder } from "./landmarks.js";
import { Round } from "./listing.js";
import { mailbox } from "./mailbox.js";
import { isWorthCounting, plan } from "./plan.js";
import { progress } from "./progress.js";
import { reader } from "./reading.js";

/** @typedef {import("./plan.js").Job} Job */
/** @typedef {import("./state.js").FolderState} FolderState */

const QUIET_MS = 10_000;
const DAY_MS = 86_400_000;
const AWAY_SECONDS = 300;
// Less than this is over before anyone could read a progress bar.
const WORTH_SHOWING = 20;

class Learner {
  /** @type {Round | null} */
  round = null;
  /** @type {(headers: MessageHeader[]) => void} Called for mail that a listing finds. */
  onFound = () => {};
  /** Called after a thorough round, as at the start. */
  onThorough = async () => {};
  onRetrained = () => {};
  /** Lets the host do its slow work once the user has stopped filing. */
  settleWhenQuiet = whenQuiet(QUIET_MS, () => this.#settleUnlessBusy());
  #isRunning = false;
  #wantsRound = false;
  #isThorough = true;
  #wantsRebuild = false;

  start() {
    host.onLost = (problem, retryAt) => this.reportFailure(problem, retryAt);
    reader.onWanted = () => this.#readFresh();
    onAlarm((name) => {
      host.endPause();
      return name === "retry" ? this.learn() : this.lookAgain();
    });
    // For a new day's allowance, and for servers that did not answer.
    setAlarm("look-again", { periodInMinutes: 180 });
    addEventListener("online", () => this.lookAgain());
    onUserAway(AWAY_SECONDS, () => this.#audit());
    this.learn();
  }

  /** Learns whatever is new. If learning is under way, another round follows it. */
  async learn() {
    this.#wantsRound = true;
    if (this.#isRunning) {
      return;
    }
    this.#isRunning = true;
    try {
      await recalled;
      while (this.#wantsRound) {
        this.#wantsRound = false;
        await this.#learnOnce();
      }
      progress.report({ phase: "idle", problem: null, learning: memory.learning });
    } catch (error) {
      this.reportFailure(error);
    } finally {
      this.#isRunning = false;
    }
  }

  /** @param {FolderState[]} [folders] All, if none are given. */
  compare(folders) {
    this.#isThorough ||= !folders;
    folders?.forEach((folder) => (folder.isDue = true));
    this.learn();
  }

  /** Also tries the messages again that could not be read. */
  lookAgain() {
    mailbox.states().forEach((folder) => (folder.isQueued = false));
    reader.forgetFailures();
    this.compare();
  }

  /** @param {string[]} [folderIds] All, if none are given. */
  async retrain(folderIds) {
    await this.setLearning("on");
    mailbox.noteFoldersChanged();
    await mailbox.share();
    const folders = folderIds?.map((id) => mailbox.state(id)) ?? mailbox.read();
    await request("retry_skipped", { folders: folders.map(({ key }) => key) });
    folders.forEach((folder) => (folder.isForced = true));
    reader.forgetFailures();
    this.#wantsRebuild = true;
    this.compare();
  }

  /** @param {"on" | "paused" | "stopped"} learning */
  async setLearning(learning) {
    await recalled;
    if (learning !== memory.learning) {
      await remember({ learning });
      progress.report({ learning });
      mailbox.noteFoldersChanged();
      this.lookAgain();
    }
  }

  /**
   * @param {unknown} error
   * @param {number} [retryAt]
   */
  reportFailure(error, retryAt) {
    const problem = reportOf(error);
    // The store may be a new one, and requests were lost.
    mailbox.noteFoldersChanged();
    mailbox.states().forEach((folder) => (folder.isQueued = false));
    this.#isThorough = true;
    if (retryAt || !problem.command) {
      setAlarm("retry", { when: retryAt ?? Date.now() + host.nextPause() });
    }
    progress.report({ phase: "idle", problem });
  }

  resumeAfterFailure() {
    if (progress.now.problem) {
      this.learn();
    }
  }

  /** Changes that leave a count as it was are rare. A seventh of the folders a day finds them. */
  async #audit() {
    await recalled;
    const folders = mailbox.states().filter(({ status, entry }) => status || entry?.has_landmark);
    if (folders.length && memory.learning === "on" && Date.now() - memory.audit.time > DAY_MS) {
      const start = memory.audit.next % folders.length;
      const chosen = folders.slice(start, start + Math.ceil(folders.length / 7));
      await remember({ audit: { time: Date.now(), next: start + chosen.length } });
      chosen.forEach((folder) => (folder.isForced = true));
      this.compare();
    }
  }

  #readFresh() {
    inTurn("fresh mail", () => reader.teachText("fresh", () => true)).catch((error) => this.reportFailure(error));
    if (reader.queue.backlogCount) {
      this.learn();
    }
  }

  #settleUnlessBusy() {
    if (this.#isRunning) {
      this.settleWhenQuiet();
    } else {
      this.#settle().catch((error) => this.reportFailure(error));
    }
  }

  async #settle() {
    const rebuild = this.#wantsRebuild;
    this.#wantsRebuild = false;
    await request("settle", { rebuild });
    if (rebuild) {
      progress.report({ retrainings: progress.now.retrainings + 1 });
      this.onRetrained();
    }
    // Automatic filing must not rest on an old record. The replay takes seconds, so nothing waits for it.
    if (Object.keys((await host.settings()).automatic).length) {
      request("track_record", {}).catch((error) => this.reportFailure(error));
    }
    request("tag_record", {}).catch((error) => this.reportFailure(error));
  }

  async #learnOnce() {
    await host.connect();
    await mailbox.share();
    progress.report({ problem: null, learning: memory.learning });
    if (memory.learning === "stopped") {
      return;
    }
    const isThorough = this.#isThorough;
    this.#isThorough = false;
    const jobs = await this.#makePlans(isThorough);
    if (memory.learning === "paused") {
      // Resuming compares every folder.
      return;
    }
    if (isThorough) {
      await Promise.all([shareAddressBook(), this.onThorough()]);
    }
    await reader.readMeanwhile(this.#list(jobs));
    const unread = await this.#readBacklog();

    const isShown = progress.now.phase !== "idle" || this.#wantsRebuild;
    if (!this.#wantsRound && (isShown || isThorough)) {
      progress.report(isShown ? { phase: "settling", done: 1, total: 1 } : {});
      await this.#settle();
    } else if (jobs.length || unread || isThorough) {
      this.settleWhenQuiet();
    }
  }

  /**
   * Also does what the plans say about landmarks, since that must come before any reading.
   *
   * @param {boolean} isThorough
   */
  async #makePlans(isThorough) {
    await mailbox.askStatus();
    /** @type {[FolderState, Job][]} */
    const jobs = [];
    for (const folder of mailbox.states()) {
      folder.isDue ||= isThorough;
      const isCounted = isWorthCounting(folder);
      folder.isDue = false;
      const count = isCounted ? await countMessages(folder.key) : null;
      const next = plan(folder, count, allowance({ folder, size: 0, isNew: false }) !== "later");
      try {
        await (next.mark && markFolder(folder));
        await (next.identify && identify(folder));
      } catch (error) {
        await this.#excuse(folder, error);
      }
      this.#wantsRound ||= next.identify;
      jobs.push(...(next.list ? [/** @type {[FolderState, Job]} */ ([folder, next.list])] : []));
      folder.isForced &&= folder.status !== null;
    }
    return jobs;
  }

  /** @param {[FolderState, Job][]} jobs */
  async #list(jobs) {
    const total = jobs.reduce((sum, [{ learned }, { count, whole }]) => sum + (whole ? count : count - learned), 0);
    if (total > WORTH_SHOWING) {
      progress.report({ phase: "listing", done: 0, total });
    }
    /** @type {[FolderState, Job][]} */
    const finished = [];
    this.round = new Round(jobs, {
      advance(messages) {
        if (progress.now.phase === "listing") {
          progress.report({ done: Math.min(progress.now.done + messages, total) });
        }
        return memory.learning === "on";
      },
      found: this.onFound,
      done(folder, job) {
        folder.noteListed(job);
        finished.push([folder, job]);
      },
      failed: (folder, error) => this.#excuse(folder, error),
    });
    await this.round.run();
    await mailbox.saveDoubts();
    if (finished.length) {
      await mailbox.askStatus();
    }
    for (const [folder, { count }] of finished) {
      folder.noteSurplus(count, await countMessages(folder.key));
    }
  }

  /**
   * A folder that was renamed, deleted or excluded meanwhile is no failure.
   *
   * @param {FolderState} folder
   * @param {unknown} error
   */
  async #excuse(folder, error) {
    const wasRead = folder.status !== null;
    mailbox.noteFoldersChanged();
    await mailbox.share();
    if (folder.status && wasRead) {
      throw error;
    }
    this.#wantsRound ||= folder.status !== null;
  }

  /** @returns {Promise<number>} How many messages were waiting. */
  async #readBacklog() {
    const total = reader.queue.backlogCount;
    await reader.teachText("backlog", () => {
      if (total > WORTH_SHOWING || progress.now.phase === "reading") {
        const whole = progress.now.phase === "reading" ? Math.max(progress.now.total, total) : total;
        progress.report({ phase: "reading", done: whole - reader.queue.backlogCount, total: whole });
      }
      // A new round goes first: it may bring newer mail.
      return !this.#wantsRound && memory.learning === "on";
    });
    return total;
  }
}

export const learner = new Learner();
