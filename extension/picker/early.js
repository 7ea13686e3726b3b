// Thunderbird gives a popup the keyboard only when its page has loaded, and until then letters are commands that
// archive and junk mail. So the page loads with this script alone, and the picker follows.

const field = /** @type {HTMLInputElement} */ (document.getElementById("search"));

// A key that the field does not take would go on to Thunderbird.
addEventListener(
  "keydown",
  ({ key, target, shiftKey, ctrlKey, metaKey, altKey }) => {
    const isForButton = target !== field && target !== document.body && [" ", "Enter"].includes(key);
    if (!isForButton && !["Tab", "Shift", "Control", "Meta"].includes(key) && getSelection()?.isCollapsed !== false) {
      field.focus();
    }
    field.dataset.firstKey ??= String(performance.now());
    if (key === "Enter" && !field.dataset.isReady) {
      field.dataset.earlyEnter = JSON.stringify({ shift: shiftKey, ctrl: ctrlKey || metaKey, alt: altKey });
    }
  },
  true,
);
addEventListener("focus", () => (field.dataset.focused ??= String(performance.now())), true);
addEventListener("DOMContentLoaded", () => {
  import("./picker.js");
  // Asked for at once, these do not wait until the modules that need them have been read.
  import("../common/chooser.js");
  import("../common/problem.js");
  import("../background/thunderbird/addon.js");
});
field.focus();
focus();
