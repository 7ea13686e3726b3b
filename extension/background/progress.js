// How far learning has come, for the pages that are open and for the badge in the spaces toolbar.

import { percent, text } from "../common/text.js";

/**
 * @typedef {object} Progress
 * @property {"idle" | "listing" | "reading" | "settling"} phase
 * @property {number} done
 * @property {number} total
 * @property {import("../common/problem.js").ProblemReport | null} problem
 */

/** @type {Progress} */
export const progress = { phase: "idle", done: 0, total: 0, problem: null };

/** @type {Set<Port>} */
const pages = new Set();
let badge = "";

// The button outlives a suspended background page, but not a restart.
const space = messenger.spaces
  .query({ isSelfOwned: true })
  .then(([own]) => own ?? messenger.spaces.create("mailmind", "/dashboard/dashboard.html", { title: text("name") }));

export async function openDashboard() {
  await messenger.spaces.open((await space).id);
}

/** @param {Port} page */
export function sendProgressTo(page) {
  pages.add(page);
  page.onDisconnect.addListener(() => pages.delete(page));
  page.postMessage(progress);
}

/** @param {Partial<Progress>} change */
export function reportProgress(change) {
  Object.assign(progress, change);
  pages.forEach((page) => page.postMessage(progress));
  const { phase, done, total, problem } = progress;
  const share = phase === "idle" || !total ? "" : percent(done / total);
  const badgeText = problem ? "!" : share;
  if (badgeText !== badge) {
    badge = badgeText;
    const badgeBackgroundColor = problem ? "#c4321a" : "#1a63c4";
    space.then(({ id }) => messenger.spaces.update(id, { title: text("name"), badgeText, badgeBackgroundColor }));
  }
}
