// Rules in words, for the picker and for their page.

import { text } from "./text.js";

/** @param {Pick<Host.RuleInfo, "about" | "value" | "never">} rule */
export function ruleInWords({ about, value, never }) {
  return text(never ? "ruleNever" : "ruleAlways", text(`about_${about}`, value));
}

/** @param {Host.Tryout} tryout */
export function tryoutInWords({ here, elsewhere, unfiled, mostly_in: mostlyIn }) {
  if (!here && !elsewhere && !unfiled) {
    return text("tryoutNone");
  }
  const counts = text("tryout", here, elsewhere, unfiled);
  return mostlyIn ? `${counts} ${text("tryoutMostly", mostlyIn)}` : counts;
}
