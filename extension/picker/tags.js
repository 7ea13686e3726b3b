// The user's own tags in the picker: the likely ones below the folders, and any of them after a #.

import { ask, create, element } from "../common/page.js";
import { Search } from "../common/search.js";
import { percent, text } from "../common/text.js";
import { addOption, chooser, fail, field, showNote, unlessKeysSlipped } from "./frame.js";

/** @typedef {import("../background/features/own-tags.js").OwnTag} OwnTag */

// A less likely tag would be clutter to someone who only wants to file.
const LIKELY = 0.3;
// With Ctrl, each ticks one of the likely tags. Thunderbird takes Ctrl or Alt with a digit before a popup sees it.
const KEYS = ["J", "K", "L"];

export class Tags {
  #headers;
  /** @type {Promise<OwnTag[]>} */
  #all;
  /** @type {Map<string, MessageHeader[]>} By tag, the messages that have got it here. Only that can be taken back. */
  #given = new Map();

  /** @param {MessageHeader[]} headers */
  constructor(headers) {
    this.#headers = headers;
    this.#all = ask("tagsFor", { headers });
  }

  async offerLikely() {
    const likely = (await this.#all).filter(({ probability = 0, isSet }) => probability >= LIKELY && !isSet);
    likely.slice(0, KEYS.length).forEach((tag, position) => this.#offer(tag, KEYS[position]));
  }

  /**
   * @param {string} typed Without its #.
   * @returns {Promise<import("./frame.js").Row[]>}
   */
  async found(typed) {
    const all = await this.#all;
    const tags = typed ? new Search(all, ({ label }) => label).find(typed, ({ probability = 0 }) => probability) : all;
    showNote(text("tagNote"));
    return tags.map((tag) => {
      const isSet = tag.isSet || this.#given.has(tag.key);
      return {
        path: text("tagNamed", tag.label),
        confidence: isSet ? "✓" : tag.probability === undefined ? "" : percent(tag.probability),
        reason: tag.reason,
        deliberate: !typed && (tag.probability ?? 0) < LIKELY,
        value: ({ ctrl }) => this.#choose(tag, ctrl),
      };
    });
  }

  /**
   * @param {OwnTag} tag
   * @param {boolean | undefined} goesOnToFile
   */
  async #choose(tag, goesOnToFile) {
    if (!goesOnToFile) {
      return this.#give(tag);
    }
    // It does not wait, because the next keys are for the folder. Filing waits for the tag.
    const box = this.#boxOf(tag) ?? this.#offer(tag);
    if (!box.checked) {
      box.click();
    }
    field.value = "";
    chooser.refresh();
    return false;
  }

  /**
   * @param {OwnTag} tag
   * @param {string} [key]
   */
  #offer(tag, key = "") {
    const box = addOption(`tag-${tag.key}`, text("tagNamed", tag.label));
    box.dataset.key = key;
    const about = [key && percent(tag.probability ?? 0), tag.reason].filter(Boolean).join(" · ");
    box.parentElement?.append(
      create("span", { className: "faint about", title: about }, about),
      create("span", { className: "faint" }, key ? text("tagKey", key) : ""),
    );
    box.addEventListener("change", async () => {
      await (box.checked ? this.#give(tag) : this.#takeBack(tag)).catch(fail);
      box.checked = tag.isSet || this.#given.has(tag.key);
    });
    return box;
  }

  /** @param {OwnTag} tag */
  #boxOf({ key }) {
    return /** @type {HTMLInputElement | null} */ (element(`#${CSS.escape(`tag-${key}`)}`));
  }

  /** @param {OwnTag} tag */
  #give({ key }) {
    return unlessKeysSlipped(async (isWarned) => {
      const tagged = await ask("tagPicked", { headers: this.#headers, tag: key, isWarned });
      if (tagged?.length) {
        this.#given.set(key, tagged);
      }
      return tagged !== null;
    });
  }

  /** @param {OwnTag} tag */
  async #takeBack({ key }) {
    const headers = this.#given.get(key) ?? [];
    this.#given.delete(key);
    await ask("setTag", { headers, tag: key, isTakenBack: true });
  }
}

document.addEventListener("keydown", (event) => {
  const key = event.key.toUpperCase();
  if ((event.ctrlKey || event.metaKey) && !event.altKey && KEYS.includes(key)) {
    event.preventDefault();
    return event.repeat || element(`#options [data-key=${key}]`)?.click();
  }
});
