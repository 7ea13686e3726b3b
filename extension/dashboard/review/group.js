// One group of a review: its heading, and the rows of its first messages.

import { create, element, fill, instantiate } from "../../common/page.js";
import { chanceInWords, text } from "../../common/text.js";
import { setActions } from "../parts/rows.js";
import { MessageRow } from "./message.js";
import { chanceOf, entriesOf, goesAlong } from "./sorting.js";

/**
 * @typedef {import("./sorting.js").Conversation} Conversation
 * @typedef {import("./sorting.js").Entry} Entry
 * @typedef {import("./sorting.js").Place} Place
 *
 * @typedef {object} Hooks
 * @property {(group: Group) => Record<string, () => unknown>} ofGroup By key.
 * @property {(group: Group, entry: Entry) => Record<string, () => unknown>} ofMessage
 * @property {(place: Place) => {path: string, account?: string, note: string}} describe
 * @property {() => boolean} withUnread
 */

const [SHOWN, SHOWN_OF_A_PROPOSAL] = [25, 4];
const MORE = 250;
/** Each button's key, and the name of its text. The first files the group. */
const BUTTONS = {
  folder: { Enter: "acceptGroup", c: "redirect", a: "archive" },
  proposed: {
    Enter: "acceptGroup",
    r: "renameGroup",
    c: "mergeGroup",
    s: "splitGroup",
    a: "archive",
    Delete: "leaveGroup",
  },
  none: { c: "redirect", a: "archive" },
};

export class Group {
  /** @type {Conversation[]} */
  conversations = [];
  /** @type {boolean | undefined} The user's word on the whole group. */
  tick = undefined;
  element = instantiate("#group");
  heading = element(".heading", this.element);
  /** @type {Map<Entry, MessageRow>} Those that are shown. */
  rows = new Map();
  #limit;
  #hooks;
  #labels;

  /**
   * @param {Place} place
   * @param {Hooks} hooks
   */
  constructor(place, hooks) {
    this.place = place;
    this.#hooks = hooks;
    this.#limit = place.proposal ? SHOWN_OF_A_PROPOSAL : SHOWN;
    this.#labels = BUTTONS[place.proposal ? "proposed" : place.folder ? "folder" : "none"];
    this.element.classList.add(place.kind);
    const buttons = Object.entries(this.#labels).map(([key, name]) => {
      const button = create("button", { tabIndex: -1, className: key === "Enter" ? "accept" : "" }, text(name, 0));
      button.dataset.key = key;
      return button;
    });
    element(".buttons", this.heading).append(...buttons);
    setActions(this.heading, hooks.ofGroup(this));
    element(".more", this.element).addEventListener("click", () => {
      this.#limit += MORE;
      this.draw(false);
    });
  }

  /** For the order of the groups. */
  get confidence() {
    const entries = entriesOf(this.conversations);
    return entries.reduce((sum, entry) => sum + this.#chanceOf(entry.conversation), 0) / (entries.length || 1);
  }

  /** @param {Conversation} conversation */
  isTicked(conversation) {
    const isWanted = this.tick ?? this.place.kind === "sure";
    return conversation.tick ?? (isWanted && goesAlong(conversation, this.#hooks.withUnread()));
  }

  ticked() {
    return this.conversations.filter((conversation) => this.isTicked(conversation));
  }

  /** What a key on the heading is about: what is ticked, or with no tick all that goes along. */
  meant() {
    const ticked = this.ticked();
    return ticked.length ? ticked : this.conversations.filter((one) => goesAlong(one, this.#hooks.withUnread()));
  }

  /** What Enter files. A doubtful guess always needs a tick. */
  accepted() {
    return this.place.proposal ? this.meant() : this.ticked();
  }

  /** How many of the ticked messages probably belong elsewhere. */
  expectedMistakes() {
    return entriesOf(this.ticked()).reduce((sum, entry) => sum + 1 - this.#chanceOf(entry.conversation), 0);
  }

  toggleAll() {
    this.tick = !this.ticked().length;
    this.conversations.forEach((conversation) => delete conversation.tick);
  }

  /**
   * @param {boolean} isHeld The user is in it, so the rows that are shown keep their order.
   * @param {number} unlisted Messages of a proposal that Thunderbird has not listed yet.
   */
  draw(isHeld, unlisted = 0) {
    this.#drawRows(isHeld);
    const { path, account = "", note } = this.#hooks.describe(this.place);
    const [all, ticked] = [this.conversations, this.ticked()].map((its) => entriesOf(its).length);
    const byRule = entriesOf(this.conversations).every(({ best }) => best?.by_rule);
    const chance = this.place.folder && all ? chanceInWords({ probability: this.confidence, by_rule: byRule }) : "";
    const size = [text("stateMessages", all + unlisted), chance].filter(Boolean).join(" · ");
    fill(this.heading, { ".path": path, ".account": account, ".note": note, ".size": size });
    if ("Enter" in this.#labels) {
      fill(this.heading, {
        ".accept": unlisted ? text("createAndFileAll") : text(this.#labels.Enter, entriesOf(this.accepted()).length),
      });
    }
    const box = /** @type {HTMLInputElement} */ (element("input", this.heading));
    Object.assign(box, {
      checked: ticked > 0,
      indeterminate: ticked > 0 && ticked < all,
      ariaLabel: text("tickAll", path),
    });
    this.element.ariaLabel = path;
    this.heading.ariaLabel = [path, note, size, text("tickedCount", ticked)].join(". ");
    element(".more", this.element).hidden = all <= this.#limit;
  }

  /** @param {boolean} isHeld */
  #drawRows(isHeld) {
    const newest = (/** @type {Conversation} */ { entries }) => entries[entries.length - 1].header.date.getTime();
    // The least sure come first, because those are the ones to check.
    const ordered = entriesOf(
      this.conversations.toSorted((a, b) => this.#chanceOf(a) - this.#chanceOf(b) || newest(b) - newest(a)),
    );
    const present = new Set(isHeld ? ordered : []);
    const staying = [...this.rows.keys()].filter((entry) => present.has(entry));
    const shown = [...new Set([...staying, ...ordered.slice(0, this.#limit)])].slice(0, this.#limit);
    this.rows = new Map(shown.map((entry) => [entry, this.rows.get(entry) ?? this.#newRow(entry)]));

    const list = element(".rows", this.element);
    const elements = [...this.rows.values()].map((row) => row.element);
    // Rows that stay are left alone, so that they keep the focus.
    [...list.children]
      .filter((row) => !elements.includes(/** @type {HTMLElement} */ (row)))
      .forEach((row) => row.remove());
    elements.forEach((row, at) => list.children[at] === row || list.insertBefore(row, list.children[at] ?? null));
    this.rows.forEach((row, entry) => row.draw(this.isTicked(entry.conversation)));
  }

  /** @param {Entry} entry */
  #newRow(entry) {
    const row = new MessageRow(entry, this.place.folder?.key);
    setActions(row.element, { ...this.#hooks.ofGroup(this), ...this.#hooks.ofMessage(this, entry) });
    return row;
  }

  /** @param {Conversation} conversation */
  #chanceOf(conversation) {
    return this.place.folder ? chanceOf(conversation, this.place.folder.key) : 0;
  }
}
