import { text } from "./text.js";

/**
 * A failure, in the form that pages show: what is wrong, and the command that mends it if there is one.
 *
 * @typedef {{code: string, message: string, command?: string}} ProblemReport
 */

export class Problem extends Error {
  /** @param {ProblemReport} report */
  constructor(report) {
    super(report.message);
    this.report = report;
  }
}

/**
 * @param {unknown} error
 * @returns {ProblemReport}
 */
export function reportOf(error) {
  if (error instanceof Problem) {
    return error.report;
  }
  const cause = /** @type {{message?: string}} */ (error)?.message ?? String(error);
  return { code: "unexpected", message: text("problemUnexpected", cause) };
}

/** @param {unknown} error */
export function isHostMissing(error) {
  return reportOf(error).code === "host_missing";
}
