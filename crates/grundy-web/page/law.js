// The law that grundy finds, and the verdict on the user's own formula.

import { button, element, sentence, withCode } from "./dom.js";

/**
 * @typedef {object} Law
 * @property {"proved" | "checked" | "none"} status
 * @property {string | null} formula
 * @property {string | null} draw_formula
 * @property {number} checked
 * @property {string} why
 * @property {number | string | null} period
 * @property {number | string | null} preperiod
 * @property {number | null} saltus
 * @property {string} [unproved]
 * @property {{first: unknown[][], values?: number[]}} [clues]
 *
 * @typedef {object} Check
 * @property {"proved" | "checked" | "refuted"} status
 * @property {number} checked
 * @property {string} why
 * @property {string | null} position
 */

const BADGES = {
  proved: "Proved",
  checked: "Conjecture, not proved",
  refuted: "Refuted",
  none: "No law found",
};

/** @type {(status: keyof typeof BADGES, text: string, badge?: string) => HTMLElement} */
const verdict = (status, text, badge = BADGES[status]) =>
  element("p", "", element("span", `badge ${status}`, badge), text);
/** @type {(text: string) => HTMLElement} */
const note = (text) => element("p", "faint small", ...withCode(sentence(text)));
/** @type {(answer: Law | Check) => string} */
const solved = ({ checked, why }) =>
  `${checked.toLocaleString("en")} position${checked === 1 ? "" : "s"}: ${why}`;

/**
 * @param {Law} law
 * @param {boolean} isOfValues
 * @returns {HTMLElement[]}
 */
export function lawView(law, isOfValues) {
  const { status, formula, period, clues } = law;
  const claim = isOfValues ? "The value is" : "The player to move loses exactly when";
  const view = [
    verdict(status, formula ? claim : status === "none" ? "" : "The law has no short formula."),
  ];
  if (formula) view.push(element("pre", "formula", formula));
  if (law.draw_formula)
    view.push(
      element("p", "", "The game is drawn exactly when"),
      element("pre", "formula", law.draw_formula),
    );
  if (clues && !isOfValues && clues.first.length > 0) {
    const first = clues.first.map((position) =>
      position.map((each) => JSON.stringify(each)).join(" "),
    );
    view.push(
      element("p", "", "The first losing positions: ", element("code", "", first.join(", "))),
    );
  }
  if (period && (period !== 1 || law.saltus))
    view.push(
      note(
        `period ${period} from ${law.preperiod}${law.saltus ? `, with saltus ${law.saltus}` : ""}`,
      ),
    );
  if (status === "proved") view.push(note(law.why));
  else view.push(note(`${status === "none" ? "solved" : "tested on"} ${solved(law)}`));
  if (law.unproved) view.push(note(`not proved: ${law.unproved}`));
  return view;
}

/**
 * @param {Check} check
 * @param {(position: string) => void} play
 * @returns {HTMLElement[]}
 */
export function checkView(check, play) {
  const { status, position } = check;
  const view = [
    status === "checked"
      ? verdict(status, sentence(`tested on ${solved(check)}`), "Neither proved nor refuted")
      : verdict(status, sentence(check.why)),
  ];
  if (position !== null) view.push(button("Play from there", "", () => play(position)));
  return view;
}
