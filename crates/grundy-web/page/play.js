// A game against perfect play. The server keeps nothing, so each question lists the moves so far.

import { Board } from "./board.js";
import { button, byId, element, onSubmit, problemBox } from "./dom.js";
import { Task } from "./task.js";

/**
 * @typedef {import("./api.js").Outcome} Outcome
 * @typedef {{text: string, outcome: Outcome}} Played
 * @typedef {object} Turn
 * @property {string} position
 * @property {string | null} picture
 * @property {(number | string)[] | null} heaps
 * @property {(number | string)[] | null} pool
 * @property {Outcome} outcome
 * @property {{text: string, to: unknown}[]} moves
 * @property {string[]} move_pictures
 * @property {boolean} moves_complete
 * @property {number} repeats
 * @property {Outcome} start
 * @property {Played[]} played
 * @property {Played[]} [assessed]
 * @property {Played | null} [best]
 */

/** @type {Record<Outcome, Outcome>} */
const OPPOSITE = { win: "loss", loss: "win", draw: "draw" };
const ENDINGS = { win: "You win.", loss: "You lose.", draw: "It is a draw." };
const PROSPECTS = {
  win: "You can win.",
  loss: "Every move loses against best play.",
  draw: "Best play draws.",
};

export class Match {
  #card = byId("play-card", HTMLElement);
  #moves = byId("moves", HTMLElement);
  #reveal = byId("reveal", HTMLInputElement);
  #typed = byId("typed-move", HTMLInputElement);
  #task = new Task("play-task");
  /** @type {object} The game and the start. */
  #question = {};
  /** @type {string[]} */
  #history = [];
  /** 1 if grundy made the first move. */
  #offset = 0;

