// What the picker and the dashboard share. Text only ever enters a page through `textContent`.

import { Problem } from "./problem.js";
import { text } from "./text.js";

/** @typedef {import("./problem.js").ProblemReport} ProblemReport */
/** @typedef {import("../background/progress.js").Progress} Progress */

/**
 * @param {string} selector
 * @param {ParentNode} within
 */
export function element(selector, within = document) {
  return /** @type {HTMLElement} */ (within.querySelector(selector));
}

/** @param {string} selector A template with one child. */
export function instantiate(selector) {
  const { content } = /** @type {HTMLTemplateElement} */ (element(selector));
  return /** @type {HTMLElement} */ (content.children[0].cloneNode(true));
}

export function translatePage() {
  for (const node of document.querySelectorAll("[data-text]")) {
    node.textContent = text(node.getAttribute("data-text") ?? "");
  }
}

/**
 * Runs one of the commands in background/commands.js.
 *
 * @param {string} command
 * @param {object} details
 */
export async function ask(command, details = {}) {
  const reply = await messenger.runtime.sendMessage({ command, details });
  if (reply.problem) {
    throw new Problem(reply.problem);
  }
  return reply.result;
}

/** @param {(progress: Progress) => void} listener Called at once, and on each change. */
export function watchProgress(listener) {
  const port = messenger.runtime.connect();
  port.onMessage.addListener(listener);
  // The background page stops when it has no host to talk to, and connecting wakes it.
  port.onDisconnect.addListener(() => setTimeout(watchProgress, 1000, listener));
}

/** @param {Progress} progress */
export function showProgress({ phase, done, total }) {
  element("#progress").hidden = phase === "idle";
  if (phase !== "idle") {
    element("#progress label").textContent = text(`phase_${phase}`, done, total);
    element("#progress progress").setAttribute("value", String(total ? done / total : 0));
  }
}

/** @param {ProblemReport | null} problem */
export function showProblem(problem) {
  element("#problem").hidden = !problem;
  element("#problem-message").textContent = problem?.message ?? "";
  element("#problem-remedy").hidden = !problem?.command;
  element("#problem-remedy code").textContent = problem?.command ?? "";
}
