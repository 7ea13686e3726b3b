// Accuracy over time, as two lines.

import { day, exactPercent, text } from "../../common/text.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [760, 220, 48, 44, 12, 28];

/**
 * @param {string} name
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
function shape(name, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", name);
  Object.entries(attributes).forEach(([attribute, value]) => node.setAttribute(attribute, String(value)));
  node.append(...children);
  return node;
}

/**
 * @param {Host.Period[]} periods
 * @param {string} description
 */
export function drawChart(periods, description) {
  const x = (/** @type {number} */ at) =>
    LEFT + (WIDTH - LEFT - RIGHT) * (periods.length > 1 ? at / (periods.length - 1) : 0.5);
  const y = (/** @type {number} */ share) => TOP + (HEIGHT - TOP - BOTTOM) * (1 - share);
  const grid = [0, 0.25, 0.5, 0.75, 1].flatMap((share) => [
    shape("line", { x1: LEFT, x2: WIDTH - RIGHT, y1: y(share), y2: y(share) }),
    shape("text", { x: LEFT - 8, y: y(share) + 4, "text-anchor": "end" }, exactPercent(share)),
  ]);
  const dates = periods.flatMap(({ until }, at) =>
    (periods.length - 1 - at) % Math.ceil(periods.length / 4) || !until
      ? []
      : [shape("text", { x: x(at), y: HEIGHT - 6, "text-anchor": "middle" }, day(until))],
  );
  const lines = /** @type {const} */ (["sender_rule", "right"]).map((field) =>
    shape(
      "g",
      { class: field === "right" ? "ours" : "rule" },
      shape("polyline", { points: periods.map((period, at) => `${x(at)},${y(period[field])}`).join(" ") }),
      ...periods.map((period, at) =>
        shape(
          "circle",
          { cx: x(at), cy: y(period[field]), r: 3.5 },
          shape("title", {}, text("chartPoint", exactPercent(period[field]), period.messages, day(period.until))),
        ),
      ),
    ),
  );
  return shape(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": description },
    ...grid,
    ...dates,
    ...lines,
  );
}
