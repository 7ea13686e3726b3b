// Notices what keys have done that were typed for the picker before it had the keyboard.
//
// To Thunderbird a letter is a command: A archives, J junks, N goes to the next message and a digit tags. An add-on
// cannot hold keys back, so it watches what happens to the selected mail in those moments.

import { keyOf, traceOf } from "../../common/keys.js";
import { mailbox } from "../sync/mailbox.js";
import { findSoon } from "../thunderbird/lists.js";
import { currentHeader } from "../thunderbird/messages.js";
import { select, selectedIn } from "../thunderbird/windows.js";
import { inTurn } from "../time.js";
import { putRight } from "./repairs.js";

// A key's effects may be reported this long after it. Archiving may first have to create the year's folder.
const [SELECTION_MS, CHANGES_MS, MOVES_MS] = [50, 500, 5000];

/** @typedef {import("./repairs.js").Touched} Touched */

export class Slips {
  /** Something has got through, so the text in the picker may lack its first letters. */
  hasAny = false;
  /** Resolves at the first slip. */
  first = Promise.withResolvers();
  /** @type {Promise<MessageHeader[]>} What was selected when the picker was asked for. */
  meant;
  /** @type {Map<string, Touched>} By key. */
  #touched = new Map();
  #keyboardSince = Infinity;
  #closedAt = Infinity;
  #hasSelectionChanged = false;
  #hasEnded = false;
  #mayDeselect;

