// What lies around the add-on: the computer, the web browser, and the place that the add-on was published at.

export function platform() {
  return messenger.runtime.getPlatformInfo();
}

/** Only a release has one: `run.py package --homepage` writes it into the manifest. */
export function homepage() {
  return messenger.runtime.getManifest().homepage_url;
}

/** @param {string} url */
export function openInBrowser(url) {
  return messenger.windows.openDefaultBrowser(url);
}
