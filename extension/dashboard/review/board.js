// Keeps the groups on the page in line with the sorting, without moving what the user is looking at.

import { Rows } from "../parts/rows.js";
import { Group } from "./group.js";
import { entriesOf, isKindShown, KINDS, passes, placeFor, placeOf } from "./sorting.js";

/**
 * @typedef {import("./sorting.js").Conversation} Conversation
 * @typedef {import("./sorting.js").Place} Place
 */

export class Board {
  /** @type {Map<string, Group>} By the place's id, in the order in which they are shown. */
  groups = new Map();
  /** Once the user is at work, groups keep their order, and the one that they are in gains no message. */
  isTouched = false;
  /** @type {Map<Conversation, Group>} */
  #homes = new Map();
  /** @type {Element | null} It stays so while a dialog or a button has the focus. */
  #current = null;
  #list;
  #hooks;

  /**
   * @param {HTMLElement} list
   * @param {import("./group.js").Hooks} hooks
   */
  constructor(list, hooks) {
    this.#list = list;
    this.#hooks = hooks;
    this.rows = new Rows(list);
    list.addEventListener("focusin", ({ target }) => (this.#current = /** @type {Element} */ (target).closest(".row")));
    for (const type of ["keydown", "pointerdown"]) {
      list.addEventListener(type, () => (this.isTouched = true), true);
    }
  }

  clear() {
    [this.groups, this.#homes, this.isTouched, this.#current] = [new Map(), new Map(), false, null];
    this.#list.replaceChildren();
  }

  /**
   * @param {import("./loading.js").Loading} loading
   * @param {import("./sorting.js").Filter} filter
   */
  arrange(loading, filter) {
    const current = this.isTouched && this.#current?.isConnected ? this.#current : null;
    const top = current?.getBoundingClientRect().top ?? 0;
    const held = [...this.groups.values()].find((group) => group.element.contains(current));
    const pinned = [...(held?.rows ?? [])].find(([, row]) => row.element === current)?.[0].conversation;

    const proposals = loading.sorting.proposals.filter((proposal) => !proposal.isTaken && loading.isNamed(proposal));
    const awaited = new Set(loading.isListed ? [] : proposals);
    proposals.forEach((proposal) => this.#groupAt(placeFor(proposal)));
    this.groups.forEach((group) => (group.conversations = []));
    const homes = new Map();
    for (const conversation of loading.sorting.conversations().filter((one) => passes(one, filter))) {
      const [place, before] = [placeOf(conversation), this.#homes.get(conversation)];
      const isWaiting = place?.proposal && !proposals.includes(place.proposal);
      // Mail that is listed late was counted in its proposal from the start.
      const mayNotEnter = place?.id === held?.place.id && !place?.proposal;
      const group = isWaiting ? null : !place || mayNotEnter || conversation === pinned ? before : this.#groupAt(place);
      if (group && this.groups.get(group.place.id) === group) {
        group.conversations.push(conversation);
        homes.set(conversation, group);
        conversation.tick = group === before ? conversation.tick : undefined;
      }
    }
    this.#homes = homes;

    const isShown = (/** @type {Group} */ { place, conversations }) =>
      isKindShown(place.kind, filter) &&
      (conversations.length > 0 || Boolean(place.proposal && awaited.has(place.proposal)));
    const shown = this.#inOrder([...this.groups.values()].filter(isShown), proposals);
    this.groups = new Map(shown.map((group) => [group.place.id, group]));
    for (const group of shown) {
      const unlisted = loading.isListed
        ? []
        : group.place.proposal?.members.filter((name) => !loading.sorting.entry(name));
      group.draw(group === held, unlisted?.length);
    }
    this.#show(shown.map((group) => group.element));
    scrollBy(0, current?.isConnected ? current.getBoundingClientRect().top - top : 0);
  }

  /**
   * Before something is taken away: the row that the focus is to go to.
   *
   * @param {Group} group
   * @param {Conversation[]} [leaving] All of the group, if none are given.
   */
  rowAfter(group, leaving) {
    const gone = new Set(entriesOf(leaving ?? []).map((entry) => group.rows.get(entry)?.element));
    const own = [...group.rows.values()].map((row) => row.element);
    const next = leaving && own.slice(own.findIndex((row) => gone.has(row)) + 1).find((row) => !gone.has(row));
    const neighbour = group.element.nextElementSibling ?? group.element.previousElementSibling;
    const stays = leaving && leaving.length < group.conversations.length;
    return next || (stays ? group.heading : (neighbour?.querySelector(".row") ?? group.heading));
  }

  /** @param {Place} place */
  #groupAt(place) {
    const group = this.groups.get(place.id) ?? new Group(place, this.#hooks);
    this.groups.set(place.id, group);
    return group;
  }

  /**
   * @param {Group[]} groups
   * @param {import("./sorting.js").Proposal[]} proposals
   */
  #inOrder(groups, proposals) {
    const within = new Map(
      groups.map((group, position) => {
        const { proposal } = group.place;
        return [group, proposal ? proposals.indexOf(proposal) : this.isTouched ? position : -group.confidence];
      }),
    );
    const rank = (/** @type {Group} */ group) => KINDS.indexOf(group.place.kind);
    return groups.sort((a, b) => rank(a) - rank(b) || (within.get(a) ?? 0) - (within.get(b) ?? 0));
  }

  /** @param {HTMLElement[]} elements */
  #show(elements) {
    const list = this.#list;
    [...list.children]
      .filter((one) => !elements.includes(/** @type {HTMLElement} */ (one)))
      .forEach((one) => one.remove());
    elements.forEach((one, at) => list.children[at] === one || list.insertBefore(one, list.children[at] ?? null));
    if (!this.isTouched && list.contains(document.activeElement)) {
      this.rows.focus(this.rows.all().at(0));
    }
    this.rows.ready();
  }
}
