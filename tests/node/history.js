// One IMAP folder as the server has it, as Thunderbird lists it, and as the host has learned it.

import { plan } from "../../extension/background/sync/plan.js";
import { FolderState } from "../../extension/background/sync/state.js";

export function readFolder(messages, { isRemote = true } = {}) {
  const folder = new FolderState("a://Bills", "a", isRemote);
  folder.status = { messages, provisional: 0, outdated: 0 };
  return folder;
}

export class History {
  onServer = new Set();
  listed = new Set();
  learned = new Set();
  wronglyForgotten = [];
  #folder = readFolder(0);
  #isSynced = true;
  #next = 0;
  #random;

  constructor(seed) {
    this.#random = seed * 7919;
  }

  step() {
    const steps = [this.#arrive, this.#arrive, this.#leave, this.#swap, this.#rename, this.#sync, this.#learn];
    steps[this.#below(steps.length)].call(this);
  }

  settle() {
    this.#sync();
    this.#learn();
    this.#learn();
  }

  /** Park and Miller's generator. */
  #below(limit) {
    this.#random = (this.#random * 48271) % 2147483647;
    return this.#random % limit;
  }

  /** The user can change only what Thunderbird shows, and one event in three is lost with the host. */
  #change(apply) {
    this.#sync();
    [this.onServer, this.listed].forEach(apply);
    if (this.#below(3)) {
      apply(this.learned);
    } else {
      this.#folder.noteLostEvent();
    }
  }

  #arrive() {
    const key = this.#next++;
    this.#change((keys) => keys.add(key));
  }

  #leave() {
    const key = [...this.onServer][this.#below(this.onServer.size || 1)];
    this.#change((keys) => keys.delete(key));
  }

  #swap() {
    this.#leave();
    this.#arrive();
  }

  /** Thunderbird lists a renamed folder as empty until it is opened. */
  #rename() {
    this.listed = new Set();
    this.#isSynced = false;
    this.#folder.noteDoubt(false);
  }

  #sync() {
    if (!this.#isSynced) {
      this.listed = new Set(this.onServer);
      this.#isSynced = true;
      // It is opened, and the user goes through it.
      this.#folder.noteDoubt(true);
    }
  }

  /** What a listing does with the plan's job. */
  #learn() {
    const folder = this.#folder;
    folder.status.messages = this.learned.size;
    const { list: job } = plan(folder, this.listed.size, true);
    if (!job) {
      return;
    }
    for (const key of [...this.listed].reverse()) {
      this.learned.add(key);
      if (!job.whole && this.learned.size === job.count) {
        return folder.noteListed(job);
      }
    }
    if (job.mayForget && (this.listed.size || job.isSynced)) {
      const forgotten = [...this.learned].filter((key) => !this.listed.has(key));
      this.wronglyForgotten.push(...forgotten.filter((key) => this.onServer.has(key)));
      forgotten.forEach((key) => this.learned.delete(key));
    }
    folder.noteListed(job);
  }
}
