// How far learning has come, and how good the suggestions have been on the user's own mail.

import { ask, element, fill, instantiate } from "../common/page.js";
import { exactPercent, text } from "../common/text.js";
import { drawChart } from "./parts/chart.js";
import { attempt, on, startPage } from "./parts/frame.js";
import { showSummary } from "./parts/summary.js";

let isOn = true;
let replaying = false;

async function showRecord() {
  const { periods, arrivals, confusions } = await ask("track_record", {});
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
  await showSummary(progress);
  // The replay would compete with learning, and be out of date at once.
  if (progress.phase === "idle" && !replaying) {
    replaying = true;
    await attempt(showRecord)();
    replaying = false;
  }
});
