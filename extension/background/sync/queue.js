// The messages that wait to be read, and their order: new mail first, then old mail from the newest on.

/**
 * Only this much of a header is kept, because 200,000 may be waiting.
 *
 * @typedef {object} Unread
 * @property {string} key
 * @property {number} id
 * @property {import("./state.js").FolderState} folder
 * @property {number} time
 * @property {number} size
 * @property {boolean} isNew It has just arrived or been filed.
 * @property {number} tries
 * @property {boolean} [suspect] The host stopped while it had this message.
 *
 * @typedef {"fresh" | "backlog"} Line
 */

const BATCH = 50;
const BATCH_BYTES = 2e6;

export class ReadingQueue {
  /** @type {Map<string, Unread>} The latest word on where each is. Any other entry in a line is out of date. */
  #waiting = new Map();
  /** @type {Record<Line, Unread[]>} Taken from the end. */
  #lines = { fresh: [], backlog: [] };
  /** @type {Unread[]} Old mail on servers. Downloads are limited, so it waits until nothing newer can be found. */
  #held = [];

  get backlogCount() {
    return this.#lines.backlog.length + this.#held.length;
  }

  /** @param {Line} line */
  has(line) {
    return this.#lines[line].length > 0;
  }

  /** @param {Unread} message */
  add(message) {
    message.suspect ??= this.#waiting.get(message.key)?.suspect;
    this.#waiting.set(message.key, message);
    if (message.isNew) {
      this.#lines.fresh.push(message);
    } else if (message.folder.isRemote) {
      this.#held.push(message);
    } else {
      this.#lines.backlog.unshift(message);
    }
  }

  /** @param {Unread} message One that was taken, and is to be tried again before the others. */
  putBack(message) {
    this.#lines[message.isNew ? "fresh" : "backlog"].push(message);
  }

  /** @param {number} time All folders have been listed back to this. */
  release(time) {
    const { due = [], early = [] } = Object.groupBy(this.#held, (message) => (message.time >= time ? "due" : "early"));
    this.#held = early;
    if (due.length) {
      this.#lines.backlog = [...this.#lines.backlog, ...due].sort((a, b) => a.time - b.time);
    }
  }

  /** @param {Line} line */
  takeBatch(line) {
    const queue = this.#lines[line];
    /** @type {Unread[]} */
    const batch = [];
    for (let bytes = 0; queue.length && batch.length < BATCH && bytes < BATCH_BYTES;) {
      // A suspect goes alone, so that it cannot stop the others from being learned.
      if (batch.length && (batch[0].suspect || queue.at(-1)?.suspect)) {
        break;
      }
      const message = /** @type {Unread} */ (queue.pop());
      if (this.isWanted(message)) {
        batch.push(message);
        bytes += message.size;
      }
    }
    return batch;
  }

  /** @param {Unread} message */
  isWanted(message) {
    return this.#waiting.get(message.key) === message;
  }

  /** @param {Unread} message */
  finish(message) {
    if (this.isWanted(message)) {
      this.#waiting.delete(message.key);
    }
  }

  /**
   * @param {import("./state.js").FolderState} folder
   * @param {string[]} keys Of messages that have left it.
   */
  drop(folder, keys) {
    keys.filter((key) => this.#waiting.get(key)?.folder === folder).forEach((key) => this.#waiting.delete(key));
  }
}
