// The port to the native host. docs/protocol.md describes what crosses it.

import { Problem } from "../common/problem.js";
import { text } from "../common/text.js";
import { withTimeout } from "./timeout.js";

const PROTOCOL = 1;
// Someone is waiting for these. The others may queue behind a rebuild of a large mailbox.
const SECONDS = /** @type {Record<string, number>} */ ({ hello: 20, suggest: 10 });
const QUEUED_SECONDS = 300;

/** @param {string} code */
function hostProblem(code) {
  return new Problem({ code, message: text(`problem_${code}`), command: "mailmind install" });
}

class Connection {
  /** @type {Map<number, {resolve: (result: any) => void, reject: (error: Error) => void}>} */
  #waiting = new Map();
  #nextId = 1;
  #port = messenger.runtime.connectNative("mailmind");
  /** @type {Problem | null} */
  closedBy = null;
  maxMessageBytes = 0;

  constructor() {
    this.#port.onMessage.addListener((reply) => this.#receive(reply));
    this.#port.onDisconnect.addListener(({ error }) => {
      // A host that crashes or cannot start leaves no telling error.
      this.close(hostProblem(error?.message.startsWith("No such native") ? "host_missing" : "host_stopped"));
    });
  }

  /**
   * @param {string} action
   * @param {object} fields
   * @returns {Promise<any>}
   */
  request(action, fields) {
    if (this.closedBy) {
      return Promise.reject(this.closedBy);
    }
    const id = this.#nextId++;
    const reply = new Promise((resolve, reject) => {
      this.#waiting.set(id, { resolve, reject });
      this.#port.postMessage({ id, action, ...fields });
    });
    return withTimeout(reply, SECONDS[action] ?? QUEUED_SECONDS, () => this.close(hostProblem("host_silent")));
  }

  /** @param {Problem} problem */
  close(problem) {
    this.closedBy ??= problem;
    this.#port.disconnect();
    for (const { reject } of this.#waiting.values()) {
      reject(problem);
    }
    this.#waiting.clear();
    return problem;
  }

  /** @param {{id: number | null, result?: object, error?: {code: string, message: string}}} reply */
  #receive({ id, result, error }) {
    const problem = error && (error.code === "protocol_mismatch" ? hostProblem(error.code) : new Problem(error));
    const waiting = this.#waiting.get(id ?? 0);
    this.#waiting.delete(id ?? 0);
    if (!waiting) {
      // The host could not tell which request it refused, so none can be waited for.
      this.close(problem ?? hostProblem("protocol_mismatch"));
    } else if (problem) {
      waiting.reject(problem);
    } else {
      waiting.resolve(result);
    }
  }
}

/** @type {Connection | null} */
let current = null;
/** @type {Promise<Connection>} */
let greeted;

/** The open connection. If the last one has closed, this starts the host again. */
export function connect() {
  if (!current || current.closedBy) {
    current = new Connection();
    greeted = greet(current);
  }
  return greeted;
}

/**
 * @param {string} action
 * @param {object} fields
 */
export async function request(action, fields = {}) {
  return (await connect()).request(action, fields);
}

/** @param {Connection} connection */
async function greet(connection) {
  try {
    const welcome = await connection.request("hello", { protocol: PROTOCOL, profile: await profileId() });
    if (welcome?.protocol !== PROTOCOL) {
      throw hostProblem("protocol_mismatch");
    }
    connection.maxMessageBytes = welcome.max_message_bytes;
    return connection;
  } catch (error) {
    throw connection.close(error instanceof Problem ? error : hostProblem("host_stopped"));
  }
}

// Thunderbird does not tell the host which profile started it.
async function profileId() {
  const { profile } = await messenger.storage.local.get({ profile: crypto.randomUUID() });
  await messenger.storage.local.set({ profile });
  return profile;
}
