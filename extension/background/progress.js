// How far learning has come, for the pages that are open and for the badge in the spaces toolbar.

import { percent, text } from "../common/text.js";

/**
 * @typedef {object} Progress
 * @property {"idle" | "listing" | "reading" | "settling"} phase
 * @property {number} done
 * @property {number} total
 * @property {number | null} secondsLeft
 * @property {"on" | "paused" | "stopped"} learning
 * @property {import("../common/problem.js").ProblemReport | null} problem
 */

/** @type {Progress} */
export const progress = { phase: "idle", done: 0, total: 0, secondsLeft: null, learning: "on", problem: null };

// Each report makes Thunderbird draw, which takes time from learning.
const REDRAW_MS = 500;

/** @type {Set<Port>} */
const pages = new Set();
let badge = "";
let reportedAt = 0;
let began = { time: 0, done: 0 };

// The button outlives a suspended background page, but not a restart.
const space = messenger.spaces
  .query({ isSelfOwned: true })
  .then(([own]) => own ?? messenger.spaces.create("mailmind", "/dashboard/overview.html", { title: text("name") }));

/** @param {string} page */
export async function openDashboard(page) {
  const tab = await messenger.spaces.open((await space).id);
  await messenger.tabs.update(tab.id, { url: `/dashboard/${page}`, active: true });
}

/** @param {Port} page */
export function sendProgressTo(page) {
  pages.add(page);
  page.onDisconnect.addListener(() => pages.delete(page));
  page.postMessage(progress);
}

/** @param {Partial<Progress>} change */
export function reportProgress(change) {
  const isNewPhase = change.phase && change.phase !== progress.phase;
  const isOnlyCount = "done" in change && !isNewPhase;
  Object.assign(progress, change);
  if (isOnlyCount && Date.now() - reportedAt < REDRAW_MS) {
    return;
  }
  reportedAt = Date.now();
  began = isNewPhase ? { time: Date.now(), done: progress.done } : began;
  const [elapsed, since] = [(Date.now() - began.time) / 1000, progress.done - began.done];
  progress.secondsLeft = elapsed > 2 && since > 0 ? ((progress.total - progress.done) * elapsed) / since : null;
  pages.forEach((page) => page.postMessage(progress));
  const { phase, done, total, problem } = progress;
  const share = phase === "idle" || !total ? "" : percent(Math.max(done / total, 0.01));
  const badgeText = problem ? "!" : progress.learning === "on" ? share : "‖";
  if (badgeText !== badge) {
    badge = badgeText;
    const badgeBackgroundColor = problem ? "#c4321a" : "#1a63c4";
    space.then(({ id }) => messenger.spaces.update(id, { title: text("name"), badgeText, badgeBackgroundColor }));
  }
}
