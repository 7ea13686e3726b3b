/**
 * @param {string} name
 * @param {...(string | number)} values
 */
export function text(name, ...values) {
  return messenger.i18n.getMessage(
    name,
    values.map((value) => value.toLocaleString()),
  );
}

/** @param {number} share */
export function percent(share) {
  // Rounded down, so that a figure never promises more than the host did.
  return (Math.min(Math.floor(share * 100), 99) / 100).toLocaleString(undefined, { style: "percent" });
}
