// A whole folder, grouped by where its messages belong, with new folders for those that fit none.

import { loadFolders } from "../common/folders.js";
import { ask, element, input } from "../common/page.js";
import { text, undoneInWords } from "../common/text.js";
import { askForText, choose } from "./parts/dialogs.js";
import { attempt, on, showFailure, startPage } from "./parts/frame.js";
import { Board } from "./review/board.js";
import { Loading } from "./review/loading.js";
import { Moves } from "./review/moves.js";
import { entriesOf, goesAlong, passes, placeOf } from "./review/sorting.js";

/**
 * @typedef {import("../background/features/filing.js").Destination} Destination
 * @typedef {import("./review/group.js").Group} Group
 * @typedef {import("./review/sorting.js").Conversation} Conversation
 * @typedef {import("./review/sorting.js").Proposal} Proposal
 */

const REDRAW_MS = 300;

/** @type {import("../common/folders.js").Folders} */
let folders;
/** @type {import("../common/finder.js").Finder} */
let finder;
/** @type {import("../common/folders.js").Folder | undefined} */
let source;
/** @type {Loading | undefined} */
let loading;
let redraw = 0;
let wasLearning = false;
const moves = new Moves();

const board = new Board(element("#groups"), {
  ofGroup: (group) => ({
    Enter: () => accept(group),
    " ": () => tick(() => group.toggleAll()),
    c: () => redirect(group),
    a: () => file(group, null),
    ...(group.place.proposal && actionsFor(group, group.place.proposal)),
  }),
  ofMessage: (group, { conversation, header }) => ({
    " "() {
      tick(() => (conversation.tick = !group.isTicked(conversation)));
      const last = conversation.entries.findLast((entry) => group.rows.has(entry));
      board.rows.focus(last && board.rows.neighbour(group.rows.get(last)?.element ?? group.heading, 1));
    },
    tick: () => tick(() => (conversation.tick = !group.isTicked(conversation))),
    range() {
      conversation.tick = true;
      drawSoon(0);
    },
    c: () => redirect(group, [conversation]),
    a: () => file(group, null, [conversation]),
    o: () => ask("openMessage", { header }),
  }),
  describe,
  withUnread: () => input("#with-unread").checked,
});

/** @param {import("./review/sorting.js").Place} place */
function describe({ kind, folder, proposal }) {
  if (proposal) {
    const { isNew, path, account } = destinationOf(proposal);
    return { path, account, note: isNew ? text("newFolderBecause", proposal.reason) : proposal.reason };
  }
  const named = folder ? folders.row(folder, source?.account) : { path: text(`group_${kind}`) };
  return { ...named, note: folder ? text(`kind_${kind}`) : "" };
}

/** @param {Proposal} proposal */
function destinationOf(proposal) {
  return finder.proposed(proposal, source?.account);
}

function filter() {
  return { days: Number(input("#age").value), read: input("#read").value, confidence: input("#confidence").value };
}

function drawSoon(milliseconds = board.groups.size ? REDRAW_MS : 0) {
  if (!redraw || !milliseconds) {
    clearTimeout(redraw);
    redraw = setTimeout(draw, milliseconds);
  }
}

function draw() {
  clearTimeout(redraw);
  redraw = 0;
  if (!loading) {
    return;
  }
  loading.setPaused(moves.isBusy);
  board.arrange(loading, filter());
  const { sorting, isListed, isProposed } = loading;
  const ranked = entriesOf(sorting.conversations()).filter(({ best }) => best !== undefined).length;
  const isDone = isListed && isProposed && ranked === sorting.count;
  element("#count").ariaBusy = String(!isDone);
  element("#count").textContent = isDone
    ? text(sorting.count ? "reviewCount" : "reviewEmpty", sorting.count)
    : text("reviewLoading", ranked);

  const sure = sureGroups();
  const ticked = entriesOf(sure.flatMap((group) => group.ticked())).length;
  const mistakes = Math.round(sure.reduce((sum, group) => sum + group.expectedMistakes(), 0));
  element("#sure").hidden = !sure.length;
  element("#accept-sure").textContent = text("acceptSure", ticked);
  input("#accept-sure").disabled = !ticked;
  element("#mistakes").textContent = !ticked
    ? ""
    : mistakes > 1
      ? text("expectMistakes", mistakes)
      : text("expectOneMistake");
  input("#undo").disabled = !moves.canUndo;
}

function sureGroups() {
  return [...board.groups.values()].filter(({ place }) => place.kind === "sure");
}

/** @param {() => unknown} change */
function tick(change) {
  change();
  draw();
}

/** @param {string} words */
function say(words) {
  element("#said").textContent = words;
}

/** @param {Group} group */
function accept(group) {
  const { folder, proposal } = group.place;
  const destination = proposal ? destinationOf(proposal).destination : folder?.key;
  return destination && (proposal || group.ticked().length ? file(group, destination) : say(text("nothingTicked")));
}

/**
 * @param {Group} group
 * @param {Conversation[]} [only]
 */
async function redirect(group, only) {
  const headers = entriesOf(only ?? group.meant()).map(({ header }) => header);
  const ranking = headers.length ? ask("suggest", { headers, together: true }).catch(() => null) : null;
  const searching = { account: source?.account, except: source?.key };
  /** @type {(typed: string) => Promise<import("../common/chooser.js").Row<Destination>[]>} */
  const rowsFor = async (typed) => {
    const others = ((await ranking)?.folders ?? []).filter(({ key }) => key !== group.place.folder?.key);
    return typed
      ? finder.rowsOrNew(typed, { ...searching, suggestions: others }).rows
      : others.map((one) => folders.row(one, source?.account));
  };
  const destination = await choose(text("redirectTitle", headers.length), rowsFor);
  await (destination && file(group, destination, only));
}

