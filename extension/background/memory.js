// What the add-on remembers across restarts. Of a message it holds a date and a hash at most.

import { loadValues, saveValues } from "./thunderbird/addon.js";

const defaults = () => ({
  /** The id of the profile's store. */
  profile: "",
  welcomed: false,
  /** Paused: only changes are learned. Stopped: nothing is. */
  learning: /** @type {"on" | "paused" | "stopped"} */ ("on"),
  hasExclusions: false,
  /** Folders with a change that the host may not have heard of, and whether each is synced. */
  doubted: /** @type {Record<string, boolean>} */ ({}),
  /** Any folder may have changed unseen, as while the add-on was removed. */
  doubtsAll: false,
  /** Old and new folder ids that the host has not heard of. */
  renames: /** @type {[string, string][]} */ ([]),
  /** When each account was first seen. */
  accountsSince: /** @type {Record<string, number>} */ ({}),
  downloads: {
    day: "",
    today: /** @type {Record<string, number>} */ ({}),
    backlog: /** @type {Record<string, number>} */ ({}),
  },
  audit: { time: 0, next: 0 },
  /** A copy of the host's settings, so that filing and sending need not ask. */
  filing: { mark_read: false, move_sent: false, file_on_send: false, file_answered: false },
  /** What the host's log has not taken yet. */
  unlogged: /** @type {Host.LogEntry[]} */ ([]),
  promised: /** @type {import("./features/sending.js").Promised[]} */ ([]),
  unseenMoves: 0,
});

/** Valid once `recalled` has resolved. */
export const memory = defaults();
export const recalled = loadValues(defaults()).then((values) => Object.assign(memory, values));

/** @param {Partial<typeof memory>} changes */
export function remember(changes) {
  Object.assign(memory, changes);
  return saveValues(changes);
}
