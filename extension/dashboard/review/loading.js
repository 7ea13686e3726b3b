// Fills a review: lists the folder, has its mail ranked, and has folders proposed. All three go on side by side.

import { listMessages, pages } from "../../background/thunderbird/lists.js";
import { keyOf } from "../../common/keys.js";
import { ask } from "../../common/page.js";
import { entriesOf, Sorting } from "./sorting.js";

/**
 * @typedef {import("./sorting.js").Conversation} Conversation
 * @typedef {import("./sorting.js").Proposal} Proposal
 */

const [FIRST_BATCH, BATCH] = [12, 100];

export class Loading {
  sorting = new Sorting();
  isListed = false;
  isProposed = false;
  #isPaused = false;
  /** Resolves when there may be something to rank again. */
  #woken = Promise.withResolvers();
  /** @type {Conversation[]} They are ranked before all others. */
  #urgent = [];
  /** @type {Proposal[]} They wait for the listing to reach the message that names them. */
  #unnamed = [];
  #isAbandoned = false;
  #folderId;
  #changed;
  #failed;

  /**
   * @param {string} folderId
   * @param {() => void} changed
   * @param {(error: unknown) => void} failed
   */
  constructor(folderId, changed, failed) {
    this.#folderId = folderId;
    this.#changed = () => {
      this.#woken.resolve(null);
      return this.#isAbandoned || changed();
    };
    this.#failed = (/** @type {unknown} */ error) => this.#isAbandoned || failed(error);
    this.listed = this.#list();
    this.listed.catch(this.#failed);
    this.#rank().catch(this.#failed);
    this.#propose().catch(this.#failed);
  }

  abandon() {
    this.#isAbandoned = true;
  }

  /** @param {boolean} isPaused While mail is being moved, the host's answers would soon be out of date. */
  setPaused(isPaused) {
    this.#isPaused = isPaused;
    this.#woken.resolve(null);
  }

  /** @param {Proposal} proposal */
  isNamed(proposal) {
    return !this.#unnamed.includes(proposal);
  }

  /**
   * After the user has corrected MailMind. A proposed folder is left as it is, so that it does not crumble meanwhile.
   *
   * @param {(conversation: Conversation) => boolean} isUrgent
   */
  rankAgain(isUrgent) {
    const again = this.sorting.conversations().filter(({ proposal }) => !proposal);
    again.forEach((conversation) => (conversation.isStale = true));
    this.#urgent = again.filter(isUrgent);
  }

  /**
   * @param {Proposal} proposal
   * @returns {Promise<boolean>} False if its messages are all alike.
   */
  async split(proposal) {
    const { proposals } = await ask("split", { folder: this.#folderId, members: proposal.members });
    if (proposals.length) {
      this.sorting.propose(proposals, proposal);
      await this.#name(proposals);
    }
    return proposals.length > 0;
  }

  async #list() {
    for await (const page of pages(await listMessages({ folderId: this.#folderId }))) {
      const { names, conversations } = await ask("names", { keys: page.map(keyOf) });
      if (this.#isAbandoned) {
        return;
      }
      page.forEach((header, at) => this.sorting.add(/** @type {ShownHeader} */ (header), names[at], conversations[at]));
      await this.#name([]);
    }
    this.isListed = true;
    await this.#name([]);
  }

  async #propose() {
    const { proposals } = await ask("propose", { folder: this.#folderId });
    this.sorting.propose(proposals);
    this.isProposed = true;
    await this.#name(proposals);
  }

  /** @param {Proposal[]} added */
  async #name(added) {
    this.#unnamed.push(...added.filter(({ example }) => example));
    for (const proposal of this.#unnamed) {
      const header = this.sorting.entry(proposal.example ?? "")?.header;
      if (proposal.example && (header || this.isListed)) {
        proposal.example = null;
        const taken = this.sorting.proposals.filter((one) => this.isNamed(one)).map(({ name }) => name);
        // If that fails, the name from its people serves.
        const naming = header && ask("nameProposal", { naming: proposal.naming, header, taken }).catch(() => null);
        Object.assign(proposal, await naming);
        this.#unnamed = this.#unnamed.filter((other) => other !== proposal);
      }
    }
    this.#changed();
  }

  async #rank() {
    for (let size = FIRST_BATCH; !this.#isAbandoned;) {
      const batch = this.#isPaused ? [] : this.#nextToRank(size);
      const entries = entriesOf(batch);
      batch.forEach((conversation) => (conversation.isStale = false));
      for (let start = 0; start < entries.length; start += BATCH) {
        const some = entries.slice(start, start + BATCH);
        const { rankings, usually } = await ask("rank", { headers: some.map(({ header }) => header) });
        some.forEach((entry, at) => Object.assign(entry, { best: rankings[at][0] ?? null, usually: usually[at] }));
        size = BATCH;
        this.#changed();
      }
      if (!entries.length) {
        this.#woken = Promise.withResolvers();
        await this.#woken.promise;
      }
    }
  }

  /** @param {number} size */
  #nextToRank(size) {
    const urgent = this.#urgent.splice(0, size);
    // Mail is listed oldest first, and the newest matters most.
    return urgent.length
      ? urgent
      : this.sorting
          .conversations()
          .filter(({ isStale }) => isStale)
          .slice(-size);
  }
}