/**
 * @param {Group} group
 * @param {Destination | null} destination Null to archive.
 * @param {Conversation[]} [only] All that the heading means, if none are given.
 */
async function file(group, destination, only) {
  const [its, proposal] = [loading, only ? undefined : group.place.proposal];
  const chosen = only ?? group.meant();
  const takesAll = group.tick || !group.ticked().length;
  if (!its || !(chosen.length || (proposal && !its.isListed))) {
    return say(text("nothingTicked"));
  }
  board.rows.focus(board.rowAfter(group, only));
  its.sorting.remove(chosen);
  Object.assign(proposal ?? {}, { isTaken: true });
  const [shown, withUnread] = [filter(), input("#with-unread").checked];
  say(text("working"));
  const moved = moves.inTurn(async () => {
    if (proposal) {
      // Thunderbird may not have listed all of it yet.
      await its.listed;
      const isLate = (/** @type {Conversation} */ one) => placeOf(one)?.proposal === proposal && passes(one, shown);
      const late = its.sorting.conversations().filter((one) => takesAll && isLate(one) && goesAlong(one, withUnread));
      its.sorting.remove(late);
      its.sorting.propose([], proposal);
      chosen.push(...late);
    }
    return move(its, group, chosen, destination);
  });
  draw();
  // After a failure or a stop, only a new listing says what is still here.
  const isWhole = await moved.catch((error) => load().then(() => Promise.reject(error)));
  await (isWhole || moves.isBusy ? draw() : load());
}

/**
 * @param {Loading} its
 * @param {Group} group
 * @param {Conversation[]} conversations
 * @param {Destination | null} destination
 * @returns {Promise<boolean>} Whether all of them have been moved.
 */
async function move(its, group, conversations, destination) {
  const headers = entriesOf(conversations).map(({ header }) => header);
  if (!headers.length) {
    say(text("nothingTicked"));
    return true;
  }
  const { id, count, folderId } = await ask("fileReviewed", { headers, destination });
  moves.noteUndo(async () => undoneInWords(await ask("undo", { id })));
  await (typeof destination === "string" || loadTheFolders());
  say(
    destination ? text("reviewMoved", count, folders.byKey.get(folderId)?.path ?? "") : text("reviewArchived", count),
  );
  if (destination !== group.place.folder?.key) {
    const [authors, near] = [new Set(headers.map(({ author }) => author)), new Set(group.conversations)];
    its.rankAgain((one) => near.has(one) || one.entries.some(({ header }) => authors.has(header.author)));
  }
  return count === headers.length;
}

/**
 * @param {Group} group
 * @param {Proposal} proposal
 */
function actionsFor(group, proposal) {
  const setDeclined = (/** @type {boolean} */ is) => ask("settings", { declined: { [proposal.signature]: is } });
  return {
    async r() {
      const path = await askForText(text("renameTitle"), destinationOf(proposal).path);
      proposal.path =
        path
          ?.split("/")
          .map((name) => name.trim())
          .filter(Boolean)
          .join("/") || proposal.path;
      draw();
    },
    async s() {
      const position = [...board.groups.values()].indexOf(group);
      const isSplit = await loading?.split(proposal);
      say(isSplit ? "" : text("cannotSplit"));
      draw();
      board.rows.focus(isSplit ? [...board.groups.values()].at(position)?.heading : null);
    },
    async Delete() {
      board.rows.focus(board.rowAfter(group));
      loading?.sorting.propose([], proposal);
      moves.noteUndo(() => setDeclined(false).then(() => ""));
      say(text("groupLeft", proposal.name));
      draw();
      await setDeclined(true);
    },
  };
}

async function undo() {
  const said = await moves.undoLast();
  if (said !== undefined) {
    say(said);
    // Listing a large folder takes long, so it waits for the last of several undos.
    await (moves.isBusy || load());
  }
}

async function loadTheFolders() {
  folders = await loadFolders();
  finder = await folders.finder();
}

async function load() {
  await loadTheFolders();
  const asked = source?.key ?? new URLSearchParams(location.search).get("folder") ?? (await ask("defaultInbox"));
  source = folders.byKey.get(asked ?? "");
  element("#source").textContent = source
    ? text("reviewSource", source.path, folders.accounts.get(source.account) ?? "")
    : text("chooseFolder");
  loading?.abandon();
  board.clear();
  loading = source && new Loading(source.key, drawSoon, showFailure);
  draw();
}

on(element("#undo"), "click", undo);
on(element("#accept-sure"), "click", () =>
  Promise.all(
    sureGroups()
      .filter((group) => group.ticked().length)
      .map(accept),
  ),
);
on(element("#filters"), "change", draw);
on(element("#groups"), "focusin", drawSoon);
on(element("#source"), "click", async () => {
  const key = await choose(text("chooseFolder"), async (typed) => finder.rows(typed));
  if (key) {
    source = folders.byKey.get(key);
    element("#source").blur();
    await load();
  }
});
addEventListener("stopped", () => moves.dropWaiting());
document.addEventListener("keydown", (event) => {
  const isInDialog = Boolean(/** @type {Element} */ (event.target).closest("dialog"));
  if ((event.ctrlKey || event.metaKey) && event.key === "z" && !isInDialog && !event.repeat) {
    event.preventDefault();
    attempt(undo)();
  }
});
startPage(load, async ({ phase }) => {
  // What was proposed while MailMind was still learning was only a beginning.
  const isOutdated = wasLearning && phase === "idle" && !board.isTouched && !moves.canUndo;
  wasLearning = phase !== "idle";
  await (isOutdated && load());
});
