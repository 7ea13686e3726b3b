// The host keeps the log. While it is away, entries wait in the add-on's memory, so filing never waits for it.

import { request } from "../host/port.js";
import { memory, recalled, remember } from "../memory.js";
import { inTurn } from "../time.js";

/** @param {Host.LogEntry} entry It replaces the one with its id. */
export async function noteInLog(entry) {
  await recalled;
  remember({ unlogged: [...memory.unlogged.filter(({ id }) => id !== entry.id), entry] });
  passLogOn().catch(() => {});
}

export function passLogOn() {
  return inTurn("log", async () => {
    await recalled;
    for (const entry of memory.unlogged) {
      await request("log_filing", { entry });
      await remember({ unlogged: memory.unlogged.filter((other) => other !== entry) });
    }
  });
}
