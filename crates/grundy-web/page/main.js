// Joins the parts of the page: a change of the game asks for a map, and then for a law.

import * as address from "./address.js";
import { examples } from "./api.js";
import { byId, element, onSubmit, problemBox } from "./dom.js";
import { Editor } from "./editor.js";
import { checkView, lawView } from "./law.js";
import { PositionMap } from "./map.js";
import { Match } from "./play.js";
import { Task } from "./task.js";

/** The pause in typing after which the page catches up. */
const PAUSE_MS = 250;

/** @type {(id: string) => HTMLElement} */
const part = (id) => byId(id, HTMLElement);
/** @type {(id: string) => HTMLInputElement} */
const input = (id) => byId(id, HTMLInputElement);

const { files, games } = await examples();
const picker = byId("example", HTMLSelectElement);
const tasks = {
  map: new Task("map-task"),
  law: new Task("law-task"),
  check: new Task("check-task"),
};
const editor = new Editor(() => soon(refresh));
const map = new PositionMap(play);
const match = new Match(() => {
  closeMatch();
  part("map").focus();
});
let [isBuiltIn, isHeldBack, playedFrom, timer] = [false, false, "", 0];

/** @returns {import("./api.js").Game} */
function game() {
  return {
    ...(isBuiltIn ? { game: input("game").value } : { rules: editor.text }),
    misere: input("misere").checked,
  };
}

/** @returns {import("./api.js").Example | undefined} */
function example() {
  const name = input("game").value.trim().toLowerCase().split(":")[0];
  return isBuiltIn
    ? games.find((each) => each.name === name)
    : files.find((each) => each.rules === editor.text);
}

function remember() {
  const [misere, values] = ["misere", "values"].map((id) => (input(id).checked ? "1" : ""));
  address.write(
    {
      ...game(),
      misere,
      values,
      ranges: input("ranges").value,
      formula: input("formula").value,
      position: playedFrom,
    },
    !isHeldBack,
  );
}

/** @param {() => void} action */
function soon(action) {
  clearTimeout(timer);
  timer = setTimeout(action, PAUSE_MS);
}

/**
 * @param {string} id
 * @param {boolean} isStale Whether it is about an earlier game.
 */
function fade(id, isStale) {
  part(id).classList.toggle("stale", isStale);
  part(id).inert = isStale;
}

/** Shows the game as it now is, and unless it is held back, asks about it. */
async function refresh() {
  Object.values(tasks).forEach((task) => task.stop());
  if (isHeldBack) match.close();
  else closeMatch();
  remember();
  [part("built-in").hidden, part("editor").hidden, part("editor-help").hidden] = [
    !isBuiltIn,
    isBuiltIn,
    isBuiltIn,
  ];
  [picker.value, part("about").textContent, part("trust").hidden] = [
    example()?.name ?? "",
    example()?.about ?? "",
    !isHeldBack,
  ];
  for (const id of ["map-card", "law-card"]) part(id).inert = isHeldBack;
  part("check").replaceChildren();
  for (const id of ["map", "law"]) fade(id, true);
  part("fork").hidden = !example();
  part("fork").textContent = input("game").value.includes(":")
    ? "Edit a game of this kind as a rule file"
    : "Edit as a rule file";
  if (!isHeldBack && (await drawMap())) await findLaw();
}

/** Draws other ranges of the same game. */
async function redraw() {
  remember();
  if ((await drawMap()) && part("law").classList.contains("stale")) await findLaw();
}

