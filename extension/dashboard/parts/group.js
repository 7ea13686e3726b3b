// The messages of a review that are bound for one folder.

import { element, fill, instantiate } from "../../common/page.js";
import { chanceInWords, text } from "../../common/text.js";
import { setActions } from "./rows.js";

/**
 * @typedef {object} Entry
 * @property {ShownHeader} header
 * @property {number} probability
 * @property {boolean} [by_rule]
 * @property {boolean} skipped
 * @property {HTMLElement} [row]
 *
 * @typedef {object} Hooks
 * @property {(group: Group) => unknown} accept
 * @property {(group: Group, entries: Entry[]) => unknown} redirect
 * @property {(row: HTMLElement) => void} next
 */

const SHOWN = 25;
const MORE = 250;

export class Group {
  /** @type {Entry[]} */
  entries = [];
  element = instantiate("#group");
  heading = element(".heading", this.element);
  #limit = SHOWN;

  /**
   * @param {string | null} folderId Null for messages with no good guess, or that the user does not file.
   * @param {{path: string, account?: string}} name
   * @param {Hooks} hooks
   */
  constructor(folderId, { path, account = "" }, hooks) {
    this.folderId = folderId;
    this.hooks = hooks;
    this.element.ariaLabel = path;
    fill(this.element, { ".path": path, ".account": account });
    element(".accept", this.element).hidden = !folderId;
    setActions(this.heading, {
      Enter: () => this.#accept(),
      c: () => hooks.redirect(this, this.chosen()),
    });
    element(".more", this.element).addEventListener("click", () => {
      this.#limit += MORE;
      this.draw();
    });
  }

  get confidence() {
    return this.folderId
      ? this.entries.reduce((sum, { probability }) => sum + probability, 0) / this.entries.length
      : -1;
  }

  chosen() {
    return this.entries.filter(({ skipped }) => !skipped);
  }

  /** The least sure come first, because those are the ones to check. */
  sort() {
    this.entries.sort((a, b) => a.probability - b.probability);
  }

  /** @param {Entry[]} gone */
  remove(gone) {
    const set = new Set(gone);
    this.entries = this.entries.filter((entry) => !set.has(entry));
    this.draw();
  }

  draw() {
    const list = element(".rows", this.element);
    const rows = this.entries.slice(0, this.#limit).map((entry) => (entry.row ??= this.#row(entry)));
    // Rows that stay are left alone, so that they keep the focus.
    [...list.children].filter((row) => !rows.includes(/** @type {HTMLElement} */ (row))).forEach((row) => row.remove());
    rows.forEach((row, at) => list.children[at] === row || list.insertBefore(row, list.children[at] ?? null));
    element(".more", this.element).hidden = this.entries.length <= this.#limit;
    const size = text("stateMessages", this.entries.length);
    const chance = chanceInWords({
      probability: this.confidence,
      by_rule: this.entries.every((entry) => entry.by_rule),
    });
    fill(this.heading, {
      ".size": this.folderId && this.entries.length ? `${size} · ${chance}` : size,
      ".accept": text("acceptGroup", this.chosen().length),
    });
  }

  #accept() {
    return this.folderId && this.hooks.accept(this);
  }

  /** @param {Entry} entry */
  #row(entry) {
    const row = instantiate("#message");
    const { author, subject } = entry.header;
    fill(row, { ".author": author.replace(/^"?(.+?)"? <.*/, "$1"), ".subject": subject, ".skip": text("skip") });
    fill(row, { ".confidence": this.folderId ? chanceInWords(entry) : "" });
    row.title = `${author}\n${subject}`;
    setActions(row, {
      Enter: () => this.#accept(),
      c: () => this.hooks.redirect(this, [entry]),
      " ": () => {
        entry.skipped = !entry.skipped;
        row.classList.toggle("skipped", entry.skipped);
        fill(row, { ".skip": text(entry.skipped ? "include" : "skip") });
        this.draw();
        this.hooks.next(row);
      },
    });
    return row;
  }
}
