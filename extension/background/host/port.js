// Keeps a host running, and asks it. The types of its requests and replies are made from the host's own models.

import { Problem } from "../../common/problem.js";
import { text } from "../../common/text.js";
import { memory, recalled, remember } from "../memory.js";
import { ownAddresses } from "../thunderbird/folders.js";
import { Connection, hostProblem } from "./connection.js";

const PROTOCOL = 1;
const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 300_000;
const STABLE_MS = 30_000;

class HostLink {
  /** @type {{connection: Connection, greeted: Promise<Connection>} | null} */
  #current = null;
  /** @type {Host.Reply<"settings"> | null} */
  #settings = null;
  #failures = 0;
  #lastFailure = 0;
  #waitUntil = 0;
  /** @type {(problem: Problem, retryAt: number) => void} */
  onLost = () => {};

  /** The open connection. If the last one has closed and the pause after that is over, this starts the host again. */
  connect() {
    const closedBy = this.#current?.connection.closedBy;
    if (closedBy && Date.now() < this.#waitUntil) {
      return Promise.reject(closedBy);
    }
    if (!this.#current || closedBy) {
      const connection = new Connection((problem) => this.#noteLoss(connection, problem));
      this.#current = { connection, greeted: this.#greetFirst(connection, closedBy?.report.code === "host_missing") };
    }
    return this.#current.greeted;
  }

  /** Each failure in a row doubles the pause before the next try. */
  nextPause() {
    const inARow = Date.now() - this.#lastFailure > 2 * LONGEST_PAUSE_MS ? 0 : this.#failures;
    [this.#failures, this.#lastFailure] = [inARow + 1, Date.now()];
    return Math.min(FIRST_PAUSE_MS * 2 ** inARow, LONGEST_PAUSE_MS);
  }

  /** For when the user asks for something, or the pause is over. */
  endPause() {
    this.#waitUntil = 0;
  }

  /** The host needs a new greeting afterwards, and every later request waits for that. */
  async erase() {
    const connection = await this.connect();
    const erased = connection.request("erase", {});
    const greetAgain = () => greet(connection);
    this.#current = { connection, greeted: erased.then(greetAgain, greetAgain) };
    await Promise.all([erased, this.#current.greeted]);
    this.forgetSettings();
  }

  /** @param {Host.Request<"settings">} changes */
  async changeSettings(changes) {
    const settings = await request("settings", changes);
    this.#settings = settings;
    const { mark_read, move_sent, file_on_send, file_answered } = settings;
    const filing = { mark_read, move_sent, file_on_send, file_answered };
    await remember({ hasExclusions: settings.excluded.length > 0, filing });
    return settings;
  }

  async settings() {
    return this.#settings ?? this.changeSettings({});
  }

  /** For when the host may have changed them, as for a renamed folder. */
  forgetSettings() {
    this.#settings = null;
  }

  /**
   * A host that has just been installed is not to blame for all the looks for it before.
   * @param {Connection} connection
   * @param {boolean} wasMissing
   */
  async #greetFirst(connection, wasMissing) {
    await greet(connection);
    this.#failures = wasMissing ? 0 : this.#failures;
    return connection;
  }

  /**
   * @param {Connection} connection
   * @param {Problem} problem
   */
  #noteLoss(connection, problem) {
    this.#failures = Date.now() - connection.opened > STABLE_MS ? 0 : this.#failures;
    this.#waitUntil = Date.now() + this.nextPause();
    this.onLost(problem, this.#waitUntil);
  }
}

export const host = new HostLink();

/**
 * @template {keyof Host.Actions} Action
 * @param {Action} action
 * @param {Host.Request<Action>} fields
 */
export async function request(action, fields) {
  return (await host.connect()).request(action, fields);
}

/** @param {Connection} connection */
async function greet(connection) {
  try {
    const [addresses] = await Promise.all([ownAddresses(), recalled]);
    await remember({ profile: memory.profile || crypto.randomUUID() });
    const hello = { protocol: PROTOCOL, profile: memory.profile, own_addresses: addresses, language: text("language") };
    const welcome = await connection.request("hello", hello);
    if (welcome?.protocol !== PROTOCOL || !welcome.profile) {
      throw hostProblem("protocol_mismatch");
    }
    connection.maxMessageBytes = welcome.max_message_bytes;
    connection.about.directory = welcome.directory;
    if (welcome.profile !== memory.profile) {
      // The add-on was installed again, or this profile is a copy.
      await remember({ profile: welcome.profile, doubtsAll: true });
    }
    if (welcome.new && memory.hasExclusions) {
      // The settings were erased or lost. Learning again would read the folders that the user had excluded.
      await remember({ learning: "stopped", hasExclusions: false });
    }
    return connection;
  } catch (error) {
    throw connection.close(error instanceof Problem ? error : hostProblem("host_stopped"));
  }
}
