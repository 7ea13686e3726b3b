// The spellings by which a name is typed, blind to case and accents.

const SPELLED_OUT = /** @type {Record<string, string>} */ ({ ä: "ae", ö: "oe", ü: "ue", å: "aa", ø: "oe" });
// These have no accent that Unicode could take off.
const PLAIN = /** @type {Record<string, string>} */ ({ ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i" });

/** @param {string} text */
function plain(text) {
  return text
    .replace(/[ßæœøłđı]/g, (letter) => PLAIN[letter])
    .normalize("NFKD")
    .replace(/\p{Mn}/gu, "");
}

/**
 * Müller is `muller` and `mueller`.
 *
 * @param {string} text
 */
export function spellings(text) {
  const lower = text.normalize().toLowerCase();
  if (/^[ -~]*$/.test(lower)) {
    return [lower];
  }
  return [...new Set([plain(lower), plain(lower.replace(/[äöüåø]/g, (letter) => SPELLED_OUT[letter]))])];
}