/** @returns {Promise<boolean>} Whether the game is sound, as far as that shows. */
async function drawMap() {
  const question = { ...game(), ranges: input("ranges").value, values: input("values").checked };
  performance.mark("map-asked");
  /** @type {import("./api.js").Answer<import("./map.js").Table> | undefined} */
  const answer = await tasks.map.run("map", question, refresh);
  if (!answer) return false;
  const { result, error } = answer;
  const isInRules =
    error && (error.line !== null || (error.kind === "input" && !question.ranges.trim()));
  editor.mark(error?.line ?? null);
  part("rules-problem").replaceChildren(...(error && isInRules ? [problemBox(error)] : []));
  part("map-problem").replaceChildren(...(error && !isInRules ? [problemBox(error)] : []));
  fade("map", !result);
  if (!result) return !isInRules;
  map.show(result);
  performance.measure("map", "map-asked");
  const [name = "n"] = result.columns;
  input("ranges").placeholder = result.ranges;
  input("position").placeholder = result.positions[Math.floor(result.positions.length / 9)] ?? "";
  input("formula").placeholder = question.values ? `${name} % 4` : `${name} % 4 == 0`;
  const claim = question.values ? "the value" : "when the mover loses";
  part("formula-label").replaceChildren(
    "Try your own formula ",
    element("span", "faint", `for ${claim}, over ${result.columns.join(", ")}`),
  );
  return true;
}

async function findLaw() {
  const values = input("values").checked;
  /** @type {import("./api.js").Answer<import("./law.js").Law> | undefined} */
  const answer = await tasks.law.run("law", { ...game(), values }, findLaw);
  if (!answer) return;
  part("law").replaceChildren(
    ...(answer.error ? [problemBox(answer.error)] : lawView(answer.result, values)),
  );
  fade("law", false);
}

async function checkFormula() {
  remember();
  part("check").replaceChildren();
  const question = { ...game(), formula: input("formula").value, values: input("values").checked };
  /** @type {import("./api.js").Answer<import("./law.js").Check> | undefined} */
  const answer = await tasks.check.run("check", question, checkFormula);
  if (answer)
    part("check").replaceChildren(
      ...(answer.error ? [problemBox(answer.error)] : checkView(answer.result, play)),
    );
}

/** @param {string} position */
function play(position) {
  playedFrom = position;
  remember();
  match.open(game(), position);
}

function closeMatch() {
  playedFrom = "";
  match.close();
  remember();
}

/**
 * @param {address.State} state
 * @param {boolean} isTrusted
 */
function load(state, isTrusted) {
  isBuiltIn = state.game !== undefined;
  editor.text = state.rules ?? files[0]?.rules ?? "";
  isHeldBack = !isTrusted && !isBuiltIn && !example() && !address.isOwn(editor.text);
  for (const id of /** @type {const} */ (["game", "ranges", "formula"]))
    input(id).value = state[id] ?? "";
  for (const id of /** @type {const} */ (["misere", "values"]))
    input(id).checked = Boolean(state[id]);
  for (const id of ["law", "rules-problem", "map-problem"]) part(id).replaceChildren();
  playedFrom = state.position ?? "";
  refresh();
  if (state.position && !isHeldBack) play(state.position);
}

picker.append(Object.assign(new Option("Your own rules", ""), { hidden: true }));
for (const [label, list] of /** @type {const} */ ([
  ["Rules to edit", files],
  ["Built-in games", games],
])) {
  const group = element("optgroup", "", ...list.map(({ name }) => new Option(name, name)));
  picker.append(Object.assign(group, { label }));
}
picker.addEventListener("change", () => {
  const picked = [...files, ...games].find(({ name }) => name === picker.value);
  // What the user had stays one step back in the browser's history.
  history.pushState(null, "", location.href);
  load(picked?.game ? { game: picked.game } : { rules: picked?.rules }, true);
});
part("fork").addEventListener("click", () => {
  history.pushState(null, "", location.href);
  const { misere, values } = address.read();
  load({ rules: example()?.rules, misere, values }, true);
});
part("run").addEventListener("click", () => load(address.read(), true));
input("game").addEventListener("input", () => soon(refresh));
input("ranges").addEventListener("input", () => soon(redraw));
input("formula").addEventListener("input", () => {
  tasks.check.stop();
  part("check").replaceChildren();
});
for (const id of ["misere", "values"]) input(id).addEventListener("change", refresh);
onSubmit("guess", checkFormula);
onSubmit("start", () => play(input("position").value || input("position").placeholder));
addEventListener("hashchange", () => load(address.read(), false));
load(address.read(), false);
