// The two notices that every page has: what is wrong, and how far learning has come.

import { connectToBackground } from "../background/thunderbird/addon.js";
import { ask, create, element } from "./page.js";
import { text } from "./text.js";

/** @typedef {import("./problem.js").ProblemReport} ProblemReport */
/** @typedef {import("../background/sync/progress.js").Progress} Progress */

/**
 * @param {() => void} retry
 * @param {() => void} [afterLeaving] Called when a notice has led to another page.
 */
export function createNotices(retry, afterLeaving = () => {}) {
  const remedy = create(
    "div",
    { id: "problem-remedy" },
    create("p", {}, text("remedy")),
    create("p", { className: "faint" }, text("remedyCommand")),
    create("code"),
  );
  const getHelper = async () => {
    await ask("showHelper");
    afterLeaving();
  };
  const problem = create(
    "section",
    { id: "problem", role: "alert", hidden: true },
    create("p", { id: "problem-message" }),
    remedy,
    create("button", { id: "get-helper", className: "primary", onclick: getHelper }, text("helperGet")),
    create("button", { id: "retry", onclick: retry }, text("tryAgain")),
  );
  const label = create("label", { htmlFor: "bar", className: "faint" });
  return [problem, create("section", { id: "progress", hidden: true }, label, create("progress", { id: "bar" }))];
}

/** @param {(progress: Progress) => void} listener Called at once, and on each change. */
export function watchProgress(listener) {
  const port = connectToBackground();
  port.onMessage.addListener(listener);
  // The background page stops when it has no host to talk to, and connecting wakes it.
  port.onDisconnect.addListener(() => setTimeout(watchProgress, 1000, listener));
}

/** @param {Progress} progress */
export function showProgress({ phase, done, total, secondsLeft, learning }) {
  const isOn = learning === "on";
  element("#progress").hidden = phase === "idle" && isOn;
  element("#bar").hidden = !isOn;
  element("#bar").setAttribute("value", String(total ? done / total : 0));
  const minutes = Math.round((secondsLeft ?? 0) / 60);
  const left = secondsLeft ? text(minutes > 1 ? "minutesLeft" : "momentLeft", minutes) : "";
  element("#progress label").textContent = !isOn
    ? text(`learning_${learning}`)
    : phase === "idle"
      ? ""
      : `${text(`phase_${phase}`, done, total)} ${left}`;
}

/** @param {ProblemReport | null} problem */
export function showProblem(problem) {
  element("#problem").hidden = !problem;
  element("#problem-message").textContent = problem?.message ?? "";
  element("#problem-remedy").hidden = !problem?.command || problem.code === "host_missing";
  element("#get-helper").hidden = problem?.code !== "host_missing";
  element("#problem-remedy code").textContent = problem?.command ?? "";
  // Wrong input is mended by other input, not by trying again.
  element("#retry").hidden = ["bad_class", "bad_file", "bad_request", "bad_rule", "external", "refused"].includes(
    problem?.code ?? "",
  );
}