  /**
   * @param {Tab} tab
   * @param {Promise<MessageHeader[]>} selected As it was asked for straight after the shortcut.
   * @param {MessageHeader[] | undefined} lastSelected As Thunderbird last reported it, before the shortcut.
   * @param {Promise<boolean>} mayDeselect Not if the picker hangs from the message's header, which would go.
   */
  constructor(tab, selected, lastSelected, mayDeselect) {
    this.tab = tab;
    this.#mayDeselect = mayDeselect;
    lastSelected?.forEach((header) => this.#watch(header));
    this.meant = selected.then((now) => this.#findMeant(now, lastSelected ?? []));
  }

  noteKeyboard() {
    this.#keyboardSince = Math.min(this.#keyboardSince, Date.now());
    if (this.hasAny) {
      this.#repair();
    }
  }

  noteKeyboardLost() {
    this.#keyboardSince = Infinity;
    this.#noteSlip();
  }

  /** A key that comes after Escape is meant for Thunderbird. */
  noteClosed() {
    this.#closedAt = this.#keyboardSince < Infinity ? Date.now() : Infinity;
  }

  /** From now on, what happens to the mail is the user's doing. */
  end() {
    this.#hasEnded = true;
  }

  /**
   * @param {Tab} tab
   * @param {MessageHeader[]} headers
   */
  async noteSelected(tab, headers) {
    const mayBeByKey = this.#closedAt === Infinity && this.#isWithin(this.hasAny ? CHANGES_MS : SELECTION_MS);
    if (tab.id === this.tab.id && headers.length && mayBeByKey) {
      this.#hasSelectionChanged = true;
      headers.forEach((header) => this.#watch(header));
      // After an arrow key, the selection that was meant is itself reported late.
      if (!areSame(headers, await this.meant)) {
        this.#noteSlip();
      }
    }
  }

  /**
   * @param {MessageHeader} header
   * @param {MessageProperties} before
   * @returns {boolean} Whether a stray key, or the repair of one, has made the change.
   */
  noteChanged(header, { tags, junk, flagged, read }) {
    // R and K mark a whole thread as read.
    const isByKey = read === false || (this.hasAny && junk === false);
    const touched = this.#touched.get(keyOf(header)) ?? (isByKey && this.#isInFolder(header) && this.#watch(header));
    if (!touched || !this.#isWithin(CHANGES_MS)) {
      return false;
    }
    const changed = Object.entries({ tags, junk, flagged, read }).filter(([, value]) => value !== undefined);
    touched.before = { ...Object.fromEntries(changed), ...touched.before };
    // Thunderbird itself marks the message that it shows as read.
    if (changed.some(([name]) => name !== "read" || read)) {
      this.#noteSlip();
    }
    return true;
  }

  /**
   * @param {MessageHeader[]} before
   * @param {MessageHeader[]} after
   */
  noteMoved(before, after) {
    const place = after[0].folder?.id ?? "";
    // The user's last filing may be reported only now.
    const mayBeByKey = this.#isWithin(MOVES_MS) && !this.#hasEnded && isReachedByKeys(place);
    for (const header of mayBeByKey ? before : []) {
      // Keys in quick succession reach messages whose selection is never reported.
      const touched =
        this.#touched.get(keyOf(header)) ?? (this.hasAny && this.#isInFolder(header) && this.#watch(header));
      const from = header.folder?.id ?? "";
      if (touched && place !== touched.home && (from === touched.home || touched.strayIn.delete(from))) {
        touched.strayIn.add(place);
        touched.movedAt = Date.now();
        this.#noteSlip();
      }
    }
  }

  /** The messages that were meant, as they are now that all is put right. A move has given them new ids. */
  async repaired() {
    const meant = await this.meant;
    return this.hasAny ? inTurn("slips", () => this.#findAtHome(meant)) : meant;
  }

  /** @param {number} milliseconds */
  #isWithin(milliseconds) {
    return Date.now() <= Math.min(this.#keyboardSince + milliseconds, this.#closedAt + (this.hasAny ? CHANGES_MS : 0));
  }

  /** @param {MessageHeader} header */
  #isInFolder(header) {
    return [...this.#touched.values()].some(({ home }) => home === header.folder?.id);
  }

  /** @param {MessageHeader} header */
  #watch(header) {
    const home = header.folder?.id ?? "";
    const touched = this.#touched.get(keyOf(header)) ?? { home, strayIn: new Set(), movedAt: 0, before: {} };
    this.#touched.set(keyOf(header), touched);
    return touched;
  }

  /**
   * @param {MessageHeader[]} selected
   * @param {MessageHeader[]} lastSelected
   */
  #findMeant(selected, lastSelected) {
    const earlier = new Set(lastSelected.map(keyOf));
    selected.forEach((header) => this.#watch(header));
    // A letter moves the selection away, and that is reported at once. The user's own Ctrl+A or Shift+arrow keeps
    // some of it, and a plain arrow is reported late.
    const hasMovedAway = earlier.size > 0 && !selected.some((header) => earlier.has(keyOf(header)));
    return hasMovedAway && (this.#hasSelectionChanged || this.hasAny) ? lastSelected : selected;
  }

  #noteSlip() {
    this.hasAny = true;
    this.first.resolve(true);
    if (this.#keyboardSince < Infinity) {
      this.#repair();
    } else if (this.tab.type === "mail") {
      // More keys are on their way. With nothing selected they do nothing, and K in particular could not be undone.
      this.#mayDeselect.then((may) => (may ? select(this.tab.id, []) : undefined)).catch(() => {});
    }
  }

  #repair() {
    inTurn("slips", async () => {
      const meant = await this.meant;
      for (const [key, touched] of this.#touched) {
        const isShown = meant.some((header) => keyOf(header) === key);
        await putRight(key, touched, isShown).catch(() => {});
      }
      if (this.#keyboardSince === Infinity || [...this.#touched.values()].some(({ strayIn }) => strayIn.size)) {
        // Another key has got through meanwhile, and its repair follows.
        return;
      }
      const now = await this.#findAtHome(meant);
      const selected = await selectedIn(this.tab);
      const hasMovedOn = this.#hasEnded || (this.#closedAt < Infinity && selected.length > 0);
      if (this.tab.type === "mail" && !hasMovedOn && !areSame(now, selected)) {
        const ids = now.map(({ id }) => id);
        await select(this.tab.id, ids).catch(() => {});
      }
    });
  }

  /** @param {MessageHeader[]} headers */
  async #findAtHome(headers) {
    const found = [];
    for (const [folderId, its] of Map.groupBy(headers, ({ folder }) => folder?.id ?? "")) {
      const isUnmoved = its.length === 1 && (await currentHeader(its[0].id));
      found.push(...(isUnmoved ? its : await findSoon(folderId, its.map(keyOf).map(traceOf))));
    }
    return found;
  }
}

/**
 * Thunderbird's keys archive, junk and delete. The folder itself may be new, as a year's archive is.
 *
 * @param {string} folderId
 */
function isReachedByKeys(folderId) {
  const targets = mailbox.states().filter(({ entry }) => ["archive", "junk", "trash"].includes(entry?.role ?? ""));
  return !mailbox.state(folderId).entry || targets.some(({ key }) => `${folderId}/`.startsWith(`${key}/`));
}

/**
 * @param {MessageHeader[]} some
 * @param {MessageHeader[]} others
 */
function areSame(some, others) {
  return (
    some.map(keyOf).join() ===
    others
      .slice(0, some.length || undefined)
      .map(keyOf)
      .join()
  );
}
