// What stands around every page of the dashboard: its tabs and notices.

import { ask, create, element, translatePage } from "../../common/page.js";
import { reportOf } from "../../common/problem.js";
import { createNotices, showProblem, showProgress, watchProgress } from "../../common/status.js";
import { text } from "../../common/text.js";

/** @typedef {import("../../background/sync/progress.js").Progress} Progress */

const PAGES = ["overview", "review", "people", "folders", "tags", "rules", "log", "settings"];
// Pages that are reached from another.
const BELONGS_TO = /** @type {Record<string, string>} */ ({ check: "review", words: "settings", tagging: "tags" });
// Counting a large mailbox takes the host a quarter of a second, which learning needs more.
const REFRESH_MS = 10_000;

/**
 * Wraps an action, so that its failure is shown.
 *
 * @template {unknown[]} Values
 * @param {(...values: Values) => unknown} action
 */
export function attempt(action) {
  return async (/** @type {Values} */ ...values) => {
    try {
      await action(...values);
    } catch (error) {
      showFailure(error);
    }
  };
}

/** @param {unknown} error */
export function showFailure(error) {
  showProblem(reportOf(error));
  element("#problem").scrollIntoView({ block: "nearest" });
}

/** It is on every page, because a move goes on when the user leaves Review. */
function createMoveNotice() {
  const stop = create("button", { id: "stop" }, text("stopMoving"));
  on(stop, "click", () => {
    dispatchEvent(new Event("stopped"));
    return ask("stopMoving");
  });
  document.addEventListener("keydown", ({ key }) => {
    if (key === "Escape" && stop.checkVisibility() && !document.querySelector("dialog[open]")) {
      stop.click();
    }
  });
  return create(
    "section",
    { id: "moving", hidden: true },
    create("label", {}, create("span"), create("progress")),
    stop,
  );
}

/** @param {Progress["moving"]} moving */
function showMove(moving) {
  element("#moving").hidden = !moving;
  if (moving) {
    element("#moving span").textContent = text("movingCount", moving.done, moving.total);
    element("#moving progress").setAttribute("value", String(moving.done / moving.total));
  }
}

/**
 * @param {HTMLElement} target
 * @param {string} type
 * @param {() => unknown} action
 */
export function on(target, type, action) {
  target.addEventListener(type, (event) => {
    if (type === "submit") {
      event.preventDefault();
    }
    showProblem(null);
    attempt(action)();
  });
}

/** @param {import("../../background/sync/progress.js").Question} question */
function drawQuestion({ key, path, excluded }) {
  const buttons = [true, false].map((isExcluded) => {
    const [className, label] = isExcluded ? ["exclude", text("questionExclude")] : ["read", text("questionRead")];
    const button = create("button", { className }, label);
    on(button, "click", () => ask("settings", { excluded: { [key]: isExcluded } }));
    return button;
  });
  return create("p", { className: "bar" }, create("span", {}, text("question", path, excluded)), ...buttons);
}

/**
 * @param {() => unknown} load Called now, and again when the host is back after a failure.
 * @param {(progress: Progress) => unknown} [follow] Called while learning goes on, and when the page is shown again.
 */
export function startPage(load, follow = () => {}) {
  translatePage();
  const page = location.pathname.replace(/.*\/|\.html/g, "");
  const links = PAGES.map((name) =>
    create(
      "a",
      { href: `${name}.html`, ariaCurrent: name === (BELONGS_TO[page] ?? page) ? "page" : null },
      text(`page_${name}`),
    ),
  );
  const title = create("h1", {}, create("img", { src: "../icons/mailmind.svg", alt: "" }), text("name"));
  const retry = attempt(async () => {
    showProblem(null);
    await ask("resume");
    await load();
  });
  document.body.prepend(create("header", {}, title, create("nav", {}, ...links)), ...createNotices(retry));
  document.body.append(createMoveNotice());
  element("#problem").after(create("section", { id: "questions", role: "alert" }));
  element("#progress").after(create("p", { id: "retrained", role: "status", hidden: true }, `✓ ${text("retrained")}`));

  /** @type {Progress | null} */
  let latest = null;
  let followed = 0;
  const loaded = attempt(load)();
  const refresh = attempt(async () => {
    followed = Date.now();
    // Otherwise a page that is still empty would load a second time.
    await loaded;
    return latest && !latest.problem && follow(latest);
  });
  document.addEventListener("visibilitychange", () => document.hidden || refresh());
  watchProgress((progress) => {
    const before = latest;
    latest = progress;
    showProgress(progress);
    showMove(progress.moving);
    if (before && progress.retrainings > before.retrainings) {
      element("#retrained").hidden = false;
    } else if (progress.phase !== "idle" && before?.phase === "idle") {
      element("#retrained").hidden = true;
    }
    const unseen = progress.unseenMoves ? ` (${progress.unseenMoves.toLocaleString()})` : "";
    element("nav [href='log.html']").textContent = text("page_log") + unseen;
    if (JSON.stringify(progress.questions) !== JSON.stringify(before?.questions)) {
      element("#questions").replaceChildren(...progress.questions.map(drawQuestion));
    }
    if (progress.problem || before?.problem) {
      showProblem(progress.problem);
      if (!progress.problem) {
        attempt(load)();
      }
    }
    if (
      !before ||
      (!document.hidden && !progress.moving && (progress.phase === "idle" || Date.now() - followed > REFRESH_MS))
    ) {
      refresh();
    }
  });
}
