// Which group each message of a review is in, and which are ticked. Nothing here draws, or asks anything.

/**
 * @typedef {object} Entry
 * @property {ShownHeader} header
 * @property {Conversation} conversation
 * @property {Host.RankedFolder | null} [best] Undefined until it has been ranked.
 * @property {Host.Reply<"suggest">["usually"]} [usually]
 *
 * @typedef {object} Conversation Its messages are always in one group, and are ticked together.
 * @property {Entry[]} entries
 * @property {Proposal | null} proposal
 * @property {boolean} isStale It waits to be ranked.
 * @property {boolean} [tick] The user's own word, which holds while it stays in its group.
 *
 * @typedef {Host.Proposal & {path?: string, isTaken?: boolean}} Proposal With the path that the user has given it.
 * @typedef {"sure" | "proposed" | "doubtful" | "left" | "archived" | "unknown"} Kind
 * @typedef {{id: string, kind: Kind, folder?: Host.RankedFolder, proposal?: Proposal}} Place
 * @typedef {{days: number, read: string, confidence: string}} Filter
 */

/** In the order in which they are shown. */
export const KINDS = /** @type {const} */ (["sure", "proposed", "doubtful", "archived", "left", "unknown"]);
// Many are filed with one key, so this is more than the button needs. On four mailboxes, 95% were right from here.
const SURE = 0.88;
const WORTH_A_GROUP = 0.35;
const DAY_MS = 86_400_000;

export class Sorting {
  /** @type {Map<number | string, Conversation>} */
  #conversations = new Map();
  /** @type {Map<string, Proposal>} By the name of each member. */
  #proposed = new Map();
  /** @type {Map<string, Entry>} By name. */
  #entries = new Map();
  /** @type {Proposal[]} */
  proposals = [];
  count = 0;

  conversations() {
    return [...this.#conversations.values()];
  }

  /** @param {string} name */
  entry(name) {
    return this.#entries.get(name);
  }

  /**
   * @param {ShownHeader} header
   * @param {string} name
   * @param {number} thread 0 if the host does not know its conversation.
   */
  add(header, name, thread) {
    const conversation = this.#conversations.get(thread || name) ?? { entries: [], proposal: null, isStale: true };
    const entry = { header, conversation };
    conversation.entries.push(entry);
    conversation.isStale = true;
    conversation.proposal ??= this.#proposed.get(name) ?? null;
    this.#conversations.set(thread || name, conversation);
    this.#entries.set(name, entry);
    this.count++;
  }

  /** @param {Conversation[]} gone */
  remove(gone) {
    const set = new Set(gone);
    this.#conversations.forEach((conversation, id) => set.has(conversation) && this.#conversations.delete(id));
    this.count -= entriesOf(gone).length;
  }

  /**
   * @param {Proposal[]} proposals
   * @param {Proposal} [replaced] They take its place in the order, and what they leave of it is ranked again.
   */
  propose(proposals, replaced) {
    const position = replaced ? this.proposals.indexOf(replaced) : this.proposals.length;
    this.proposals.splice(position, replaced ? 1 : 0, ...proposals);
    replaced?.members.forEach((name) => this.#assign(name, null));
    proposals.forEach((proposal) => proposal.members.forEach((name) => this.#assign(name, proposal)));
  }

  /**
   * @param {string} name
   * @param {Proposal | null} proposal
   */
  #assign(name, proposal) {
    this.#proposed[proposal ? "set" : "delete"](name, /** @type {Proposal} */ (proposal));
    const conversation = this.#entries.get(name)?.conversation;
    if (conversation) {
      conversation.proposal = proposal;
      conversation.isStale ||= !proposal;
    }
  }
}

/** @param {Conversation[]} conversations */
export function entriesOf(conversations) {
  return conversations.flatMap(({ entries }) => entries);
}

/**
 * @param {Conversation} conversation
 * @returns {Place | null} Null until all of it has been ranked.
 */
export function placeOf(conversation) {
  const { entries, proposal } = conversation;
  const isRanked = entries.every(({ best }) => best !== undefined);
  const folders = isRanked ? entries.flatMap(({ best }) => best ?? []) : [];
  const [folder] = folders.sort((a, b) => b.probability - a.probability);
  const chance = folder ? chanceOf(conversation, folder.key) : 0;
  const usually = entries.at(-1)?.usually;
  if (chance >= SURE) {
    return { id: `sure ${folder.key}`, kind: "sure", folder };
  }
  if (proposal) {
    return placeFor(proposal);
  }
  if (!isRanked) {
    return null;
  }
  if (chance >= WORTH_A_GROUP && !usually) {
    return { id: `doubtful ${folder.key}`, kind: "doubtful", folder };
  }
  return { id: usually ?? "unknown", kind: usually ?? "unknown" };
}

/**
 * @param {Proposal} proposal
 * @returns {Place}
 */
export function placeFor(proposal) {
  return { id: `proposed ${proposal.signature}`, kind: "proposed", proposal };
}

/**
 * The mean over its messages. One that has another best folder counts as nothing.
 *
 * @param {Conversation} conversation
 * @param {string} folderId
 */
export function chanceOf({ entries }, folderId) {
  return entries.reduce((sum, { best }) => sum + (best?.key === folderId ? best.probability : 0), 0) / entries.length;
}

/**
 * With its group. Unread and starred mail stays, and so does what the user has unticked.
 *
 * @param {Conversation} conversation
 * @param {boolean} withUnread
 */
export function goesAlong({ entries, tick }, withUnread) {
  return tick !== false && entries.every(({ header }) => !header.flagged && (header.read || withUnread));
}

/**
 * @param {Conversation} conversation
 * @param {Filter} filter
 */
export function passes({ entries }, { days, read }) {
  const isUnread = entries.some(({ header }) => !header.read);
  const isOldEnough = !days || entries.every(({ header }) => Date.now() - header.date.getTime() > days * DAY_MS);
  return isOldEnough && (!read || (read === "unread") === isUnread);
}

/**
 * @param {Kind} kind
 * @param {Filter} filter
 */
export function isKindShown(kind, { confidence }) {
  return !confidence || confidence === (kind === "sure" || kind === "proposed" ? kind : "doubtful");
}
