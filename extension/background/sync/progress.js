// How far learning has come and what needs the user, for the open pages and for the badge in the spaces toolbar.

import { percent, text } from "../../common/text.js";
import { Space } from "../thunderbird/windows.js";

/**
 * @typedef {object} Question
 * @property {string} key Of a folder that is not read until the user has answered.
 * @property {string} path
 * @property {string} excluded The path of the excluded folder that it may be.
 *
 * @typedef {object} Progress
 * @property {"idle" | "listing" | "reading" | "settling"} phase
 * @property {number} done
 * @property {number} total
 * @property {number | null} secondsLeft
 * @property {"on" | "paused" | "stopped"} learning
 * @property {import("../../common/problem.js").ProblemReport | null} problem
 * @property {Question[]} questions
 * @property {number} unseenMoves
 * @property {{done: number, total: number} | null} moving Of a large move.
 * @property {number} retrainings How many have been finished.
 */

// Each report makes Thunderbird draw, which takes time from learning.
const REDRAW_MS = 500;

class ProgressReports {
  /** @type {Progress} */
  now = {
    phase: "idle",
    done: 0,
    total: 0,
    secondsLeft: null,
    learning: "on",
    problem: null,
    questions: [],
    unseenMoves: 0,
    retrainings: 0,
    moving: null,
  };
  /** The user wants the move that is under way to end. */
  isStopAsked = false;
  /** @type {Set<Port>} */
  #pages = new Set();
  #space = new Space("/dashboard/overview.html", text("name"));
  #badge = "";
  #reportedAt = 0;
  #phaseBegan = { time: 0, done: 0 };

  /** @param {string} page */
  openDashboard(page) {
    return this.#space.open(`/dashboard/${page}`);
  }

  /** @param {Port} page */
  sendTo(page) {
    this.#pages.add(page);
    page.onDisconnect.addListener(() => this.#pages.delete(page));
    page.postMessage(this.now);
  }

  /** @param {Partial<Progress>} change */
  report(change) {
    const isNewPhase = Boolean(change.phase && change.phase !== this.now.phase);
    const isOnlyCount = "done" in change && !isNewPhase;
    Object.assign(this.now, change);
    if (isNewPhase) {
      this.#phaseBegan = { time: Date.now(), done: this.now.done };
    }
    if (!isOnlyCount || Date.now() - this.#reportedAt >= REDRAW_MS) {
      this.#reportedAt = Date.now();
      this.now.secondsLeft = this.#secondsLeft();
      this.#pages.forEach((page) => page.postMessage(this.now));
      this.#showBadge();
    }
  }

  #secondsLeft() {
    const seconds = (Date.now() - this.#phaseBegan.time) / 1000;
    const done = this.now.done - this.#phaseBegan.done;
    return seconds > 2 && done > 0 ? ((this.now.total - this.now.done) * seconds) / done : null;
  }

  #showBadge() {
    const { phase, done, total, problem, questions, learning, unseenMoves } = this.now;
    const share = phase === "idle" || !total ? "" : percent(Math.max(done / total, 0.01));
    const warning = problem ? "!" : questions.length ? "?" : "";
    const badge = warning || (unseenMoves ? String(unseenMoves) : learning === "on" ? share : "‖");
    if (badge !== this.#badge) {
      this.#badge = badge;
      this.#space.setBadge(badge, Boolean(warning));
    }
  }
}

export const progress = new ProgressReports();
