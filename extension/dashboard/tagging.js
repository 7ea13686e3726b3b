// Finds the old mail of one folder that a tag fits. Nothing is tagged until the user has seen it and said so.

import { listMessages, pages } from "../background/thunderbird/lists.js";
import { loadFolders } from "../common/folders.js";
import { ask, element, fill, input, instantiate } from "../common/page.js";
import { day, percent, text } from "../common/text.js";
import { choose } from "./parts/dialogs.js";
import { on, startPage } from "./parts/frame.js";
import { Rows, setActions } from "./parts/rows.js";

/** @typedef {{header: ShownHeader, probability: number, isTicked: boolean}} Candidate */

const [SHOWN_FROM, TICKED_FROM] = [0.3, 0.7];
const [RANKED_AT_ONCE, PAGE] = [200, 100];

const address = new URLSearchParams(location.search);
const tag = address.get("tag") ?? "";
const rows = new Rows(element("#found"));
/** @type {Candidate[]} The likeliest first. */
let candidates = [];
/** @type {Candidate[]} */
let tagged = [];
let limit = PAGE;

async function load() {
  const [folders, { tags }] = await Promise.all([loadFolders(), ask("count_tags", {})]);
  const source = folders.byKey.get(address.get("folder") ?? (await ask("defaultInbox")) ?? "");
  fill(document, {
    "#title": text("tagOldTitle", tags.find(({ key }) => key === tag)?.label ?? tag),
    "#source": source
      ? text("reviewSource", source.path, folders.accounts.get(source.account) ?? "")
      : text("chooseFolder"),
  });
  if (source) {
    candidates = await search(source.key);
    show();
  }
}

/** @param {string} folderId */
async function search(folderId) {
  /** @type {Candidate[]} */
  const found = [];
  let seen = 0;
  for await (const page of pages(await listMessages({ folderId }), RANKED_AT_ONCE)) {
    const headers = /** @type {ShownHeader[]} */ (page).filter(({ tags, junk }) => !tags.includes(tag) && !junk);
    (await ask("rankForTag", { headers, tag })).forEach((probability, position) => {
      if (probability && probability >= SHOWN_FROM) {
        found.push({ header: headers[position], probability, isTicked: probability >= TICKED_FROM });
      }
    });
    seen += page.length;
    fill(document, { "#count": `${text("tagOldCount", seen, found.length)} ${text("working")}` });
  }
  fill(document, { "#count": text("tagOldCount", seen, found.length) });
  return found.sort((a, b) => b.probability - a.probability);
}

function show() {
  element("#found").replaceChildren(...candidates.slice(0, limit).map(draw));
  element("#more").hidden = candidates.length <= limit;
  showTicked();
  rows.ready();
}

function showTicked() {
  const ticked = candidates.filter(({ isTicked }) => isTicked);
  const mistakes = Math.round(ticked.reduce((sum, { probability }) => sum + 1 - probability, 0));
  element("#apply").hidden = !ticked.length;
  fill(document, {
    "#apply": text("tagOldApply", ticked.length),
    "#mistakes": ticked.length ? text("tagOldMistakes", mistakes) : "",
  });
}

/** @param {Candidate} candidate */
function draw(candidate) {
  const { header, probability } = candidate;
  const row = instantiate("#candidate");
  const author = `${header.author} · ${day(header.date.getTime() / 1000)}`;
  fill(row, { ".subject": header.subject, ".author": author, ".confidence": percent(probability) });
  input("input", row).ariaLabel = header.subject || header.author;
  const tick = (/** @type {boolean} */ isTicked) => {
    input("input", row).checked = candidate.isTicked = isTicked;
    row.ariaLabel = [header.subject, author, text(isTicked ? "isTicked" : "isNotTicked")].join(". ");
  };
  tick(candidate.isTicked);
  const change = (/** @type {boolean} */ isTicked) => {
    tick(isTicked);
    showTicked();
  };
  setActions(row, {
    " ": () => change(!candidate.isTicked),
    range: () => change(true),
    o: () => ask("openMessage", { header }),
  });
  return row;
}

on(element("#apply"), "click", async () => {
  const { ticked = [], left = [] } = Object.groupBy(candidates, ({ isTicked }) => (isTicked ? "ticked" : "left"));
  candidates = left;
  show();
  fill(document, { "#said": text("working") });
  const ids = new Set(
    (await ask("addChosenTag", { headers: ticked.map(({ header }) => header), tag })).map(({ id }) => id),
  );
  tagged = ticked.filter(({ header }) => ids.has(header.id));
  fill(document, { "#said": text("tagged", tagged.length) });
  element("#undo").hidden = false;
});
on(element("#undo"), "click", async () => {
  element("#undo").hidden = true;
  const count = await ask("takeBackChosenTag", { headers: tagged.map(({ header }) => header), tag });
  candidates = [...tagged, ...candidates].sort((a, b) => b.probability - a.probability);
  fill(document, { "#said": text("tagOldUndone", count) });
  show();
});
on(element("#more"), "click", () => {
  limit += PAGE;
  show();
});
on(element("#source"), "click", async () => {
  const finder = await (await loadFolders()).finder();
  const key = await choose(text("chooseFolder"), async (typed) => finder.rows(typed));
  if (key) {
    address.set("folder", key);
    location.search = String(address);
  }
});
startPage(load);
