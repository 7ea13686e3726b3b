// The user's settings. The host keeps them.

import { request } from "./host.js";
import { remember } from "./memory.js";

/**
 * @typedef {object} Settings
 * @property {Record<string, any>} network
 * @property {string[]} excluded
 * @property {Record<string, string>} folder_classes
 * @property {Record<string, number>} automatic
 * @property {number | null} tagging_since
 * @property {string[]} untagged_accounts
 * @property {boolean} tag_automated
 */

/** @type {Settings | null} */
let known = null;

/** @param {object} changes */
export async function exchangeSettings(changes = {}) {
  /** @type {Settings} */
  const settings = await request("settings", changes);
  known = settings;
  await remember({ hasExclusions: settings.excluded.length > 0 });
  return settings;
}

export async function currentSettings() {
  return known ?? exchangeSettings();
}

/** For when the host may have changed them, as for a renamed folder. */
export function forgetSettings() {
  known = null;
}
