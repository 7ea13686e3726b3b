// The port to the native host. docs/protocol.md describes what crosses it.

import { Problem } from "../common/problem.js";
import { text } from "../common/text.js";
import { memory, recalled, remember } from "./memory.js";
import { withTimeout } from "./timeout.js";

const PROTOCOL = 1;
// Someone is waiting for these. The others may queue behind a rebuild of a large mailbox.
const SECONDS = /** @type {Record<string, number>} */ ({ hello: 30, suggest: 10 });
const QUEUED_SECONDS = 300;

const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 300_000;
const STABLE_MS = 30_000;

/** @param {string} code */
function hostProblem(code) {
  const command = code === "host_missing" || code === "protocol_mismatch" ? "mailmind install" : "mailmind doctor";
  return new Problem({ code, message: text(`problem_${code}`), command });
}

class Connection {
  /** @type {Map<number, {parts: string[], resolve: (result: any) => void, reject: (error: Error) => void}>} */
  #waiting = new Map();
  #nextId = 1;
  #port = messenger.runtime.connectNative("mailmind");
  /** @type {Problem | null} */
  closedBy = null;
  maxMessageBytes = 0;
  about = { version: "", directory: "" };
  #opened = Date.now();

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
      this.#waiting.set(id, { parts: [], resolve, reject });
      this.#port.postMessage({ id, action, ...fields });
    });
    return withTimeout(reply, SECONDS[action] ?? QUEUED_SECONDS, () => this.close(hostProblem("host_silent")));
  }

  /** @param {Problem} problem */
  close(problem) {
    if (!this.closedBy) {
      this.closedBy = problem;
      failures = Date.now() - this.#opened > STABLE_MS ? 0 : failures;
      waitUntil = Date.now() + nextPause();
      onLost(problem, waitUntil);
    }
    this.#port.disconnect();
    for (const { reject } of this.#waiting.values()) {
      reject(problem);
    }
    this.#waiting.clear();
    return problem;
  }

  /** @param {Reply} reply */
  #receive({ id, version, result, error, part, last }) {
    const problem = error && (error.code === "protocol_mismatch" ? hostProblem(error.code) : new Problem(error));
    const waiting = this.#waiting.get(id ?? 0);
    this.about.version = version;
    if (!waiting || error?.code === "store_damaged") {
      // Either the host could not tell which request it refused, or it needs a new start to set its store aside.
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

/**
 * @typedef {object} Reply
 * @property {number | null} id
 * @property {string} version
 * @property {object} [result]
 * @property {{code: string, message: string}} [error]
 * @property {string} [part]
 * @property {boolean} [last]
 */

/** @type {Connection | null} */
let current = null;
/** @type {Promise<Connection>} */
let greeted;
let failures = 0;
let lastFailure = 0;
let waitUntil = 0;
/** @type {(problem: Problem, retryAt: number) => void} */
let onLost = () => {};

/** @param {typeof onLost} listener */
export function whenHostIsLost(listener) {
  onLost = listener;
}

/** Each failure in a row doubles the pause before the next try. */
export function nextPause() {
  failures = Date.now() - lastFailure > 2 * LONGEST_PAUSE_MS ? 0 : failures;
  lastFailure = Date.now();
  return Math.min(FIRST_PAUSE_MS * 2 ** failures++, LONGEST_PAUSE_MS);
}

/** For when the user asks for something, or the pause is over. */
export function endPause() {
  waitUntil = 0;
}

/** The open connection. If the last one has closed and the pause after that is over, this starts the host again. */
export function connect() {
  if (current?.closedBy && Date.now() < waitUntil) {
    return Promise.reject(current.closedBy);
  }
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

/** The host needs a new greeting afterwards, and every later request waits for that. */
export async function eraseStore() {
  const connection = await connect();
  const erased = connection.request("erase", {});
  const greetAgain = () => greet(connection);
  greeted = erased.then(greetAgain, greetAgain);
  await Promise.all([erased, greeted]);
}

/** @param {Connection} connection */
async function greet(connection) {
  try {
    await recalled;
    await remember({ profile: memory.profile || crypto.randomUUID() });
    const hello = { protocol: PROTOCOL, profile: memory.profile, language: text("language") };
    const welcome = await connection.request("hello", hello);
    if (welcome?.protocol !== PROTOCOL) {
      throw hostProblem("protocol_mismatch");
    }
    connection.maxMessageBytes = welcome.max_message_bytes;
    connection.about.directory = welcome.directory;
    if (welcome.new && memory.hasExclusions) {
      // The settings were erased or lost. Learning again would read the folders that the user had excluded.
      await remember({ learning: "stopped", hasExclusions: false });
    }
    return connection;
  } catch (error) {
    throw connection.close(error instanceof Problem ? error : hostProblem("host_stopped"));
  }
}
