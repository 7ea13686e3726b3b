// The folders: tells the host which exist, and keeps each one's state. The host decides which of them are read.

import { host, request } from "../host/port.js";
import { memory, recalled, remember } from "../memory.js";
import { listTree } from "../thunderbird/folders.js";
import { inTurn } from "../time.js";
import { progress } from "./progress.js";
import { FolderState } from "./state.js";

/** @typedef {import("../thunderbird/folders.js").Tree} Tree */

class Mailbox {
  /** @type {Map<string, FolderState>} */
  #states = new Map();
  /** @type {Promise<Tree> | null} */
  #tree = null;
  #isShared = false;
  /** Rises with each change of the user's choices. What the host said before it no longer counts. */
  #choices = 0;
  /** @type {Set<number>} */
  excludedMarks = new Set();

  constructor() {
    recalled.then(() => {
      Object.entries(memory.doubted).forEach(([key, isSynced]) => (this.state(key).doubt ??= { isSynced }));
    });
  }

  /** @param {string} key Thunderbird's folder id, which begins with the account's. */
  state(key) {
    const state = this.#states.get(key) ?? new FolderState(key, key.split(":")[0], false);
    this.#states.set(key, state);
    return state;
  }

  /** @param {string} key */
  has(key) {
    return this.#states.has(key);
  }

  /** @param {MessageHeader} header */
  stateOf(header) {
    return this.state(header.folder?.id ?? "");
  }

  states() {
    return [...this.#states.values()];
  }

  read() {
    return this.states().filter(({ status }) => status);
  }

  /** Every account and folder. It needs no host. */
  tree() {
    this.#tree ??= listTree().catch((error) => {
      this.#tree = null;
      throw error;
    });
    return this.#tree;
  }

  noteFoldersChanged() {
    this.#tree = null;
    this.#isShared = false;
  }

  /**
   * @param {string} before
   * @param {string} after
   */
  async noteRename(before, after) {
    this.noteFoldersChanged();
    await recalled;
    // Moving an IMAP folder is reported as a rename and as a move.
    if (memory.renames.at(-1)?.join() !== [before, after].join()) {
      await remember({ renames: [...memory.renames, [before, after]] });
    }
  }

  /** Nothing is read until the host has said again what may be. */
  stopReading() {
    this.#choices++;
    this.#states.forEach((state) => (state.status = null));
    this.noteFoldersChanged();
  }

  /** Calls take turns, so that an older list of folders never replaces a newer one. */
  share() {
    return inTurn("folders", async () => {
      await recalled;
      if (!this.#isShared && memory.learning !== "stopped") {
        this.#isShared = true;
        await this.#send().catch((error) => {
          this.#isShared = false;
          throw error;
        });
      }
    });
  }

  /** After anything that may have changed which folders are read. */
  async askEntries() {
    const choices = this.#choices;
    host.forgetSettings();
    const [{ folders, excluded_marks: marks }, tree] = await Promise.all([request("folders", {}), this.tree()]);
    const entries = new Map(folders.map((entry) => [entry.key, entry]));
    entries.forEach((_, key) => this.state(key));
    for (const state of this.states()) {
      const entry = entries.get(state.key) ?? null;
      // It has been answered for, or has turned out to be another folder.
      state.isDue ||= entry?.may_be !== state.entry?.may_be || entry?.has_landmark !== state.entry?.has_landmark;
      state.entry = entry;
    }
    this.excludedMarks = new Set(marks);
    const paths = new Map(tree.folders.map(({ key, path }) => [key, path]));
    const pathOf = (/** @type {string} */ key) => paths.get(key) ?? key.replace(/^.*?:\/\//, "");
    const held = folders.filter(({ may_be: mayBe }) => mayBe);
    progress.report({
      questions: held.map(({ key, may_be: mayBe }) => ({ key, path: pathOf(key), excluded: pathOf(mayBe ?? "") })),
    });
    await this.#askStatus(() => choices === this.#choices);
    await host.settings();
  }

  /** Brings the counts of the folders that are read up to date. */
  askStatus() {
    return this.#askStatus(null);
  }

  /** Doubts and open events outlive the page. */
  async saveDoubts() {
    await recalled;
    const doubted = this.states().filter(({ doubt, openEvents }) => doubt || openEvents);
    await remember({ doubted: Object.fromEntries(doubted.map(({ key, doubt }) => [key, doubt?.isSynced ?? true])) });
  }

  /** @param {(() => boolean) | null} mayOpen Only an answer that follows the entries can make a folder readable. */
  async #askStatus(mayOpen) {
    const status = await request("status", {});
    const statuses = new Map(status.folders.map((folder) => [folder.key, folder]));
    const isFirst = this.states().every(({ filledSince }) => filledSince === Infinity) && !this.read().length;
    for (const state of this.states()) {
      const { entry } = state;
      const isAllowed = entry && !entry.excluded_by && !entry.may_be && (state.status || mayOpen?.());
      const now = (isAllowed && statuses.get(state.key)) || null;
      state.isDue ||= Boolean(now && !state.status);
      state.status = now;
      // Whatever the host does not read, it has forgotten.
      if (mayOpen?.() && !statuses.has(state.key)) {
        state.doubt = null;
      }
      if (state.learned && state.filledSince === Infinity) {
        state.filledSince = isFirst ? 0 : Date.now();
      }
    }
    return status;
  }

  async #send() {
    const { accounts, folders } = await this.tree();
    const applied = memory.renames;
    const renamed = folders.map(({ key }) => [formerId(key, applied), key]).filter(([before, now]) => before !== now);
    await request("set_folders", {
      folders,
      unlisted_accounts: accounts.filter(({ isListed }) => !isListed).map(({ id }) => id),
      own_addresses: Object.fromEntries(accounts.map(({ id, addresses }) => [id, addresses])),
      renamed: Object.fromEntries(renamed),
    });
    folders.forEach(({ key, on_server: isRemote }) => (this.state(key).isRemote = isRemote));
    for (const [before, key] of renamed) {
      const wasDoubted = this.state(before).doubt || this.state(before).openEvents;
      // Thunderbird fetches a renamed IMAP folder afresh, with no event for what other clients have changed in it.
      if (wasDoubted || this.state(key).isRemote) {
        this.state(key).noteDoubt(false);
      }
    }
    if (memory.doubtsAll) {
      folders.forEach(({ key }) => this.state(key).doubt ?? this.state(key).noteDoubt(false));
    }
    const now = Date.now();
    await this.saveDoubts();
    await remember({
      doubtsAll: false,
      renames: memory.renames.slice(applied.length),
      accountsSince: Object.fromEntries(accounts.map(({ id }) => [id, memory.accountsSince[id] ?? now])),
    });
    await this.askEntries();
  }
}

export const mailbox = new Mailbox();

/**
 * A folder's id is its path, so renaming a folder changes its children's ids too, with no event for them.
 *
 * @param {string} id
 * @param {[string, string][]} applied
 */
function formerId(id, applied) {
  return applied.reduceRight(
    (now, [before, after]) => (`${now}/`.startsWith(`${after}/`) ? before + now.slice(after.length) : now),
    id,
  );
}
