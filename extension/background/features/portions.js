// Moves much mail a portion at a time, so that the window stays responsive and the user can follow and stop it.

import { caughtUp } from "../sync/following.js";
import { progress } from "../sync/progress.js";

// Thunderbird describes each moved message twice for its event, without a break.
const PORTION = 50;

/**
 * @param {MessageHeader[]} headers
 * @param {(portion: MessageHeader[]) => Promise<unknown>} move
 * @returns {Promise<boolean>} False if the user has stopped it.
 */
export async function inPortions(headers, move) {
  if (headers.length <= PORTION) {
    await move(headers);
    return true;
  }
  progress.isStopAsked = false;
  try {
    for (let done = 0; done < headers.length; done += PORTION) {
      if (progress.isStopAsked) {
        return false;
      }
      progress.report({ moving: { done, total: headers.length } });
      await move(headers.slice(done, done + PORTION));
      await caughtUp();
    }
    return true;
  } finally {
    progress.report({ moving: null });
  }
}
