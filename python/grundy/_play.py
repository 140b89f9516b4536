"""A game against perfect play."""

import copy
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from grundy import _asking, _native
from grundy._asking import Settings
from grundy._callbacks import Callbacks, HasSums
from grundy._errors import Error, InputError
from grundy._native import Budget
from grundy._results import Move, Outcome, Played, Turn
from grundy._sources import Source

T = TypeVar("T")

_MAX_MOVES_LISTED = 1000
_MAX_MOVES_SHOWN = 10
_VERDICTS = {"win": "wins", "loss": "loses", "draw": "draws"}


@dataclass
class _Engine:
    """The native game, with the moves that have been made in it."""

    play: _native.Play
    made: list[Played]

    def make(self, typed: str, budget: Budget) -> tuple[Played, Turn]:
        self.made.append(self.play.make(typed, budget))
        return self.made[-1], self.play.turn(_MAX_MOVES_LISTED, budget)

    def go_to(self, history: list[Played], budget: Budget) -> None:
        while self.made != history[: len(self.made)]:
            self.play.undo(budget)
            self.made.pop()
        for played in history[len(self.made) :]:
            self.play.make(played.text, budget)
            self.made.append(played)


class Play:
    """A game in progress, which `play` starts.

    `move` and `reply` each move for whoever is to move, so either may go first. Reading an
    attribute does no search. After an error or Ctrl-C, the game is as it was before the call.
    """

    def __init__(self, source: Source, position: tuple[Any, ...], settings: Settings) -> None:
        if source.script:
            raise InputError("a brute force gives answers, and no moves", "yield each move")
        self._source, self._settings = source, settings
        self._overrides = settings.overrides(source)
        # The engine may be opened again later, so the caller's lists must not be shared.
        position = tuple(copy.copy(x) if isinstance(x, list | set) else x for x in position)
        self._start = _asking.position_for(source, position)
        self._has_sums = False
        # The steps are the game. The engine follows them, and is taken out while it works.
        self._steps: list[tuple[Played, Turn]] = []
        self._idle: list[_Engine] = []
        self._first = self._ask(lambda engine, budget: engine.play.turn(_MAX_MOVES_LISTED, budget))

    @property
    def _turn(self) -> Turn:
        return self._steps[-1][1] if self._steps else self._first

    @property
    def position(self) -> str:
        """The position in a line of text."""
        return self._turn.position

    @property
    def picture(self) -> str | None:
        """A small board as lines of text."""
        return self._turn.picture

    @property
    def outcome(self) -> Outcome:
        """The result for the player to move, under best play."""
        return self._turn.outcome

    @property
    def moves(self) -> list[Move]:
        """The legal moves, or the first 1,000. Any other can still be made by its text."""
        return list(self._turn.moves)

    @property
    def moves_complete(self) -> bool:
        """Whether `moves` has them all."""
        return self._turn.moves_complete

    @property
    def is_over(self) -> bool:
        """Whether no move is left, or a drawn position has come for the third time."""
        return not self._turn.moves or (self.outcome == "draw" and self._turn.repeats >= 2)

    @property
    def history(self) -> list[Played]:
        """The moves so far."""
        return [played for played, _ in self._steps]

    def move(self, move: str | Move | Played) -> Played:
        """Makes one of `moves`, or a move given by its text, its first words or what it leaves.

        So "take 2 from heap 1" and "to 1 5" are the same move in Nim with heaps of 3 and 5.
        """
        if not isinstance(move, str | Move | Played):
            raise TypeError('a move is one of `moves`, or text such as "take 3" or "to 2 5"')
        if self.is_over:
            raise InputError("the game is over", "`undo()` takes back the last move")
        typed = move if isinstance(move, str) else move.text
        self._steps.append(self._ask(lambda engine, budget: engine.make(typed, budget)))
        return self._steps[-1][0]

    def reply(self) -> Played | None:
        """Makes the move of a perfect player, unless the game is over."""

        def work(engine: _Engine, budget: Budget) -> tuple[Played, Turn] | None:
            best = engine.play.best(budget)
            return None if best is None else engine.make(best.text, budget)

        if self.is_over or (step := self._ask(work)) is None:
            return None
        self._steps.append(step)
        return step[0]

    def hint(self) -> Played | None:
        """A move that a perfect player would make, unless the game is over. It is not made."""
        return None if self.is_over else self._ask(lambda engine, budget: engine.play.best(budget))

    def undo(self) -> Played | None:
        """Takes back the last move, whoever made it, and gives it. `None` if there is none."""
        return self._steps.pop()[0] if self._steps else None

    def __repr__(self) -> str:
        lines = [(self.picture or f"Position: {self.position}").rstrip("\n")]
        verdict = f"player to move {_VERDICTS[self.outcome]}"
        if self.is_over:
            lines.append(f"The game is over: the {verdict}.")
        else:
            lines.append(f"With best play, the {verdict}. The moves:")
            lines += [f"  {move.text}" for move in self.moves[:_MAX_MOVES_SHOWN]]
            if not self.moves_complete:
                lines.append("  and more")
            elif (rest := len(self.moves) - _MAX_MOVES_SHOWN) > 0:
                lines.append(f"  and {rest} more")
        return _native.printable("\n".join(lines))

    def _open(self, budget: Budget) -> _Engine:
        source, settings, start = self._source, self._settings, self._start
        if source.callbacks:
            rules = Callbacks(source.callbacks, start, True, self._has_sums)
            game = _native.Game.of_callbacks(source.name, rules, settings.is_misere(source), budget)
            start = () if rules.holds_arguments else start
        else:
            game = _asking.open_game(source, settings, self._overrides, budget)
        return _Engine(game.play(start, budget), [])

    def _ask(self, question: Callable[[_Engine, Budget], T]) -> T:
        settings, history = self._settings, self.history

        def work(budget: Budget) -> T:
            engine = self._idle.pop() if self._idle else self._open(budget)
            # Any other exception may stop the engine half way through a step, so it is dropped.
            try:
                engine.go_to(history, budget)
                answer = question(engine, budget)
            except Error:
                self._idle.append(engine)
                raise
            self._idle.append(engine)
            return answer

        def with_or_without_sums(budget: Budget) -> T:
            # A callback without sums has a far cheaper search, which serves until a sum turns up.
            try:
                return work(budget)
            except HasSums:
                self._has_sums = True
            return work(budget)

        budget = Budget(settings.time, settings.memory, settings.threads)
        return _asking.run(self._source, with_or_without_sums, budget, "long", settings.quiet)
