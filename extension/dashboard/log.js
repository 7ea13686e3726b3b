// What MailMind has filed by itself, each with its undo.

import { findMessages } from "../background/thunderbird/lists.js";
import { keyOf } from "../common/keys.js";
import { ask, element, fill, instantiate } from "../common/page.js";
import { percent, text } from "../common/text.js";
import { on, startPage } from "./parts/frame.js";

const PAGE = 50;
const list = element("#moves");

/** @param {boolean} more */
async function load(more = false) {
  const { moves } = await ask("moves", { offset: more ? list.children.length : 0, limit: PAGE });
  // The log holds no subjects. They come from the messages, wherever those are.
  const headers = new Map();
  for (const [folderId, its] of Map.groupBy(moves, (move) => (move.state === "moved" ? move.folder : move.source))) {
    const found = folderId
      ? await findMessages(
          folderId,
          its.map(({ key }) => key),
        ).catch(() => [])
      : [];
    found.forEach((header) => headers.set(keyOf(header), header));
  }
  list[more ? "append" : "replaceChildren"](...moves.map((move) => draw(move, headers.get(move.key))));
  element("#count").textContent = text(list.children.length ? "logExplanation" : "logEmpty");
  element("#more").hidden = moves.length < PAGE;
}

/**
 * @param {Host.Move} move
 * @param {ShownHeader | undefined} header
 */
function draw({ key, source, folder, path, time, probability, state }, header) {
  const row = instantiate("#move");
  const when = new Date(time * 1000).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  fill(row, {
    ".subject": header?.subject ?? text("logElsewhere"),
    ".author": header?.author ?? "",
    ".path": path,
    ".time": `${when} · ${percent(probability)}`,
    ".state": state === "moved" ? "" : text(`log_${state}`),
  });
  const button = element("button", row);
  button.hidden = state !== "moved" || !source;
  on(button, "click", async () => {
    const count = await ask("moveBack", { keys: [key], from: folder, to: source ?? "" });
    button.hidden = count > 0;
    fill(row, { ".state": text(count ? "log_undone" : "logNotFound") });
  });
  return row;
}

on(element("#more"), "click", () => load(true));
document.addEventListener("visibilitychange", () => document.hidden || load());
startPage(load);