  /** @param {() => void} onClose */
  constructor(onClose) {
    /** @type {(id: string, action: () => void) => void} */
    const onClick = (id, action) => byId(id, HTMLElement).addEventListener("click", action);
    onClick("close", onClose);
    onClick("restart", () => this.#restart(0));
    onClick("pass", () => this.#restart(1));
    onClick("undo", () =>
      this.#ask(this.#history.slice(0, (this.#history.length - this.#offset) % 2 ? -1 : -2)),
    );
    this.#reveal.addEventListener("change", () => this.#ask(this.#history));
    onSubmit("typed", () => this.#ask([...this.#history, this.#typed.value]));
  }

  /**
   * @param {import("./api.js").Game} game
   * @param {string} position
   */
  open(game, position) {
    [this.#question, this.#history, this.#card.hidden] = [{ ...game, position }, [], false];
    for (const id of ["status", "board", "moves", "history"])
      byId(id, HTMLElement).replaceChildren();
    byId("play-title", HTMLElement).focus();
    this.#card.scrollIntoView({ block: "nearest" });
    this.#restart(0);
  }

  close() {
    this.#task.stop();
    this.#card.hidden = true;
  }

  /** @param {number} offset */
  #restart(offset) {
    this.#offset = offset;
    this.#ask([]);
  }

  /** @param {string[]} moves */
  async #ask(moves) {
    const question = {
      ...this.#question,
      moves,
      reply: moves.length % 2 !== this.#offset,
      assess: this.#reveal.checked,
    };
    /** @type {import("./api.js").Answer<Turn> | undefined} */
    const answer = await this.#task.run("play", question, () => this.#ask(moves));
    byId("play-problem", HTMLElement).replaceChildren(
      ...(answer?.error ? [problemBox(answer.error)] : []),
    );
    if (answer?.result) this.#show(answer.result);
  }

  /** @param {Turn} turn */
  #show(turn) {
    this.#history = turn.played.map((played) => played.text);
    const hadFocus =
      this.#card.contains(document.activeElement) && document.activeElement?.tagName === "BUTTON";
    const isOver = turn.moves.length === 0 || (turn.outcome === "draw" && turn.repeats >= 2);
    const blunder = this.#showHistory(turn);
    const [last, isPlayers] = [turn.played.at(-1), turn.played.length % 2 === this.#offset];
    const outcome = isPlayers ? turn.outcome : OPPOSITE[turn.outcome];
    const notes = [last && isPlayers ? `grundy: ${last.text}.` : ""];
    if (isOver)
      notes.push(blunder ?? (outcome === "loss" ? "The game was lost from the start." : ""));
    else if (turn.assessed) notes.push(PROSPECTS[outcome]);
    byId("status", HTMLElement).replaceChildren(
      element("strong", "", isOver ? ENDINGS[outcome] : "Your move."),
      " ",
      notes.join(" "),
    );
    const board = new Board(isOver ? { ...turn, moves: [] } : turn, (move) =>
      this.#ask([...this.#history, turn.moves[move]?.text ?? ""]),
    );
    byId("board", HTMLElement).replaceChildren(...board.view);
    this.#moves.replaceChildren(...(isOver ? [] : this.#buttons(turn, board)));
    this.#moves.scrollTop = 0;
    byId("typed", HTMLElement).hidden = isOver || turn.moves_complete;
    [this.#typed.value, this.#typed.placeholder] = [
      "",
      `Not all moves are listed. Type one, like: ${turn.moves[0]?.text ?? ""}`,
    ];
    byId("undo", HTMLButtonElement).disabled = turn.played.length <= this.#offset;
    byId("pass", HTMLButtonElement).disabled = turn.played.length > 0 || isOver;
    const focused = document.activeElement;
    if (hadFocus && (!this.#card.contains(focused) || focused?.matches(":disabled"))) {
      (this.#moves.querySelector("button") ?? byId("restart", HTMLElement)).focus({
        preventScroll: true,
      });
    }
  }

  /**
   * @param {Turn} turn
   * @param {Board} board
   * @returns {HTMLElement[]} One for each move; when they are assessed, the best come first.
   */
  #buttons(turn, board) {
    /** @type {(text: string, outcome: Outcome | undefined) => HTMLElement} */
    const make = (text, outcome) => {
      const note = outcome === "win" ? " · wins" : outcome === "draw" ? " · draws" : "";
      return button(text + note, outcome ?? "", () => this.#ask([...this.#history, text]));
    };
    const buttons = turn.moves.map(({ text }, place) => {
      const made = make(text, turn.assessed?.[place]?.outcome);
      for (const event of ["pointerenter", "focus", "pointerleave", "blur"]) {
        const shown = ["pointerenter", "focus"].includes(event) ? place : -1;
        made.addEventListener(event, () => board.show(shown));
      }
      return made;
    });
    const { best } = turn;
    if (best && !turn.moves.some(({ text }) => text === best.text))
      buttons.push(make(best.text, best.outcome));
    /** @type {(made: HTMLElement) => number} */
    const rank = (made) => ["draw", "win"].indexOf(made.className);
    return buttons.sort((one, other) => rank(other) - rank(one));
  }

  /**
   * @param {Turn} turn
   * @returns {string | undefined} Which move first spoilt the player's game, if one did.
   */
  #showHistory({ played, start, moves, assessed }) {
    /** @type {string | undefined} */
    let blunder;
    const items = played.map(({ text, outcome }, place) => {
      const [before, isPlayers] = [played[place - 1], place % 2 === this.#offset];
      const best = before ? OPPOSITE[before.outcome] : start;
      const loss = isPlayers && outcome !== best ? `threw the ${best} away` : "";
      if (loss) blunder ??= `Move ${place + 1}, “${text}”, ${loss}.`;
      const isTold = loss && (assessed || moves.length === 0);
      return element(
        "li",
        isTold ? "blunder" : "",
        `${isPlayers ? "you" : "grundy"}: ${text}${isTold ? ` (${loss})` : ""}`,
      );
    });
    const list = byId("history", HTMLElement);
    list.replaceChildren(...items);
    list.scrollTop = list.scrollHeight;
    return blunder;
  }
}
