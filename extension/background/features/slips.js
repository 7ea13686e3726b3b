// Undoes what keys have done that were typed for the picker before it had the keyboard.
//
// To Thunderbird a letter is a command: A archives, J junks, N goes to the next message and a digit tags. An add-on
// cannot hold keys back, so it watches what happens to the selected mail in those moments.

import { keyOf } from "../../common/keys.js";
import { findMessages } from "../thunderbird/lists.js";
import { changeMessage, currentHeader, moveMessages } from "../thunderbird/messages.js";
import { select, selectedIn } from "../thunderbird/windows.js";
import { inTurn, sleep } from "../time.js";

// A key's effects may be reported this long after it. Archiving may first have to create the year's folder.
const [CHANGES_MS, MOVES_MS] = [500, 5000];
const [FIND_TRIES, FIND_PAUSE_MS] = [40, 50];

/**
 * @typedef {object} Touched A message that a key may have reached.
 * @property {string} home The id of its folder.
 * @property {string} place Where it is now.
 * @property {MessageProperties} before Of those that have changed.
 */

export class Slips {
  /** Something has got through, so the text in the picker may lack its first letters. */
  hasAny = false;
  /** Resolves at the first slip. */
  first = Promise.withResolvers();
  /** @type {Promise<MessageHeader[]>} What was selected when the picker was asked for. */
  meant;
  #tab;
  /** @type {Map<string, Touched>} By key. */
  #touched = new Map();
  #keyboardSince = Infinity;
  #hasSelectionChanged = false;
  #hasEnded = false;
  #mayDeselect;

  /**
   * @param {Tab} tab
   * @param {MessageHeader[] | undefined} lastSelected As Thunderbird last reported it, before the shortcut.
   * @param {Promise<boolean>} mayDeselect Not if the picker hangs from the message's header, which would go.
   */
  constructor(tab, lastSelected, mayDeselect) {
    this.#tab = tab;
    this.#mayDeselect = mayDeselect;
    lastSelected?.forEach((header) => this.#watch(header));
    this.meant = this.#findMeant(lastSelected);
  }

  noteKeyboard() {
    this.#keyboardSince = Math.min(this.#keyboardSince, Date.now());
    if (this.hasAny) {
      this.#repair();
    }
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
    if (tab.id === this.#tab.id && headers.length && this.#isWithin(0)) {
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
    const isInFolder = [...this.#touched.values()].some(({ home }) => home === header.folder?.id);
    // R and K mark a whole thread as read.
    const touched = this.#touched.get(keyOf(header)) ?? (read === false && isInFolder ? this.#watch(header) : null);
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
    for (const header of this.#isWithin(MOVES_MS) && !this.#hasEnded ? before : []) {
      const touched = this.#touched.get(keyOf(header));
      if (touched && touched.place === header.folder?.id) {
        touched.place = place;
        if (place !== touched.home) {
          this.#noteSlip();
        }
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
    return Date.now() <= this.#keyboardSince + milliseconds;
  }

  /** @param {MessageHeader} header */
  #watch(header) {
    const home = header.folder?.id ?? "";
    const touched = this.#touched.get(keyOf(header)) ?? { home, place: home, before: {} };
    this.#touched.set(keyOf(header), touched);
    return touched;
  }

  /** @param {MessageHeader[] | undefined} lastSelected */
  async #findMeant(lastSelected) {
    const selected = await selectedIn(this.#tab);
    selected.forEach((header) => this.#watch(header));
    if (!lastSelected?.length || areSame(selected, lastSelected)) {
      return selected;
    }
    // Either a key has already moved the selection, which is reported at once, or an arrow key came just before.
    await selectedIn(this.#tab);
    return this.#hasSelectionChanged || this.hasAny ? lastSelected : selected;
  }

  #noteSlip() {
    this.hasAny = true;
    this.first.resolve(true);
    if (this.#keyboardSince < Infinity) {
      this.#repair();
    } else if (this.#tab.type === "mail") {
      // More keys are on their way. With nothing selected they do nothing, and K in particular could not be undone.
      this.#mayDeselect.then((may) => (may ? select(this.#tab.id, []) : undefined)).catch(() => {});
    }
  }

  #repair() {
    inTurn("slips", async () => {
      const meant = await this.meant;
      for (const [key, touched] of this.#touched) {
        const isShown = meant.some((header) => keyOf(header) === key);
        await putRight(key, touched, isShown).catch(() => {});
      }
      const now = await this.#findAtHome(meant);
      if (this.#tab.type === "mail" && !this.#hasEnded && !areSame(now, await selectedIn(this.#tab))) {
        const ids = now.map(({ id }) => id);
        await select(this.#tab.id, ids).catch(() => {});
      }
    });
  }

  /** @param {MessageHeader[]} headers */
  async #findAtHome(headers) {
    const found = [];
    for (const [folderId, its] of Map.groupBy(headers, ({ folder }) => folder?.id ?? "")) {
      const isUnmoved = its.length === 1 && (await currentHeader(its[0].id));
      found.push(...(isUnmoved ? its : await findSoon(folderId, its.map(keyOf))));
    }
    return found;
  }
}

/**
 * @param {string} key
 * @param {Touched} touched
 * @param {boolean} isShown
 */
async function putRight(key, touched, isShown) {
  const { home, place } = touched;
  const { read, ...others } = touched.before;
  const wanted = read === undefined || (isShown && !read) ? others : { ...others, read };
  if (place === home && !Object.keys(wanted).length) {
    return;
  }
  let [header] = await findSoon(place, [key]);
  if (place !== home) {
    await moveMessages([header.id], home, { isUserAction: false });
    touched.place = home;
    [header] = await findSoon(home, [key]);
  }
  const differs = (/** @type {[string, unknown]} */ [name, value]) =>
    String(header[/** @type {keyof MessageProperties} */ (name)]) !== String(value);
  const changes = Object.entries(wanted).filter(differs);
  if (changes.length) {
    await changeMessage(header.id, Object.fromEntries(changes));
  }
}

/**
 * On IMAP, a message is listed a moment after its move.
 *
 * @param {string} folderId
 * @param {string[]} keys
 */
async function findSoon(folderId, keys) {
  for (let tries = 1; ; tries++) {
    const found = await findMessages(folderId, keys);
    if (found.length === keys.length || tries === FIND_TRIES) {
      return found;
    }
    await sleep(FIND_PAUSE_MS);
  }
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
