// One run of the native host. docs/protocol.md describes what crosses its port.

import { Problem } from "../../common/problem.js";
import { text } from "../../common/text.js";
import { startHost } from "../thunderbird/addon.js";
import { withTimeout } from "../time.js";

// Someone is waiting for these. The others may queue behind a rebuild of a large mailbox.
/** @type {Partial<Record<keyof Host.Actions, number>>} */
const SECONDS = Object.freeze({ hello: 30, suggest: 10 });
const QUEUED_SECONDS = 300;

/**
 * @typedef {object} Frame
 * @property {number | null} id
 * @property {string} version
 * @property {object} [result]
 * @property {{code: string, message: string}} [error]
 * @property {string} [part]
 * @property {boolean} [last]
 */

/** @param {string} code */
export function hostProblem(code) {
  const command = code === "host_missing" || code === "protocol_mismatch" ? "mailmind install" : "mailmind doctor";
  return new Problem({ code, message: text(`problem_${code}`), command });
}

export class Connection {
  /** @type {Map<number, {parts: string[], resolve: (result: any) => void, reject: (error: Error) => void}>} */
  #waiting = new Map();
  #nextId = 1;
  #port = startHost();
  #onClosed;
  /** @type {Problem | null} */
  closedBy = null;
  opened = Date.now();
  maxMessageBytes = 0;
  about = { version: "", directory: "" };

  /** @param {(problem: Problem) => void} onClosed */
  constructor(onClosed) {
    this.#onClosed = onClosed;
    this.#port.onMessage.addListener((frame) => this.#receive(frame));
    this.#port.onDisconnect.addListener(({ error }) => {
      // A host that crashes or cannot start leaves no telling error.
      this.close(hostProblem(error?.message.startsWith("No such native") ? "host_missing" : "host_stopped"));
    });
  }

  /**
   * @template {keyof Host.Actions} Action
   * @param {Action} action
   * @param {Host.Request<Action>} fields
   * @returns {Promise<Host.Reply<Action>>}
   */
  request(action, fields) {
    if (this.closedBy) {
      return Promise.reject(this.closedBy);
    }
    const id = this.#nextId++;
    const reply = new Promise((resolve, reject) => {
      this.#waiting.set(id, { parts: [], resolve, reject });
      this.#port.postMessage({ id, action, ...fields });
    });
    return withTimeout(reply, SECONDS[action] ?? QUEUED_SECONDS, () => this.close(hostProblem("host_silent")));
  }

  /** @param {Problem} problem */
  close(problem) {
    if (!this.closedBy) {
      this.closedBy = problem;
      this.#onClosed(problem);
    }
    this.#port.disconnect();
    for (const { reject } of this.#waiting.values()) {
      reject(problem);
    }
    this.#waiting.clear();
    return problem;
  }

  /** @param {Frame} frame */
  #receive({ id, version, result, error, part, last }) {
    const problem = error && (error.code === "protocol_mismatch" ? hostProblem(error.code) : new Problem(error));
    const waiting = this.#waiting.get(id ?? 0);
    this.about.version = version;
    if (!waiting || error?.code === "store_damaged") {
      // Either the host could not tell which request it refused, or it needs a new start to begin a new store.
      this.close(problem ?? hostProblem("protocol_mismatch"));
    } else if (part !== undefined && !last) {
      waiting.parts.push(part);
    } else {
      this.#waiting.delete(id ?? 0);
      if (problem) {
        waiting.reject(problem);
      } else {
        waiting.resolve(last ? JSON.parse(waiting.parts.join("") + part) : result);
      }
    }
  }
}
