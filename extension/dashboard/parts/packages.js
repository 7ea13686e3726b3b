// The download for each kind of computer. packager/targets.py gives the files these names.

/** @type {Record<string, string | undefined>} */
const FILES = {
  "linux x86-64": "mailmind-linux.tar.gz",
  "mac aarch64": "mailmind-macos-apple.tar.gz",
  "mac x86-64": "mailmind-macos-intel.tar.gz",
};

/** @param {{os: string, arch: string}} platform As Thunderbird names them. */
export function packageFor({ os, arch }) {
  // The processor is that of Thunderbird's build, and many run the 32-bit one on a 64-bit Windows.
  return os === "win" ? "mailmind-setup.exe" : FILES[`${os} ${arch}`];
}
