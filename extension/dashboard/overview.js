// What there is to do, how far learning has come, and how good the suggestions have been on the user's own mail.

import { loadFolders } from "../common/folders.js";
import { ask, create, element, fill, instantiate } from "../common/page.js";
import { exactPercent, text } from "../common/text.js";
import { drawChart } from "./parts/chart.js";
import { attempt, on, startPage } from "./parts/frame.js";
import { showSummary } from "./parts/summary.js";

// A guess at what finding a folder and dragging a message takes.
const SECONDS_BY_HAND = 5;

let isOn = true;
/** @type {string[]} The keys of the folders that could be automatic. */
let ready = [];
let replaying = false;

/** @param {number} unseenMoves */
async function showToDo(unseenMoves) {
  const [{ folders }, { automatic, closed }, totals] = await Promise.all([
    ask("status"),
    ask("settings", {}),
    ask("totals", {}),
  ]);
  const { accounts } = await loadFolders();
  const inboxes = folders.filter(({ role, messages }) => role === "inbox" && messages);
  const notYetAutomatic = ready.filter((key) => !(key in automatic) && !closed.includes(key)).length;
  const tasks = [
    ...(unseenMoves ? [["log.html", text("unseenMoves", unseenMoves)]] : []),
    ...inboxes.map(({ key, account, messages }) => [
      `review.html?folder=${encodeURIComponent(key)}`,
      text("toDoInbox", accounts.get(account) ?? "", messages),
    ]),
    ...(notYetAutomatic ? [["folders.html", text("toDoAutomatic", notYetAutomatic)]] : []),
    ...(folders.some(({ role, messages }) => role === "filing" && messages)
      ? [["check.html", text("checkTitle")]]
      : []),
  ];
  // Links that are put in again lose the focus.
  if (element("#to-do").textContent !== tasks.map(([, words]) => words).join("") || !tasks.length) {
    const items = tasks.map(([href, words]) => create("li", {}, create("a", { href }, words)));
    element("#to-do").replaceChildren(...(items.length ? items : [create("li", {}, text("toDoNothing"))]));
  }
  const minutes = Math.round(((totals.asked + totals.automatic) * SECONDS_BY_HAND) / 60);
  const time = minutes > 1 ? ` ${text("savedMinutes", minutes, SECONDS_BY_HAND)}` : "";
  element("#saved").textContent =
    totals.asked + totals.automatic ? text("saved", totals.asked, totals.automatic) + time : "";
}

async function showRecord() {
  const { periods, arrivals, confusions, thresholds } = await ask("track_record", {});
  ready = Object.keys(thresholds);
  const { messages: all, named, right } = arrivals;
  element("#arrivals").hidden = !all;
  element("#arrivals").textContent = named
    ? text("arrivals", all, named, exactPercent(right / named))
    : text("arrivalsNoneNamed", all);

  const count = periods.reduce((sum, { messages }) => sum + messages, 0);
  const mean = (/** @type {"right" | "sender_rule"} */ field) =>
    exactPercent(periods.reduce((sum, period) => sum + period[field] * period.messages, 0) / count);
  const sentence = count ? text("accuracy", mean("right"), count, mean("sender_rule")) : text("accuracyTooLittle");
  element("#accuracy").textContent = sentence;
  element("#chart").hidden = !count;
  element("#chart svg")?.remove();
  element("#chart").prepend(drawChart(periods, sentence));

  element("#confusions").hidden = !confusions.length;
  const rows = confusions.map(({ folder, suggested, times }) => {
    const row = instantiate("#confusion");
    fill(row, { ".folder": folder, ".suggested": suggested, ".times": times });
    return row;
  });
  element("#confusions tbody").replaceChildren(...rows);
}

async function showHost() {
  element("#host").textContent = text("hostAway");
  const { version, directory } = await ask("about");
  element("#host").textContent = text("hostRunning", version, directory);
}

on(element("#retrain"), "click", () => ask("retrain", {}));
on(element("#pause"), "click", () => ask("setLearning", { learning: isOn ? "paused" : "on" }));
startPage(showHost, async (progress) => {
  isOn = progress.learning === "on";
  element("#pause").textContent = text(isOn ? "pause" : "resume");
  await Promise.all([showSummary(progress), showToDo(progress.unseenMoves)]);
  // The replay would compete with learning, and be out of date at once.
  if (progress.phase === "idle" && !replaying) {
    replaying = true;
    await attempt(showRecord)();
    replaying = false;
    await showToDo(progress.unseenMoves);
  }
});
