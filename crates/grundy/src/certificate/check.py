"""Checks a proof by automata without grundy: python3 check.py [proof.json]

The proof has two automata, r0 and r1, some definitions r2, r3, ... in terms of those, and some
statements that must never hold. All variables are naturals. Each statement is turned into an
automaton that reads the digits of its variables side by side, the most significant first (Büchi
1960; Bruyère and Hansel 1997). It never holds if that automaton accepts nothing.

The exit status is 0 if the proof holds, and 1 if it does not.
"""

from __future__ import annotations

import itertools
import json
import sys
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

Letter = tuple[int, ...]
Sum = dict[str, int]  # The factor of each variable, and under "" the constant.
State = TypeVar("State", bound=Hashable)
Expression = Any  # An int, a name, or a list of an operation and its operands.

# floor(alpha x), where alpha is the growth rate of U(n) = a U(n-1) + U(n-2).
BEATTY = """(or (and (== x 0) (== y 0)) (exists u w
    (and (== (+ u 1) (* {a} x)) (is_shift u w) (== (+ w 1) (* {a} y)))))"""
BIT_OPERATIONS = {"is_and": int.__and__, "is_or": int.__or__, "is_xor": int.__xor__}


class Automaton(NamedTuple):
    """It starts in state 0, and rejects at a letter that a state has no entry for."""

    tracks: tuple[str, ...]
    rows: list[dict[Letter, int]]
    accepting: list[bool]


class InvalidProofError(Exception):
    """The proof does not hold."""


def parse(text: str) -> Expression:
    stack: list[list[Expression]] = [[]]
    for word in text.replace("(", " ( ").replace(")", " ) ").split():
        if word == "(":
            stack.append([])
        else:
            whole = (
                stack.pop()
                if word == ")"
                else int(word)
                if word[-1].isdigit() and not word[0].isalpha()
                else word
            )
            stack[-1].append(whole)
    return stack[0][0]


def as_sum(expression: Expression, names: dict[str, str]) -> Sum:
    if isinstance(expression, int):
        return {"": expression}
    if isinstance(expression, str):
        return {names.get(expression, expression): 1}
    operation, *operands = expression
    if operation == "*":
        return {name: operands[0] * own for name, own in as_sum(operands[1], names).items()}
    if operation != "+":
        raise InvalidProofError(f"`{operation}` is no part of a sum")
    total: Sum = defaultdict(int)
    for operand in operands:
        for name, factor in as_sum(operand, names).items():
            total[name] += factor
    return total


def minimal(automaton: Automaton) -> Automaton:
    """Leaves out the states that cannot accept, and merges those that do the same (Moore 1956)."""
    tracks, rows, accepting = automaton
    sources = defaultdict(set)
    for state, row in enumerate(rows):
        for target in row.values():
            sources[target].add(state)
    found = [state for state, accepts in enumerate(accepting) if accepts]
    live = set(found)
    for state in found:
        found.extend(sources[state] - live)
        live |= sources[state]
    if 0 not in live:
        return Automaton(tracks, [{}], [False])
    edges = {
        state: sorted(each for each in rows[state].items() if each[1] in live)
        for state in sorted(live)
    }
    keys: dict[int, Hashable] = {
        state: (accepting[state], *(letter for letter, _ in own)) for state, own in edges.items()
    }
    count = 0
    while True:
        numbers: dict[Hashable, int] = {}
        block = {state: numbers.setdefault(key, len(numbers)) for state, key in keys.items()}
        if len(numbers) == count:
            break
        count = len(numbers)
        keys = {
            state: (block[state], *(block[to] for _, to in own)) for state, own in edges.items()
        }
    members = {number: state for state, number in block.items()}
    chosen = [members[number] for number in range(count)]
    merged = [{letter: block[to] for letter, to in edges[state]} for state in chosen]
    return Automaton(tracks, merged, [accepting[state] for state in chosen])


def explore(
    tracks: Iterable[str],
    start: State,
    edges: Callable[[State], Iterable[tuple[Letter, State]]],
    accepts: Callable[[State], bool],
) -> Automaton:
    """The automaton of all the states that can be reached."""
    states, numbers, rows = [start], {start: 0}, []
    for state in states:
        row = {}
        for letter, target in edges(state):
            if target not in numbers:
                numbers[target] = len(states)
                states.append(target)
            row[letter] = numbers[target]
        rows.append(row)
    return minimal(Automaton(tuple(tracks), rows, [accepts(state) for state in states]))


def both(one: Automaton, other: Automaton) -> Automaton:
    shared = [place for place, track in enumerate(other.tracks) if track in one.tracks]
    added = [place for place, track in enumerate(other.tracks) if track not in one.tracks]
    places = [one.tracks.index(other.tracks[place]) for place in shared]
    matching: list[dict[Letter, list[tuple[Letter, int]]]] = [{} for _ in other.rows]
    for index, row in zip(matching, other.rows):
        for letter, target in row.items():
            rest = tuple(letter[place] for place in added)
            index.setdefault(tuple(letter[place] for place in shared), []).append((rest, target))
    keyed = [
        [(letter, tuple(letter[place] for place in places), to) for letter, to in row.items()]
        for row in one.rows
    ]

    def edges(pair: tuple[int, int]) -> Iterable[tuple[Letter, tuple[int, int]]]:
        for letter, key, target in keyed[pair[0]]:
            for rest, other_target in matching[pair[1]].get(key, ()):
                yield letter + rest, (target, other_target)

    tracks = one.tracks + tuple(other.tracks[place] for place in added)
    return explore(
        tracks, (0, 0), edges, lambda pair: one.accepting[pair[0]] and other.accepting[pair[1]]
    )


def for_some(track: str, automaton: Automaton) -> Automaton:
    """Drops a track, whose number may have more digits than all the others."""
    tracks, rows, accepting = automaton
    place = tracks.index(track)
    choices: list[dict[Letter, set[int]]] = [defaultdict(set) for _ in rows]
    for own, row in zip(choices, rows):
        for letter, target in row.items():
            own[letter[:place] + letter[place + 1 :]].add(target)
    first = [0]
    for state in first:
        first.extend(choices[state].get((0,) * (len(tracks) - 1), set()) - set(first))

    def edges(states: frozenset[int]) -> Iterable[tuple[Letter, frozenset[int]]]:
        targets: dict[Letter, set[int]] = defaultdict(set)
        for state in states:
            for letter, own in choices[state].items():
                targets[letter] |= own
        return ((letter, frozenset(own)) for letter, own in targets.items())

    rest = tracks[:place] + tracks[place + 1 :]
    return explore(
        rest, frozenset(first), edges, lambda states: any(accepting[state] for state in states)
    )


class Decider:
    """Makes automata for the place values U(n) = a U(n-1) + b U(n-2) + c U(n-3), with U(0) = 1."""

    def __init__(self, recurrence: Sequence[int]) -> None:
        self.factors = [factor for factor in recurrence if factor > 0]
        self.places = [1]
        for count in range(1, 2 * len(self.factors)):
            total = sum(map(int.__mul__, self.factors, reversed(self.places)))
            self.places.append(total + (count < len(self.factors)))
        self.radix = self.places[1]
        self.relations: list[Automaton] = []
        self.names = itertools.count()

    def reading(
        self,
        tracks: Sequence[str],
        start: Any,
        step: Callable[..., Any],
        accepts: Callable[[Any], bool],
    ) -> Automaton:
        """`step` takes a state and one digit of each track, and gives `None` to reject."""
        letters = list(itertools.product(range(self.radix), repeat=len(tracks)))

        def edges(state: Any) -> Iterable[tuple[Letter, Any]]:
            return ((own, to) for own in letters if (to := step(state, *own)) is not None)

        return explore(tracks, start, edges, accepts)

    def proper(self, automaton: Automaton, tracks: Iterable[str]) -> Automaton:
        """Keeps the greedy spellings: those in which no run of digits reaches the factors."""

        def step(matched: int, digit: int) -> int | None:
            if digit < self.factors[matched]:
                return 0
            goes_on = digit == self.factors[matched] and matched + 1 < len(self.factors)
            return matched + 1 if goes_on else None

        for track in tracks:
            automaton = both(automaton, self.reading([track], 0, step, lambda _: True))
        return automaton

    def opposite(self, automaton: Automaton) -> Automaton:
        tracks, rows, accepting = automaton

        def step(state: int, *letter: int) -> int:
            return rows[state].get(letter, -1) if state >= 0 else -1

        return self.proper(
            self.reading(tracks, 0, step, lambda state: state < 0 or not accepting[state]), tracks
        )

    def comparison(self, operation: str, number: Sum, modulus: int = 0) -> Automaton:
        """That a sum is 0, is at most 0, or is a multiple of a modulus.

        With n digits to come, a state has the factors of U(n), U(n + 1), ... in the sum so far.
        """
        tracks = [name for name, factor in number.items() if name and factor]
        factors, bound = [number[name] for name in tracks], -number.get("", 0)
        least, most = sum(own for own in factors if own < 0), sum(own for own in factors if own > 0)
        order = range(len(self.factors))

        def total(state: Letter, left: int) -> int:
            return sum(map(int.__mul__, state, self.places[left:]))

        def step(state: Letter | str, *digits: int) -> Letter | str | None:
            if isinstance(state, str):
                return state
            lower = (sum(map(int.__mul__, factors, digits)), *state[:-1])
            after = tuple(
                own + state[-1] * factor for own, factor in zip(lower, reversed(self.factors))
            )
            if modulus:
                return tuple(own % modulus for own in after)
            # These sequences obey the recurrence, so one that starts past a bound and 0 stays past.
            if all(total(after, n) + least * self.places[n] > max(bound, 0) for n in order):
                return None
            if all(total(after, n) + most * self.places[n] < min(bound, 0) for n in order):
                return "below" if operation == "<=" else None
            return after

        def accepts(state: Letter | str) -> bool:
            gap = -1 if isinstance(state, str) else total(state, 0) - bound
            return gap % modulus == 0 if modulus else gap <= 0 if operation == "<=" else gap == 0

        return self.proper(self.reading(tracks, (0,) * len(order), step, accepts), tracks)

    def counting(self, name: str, track: str, constants: Sequence[int]) -> Automaton:
        """That a count of digits reaches a bound, or leaves a remainder. -1 is before any digit."""
        counted, demand = name.rsplit("_", 1)

        def step(state: int, digit: int) -> int:
            if state < 0 and digit == 0:
                return state
            before = max(state, 0)
            count = {
                "bit_length": before + 1,
                "bit_count": before + digit,
                "valuation": 0 if digit else before + 1,
            }[counted]
            return min(count, constants[0]) if demand == "reaches" else count % constants[1]

        return self.reading([track], -1, step, lambda state: max(state, 0) == constants[0])

    def on_digits(self, name: str, tracks: Sequence[str], constants: Sequence[int]) -> Automaton:
        if name in BIT_OPERATIONS:
            return self.reading(
                tracks,
                0,
                lambda _, x, y, z: 0 if BIT_OPERATIONS[name](x, y) == z else None,
                lambda _: True,
            )
        if name == "is_shift":
            return self.reading(
                tracks, 0, lambda due, x, y: y if x == due else None, lambda due: due == 0
            )
        if name == "is_power_above":
            above = {
                ("before", 0, 0): "before",
                ("before", 0, 1): "at",
                ("at", 1, 0): "after",
                ("after", 0, 0): "after",
                ("after", 1, 0): "after",
            }
            return self.reading(
                tracks, "before", lambda *key: above.get(key), lambda state: state != "before"
            )
        if name == "is_lowest_power":

            def step(state: str, x: int, power: int) -> str | None:
                if state in ("zeros", "before") and power == 0:
                    return "before" if x else state
                if state in ("zeros", "before") and power == 1:
                    return "after" if x else "of 0" if state == "zeros" else None
                return state if (state, x, power) == ("after", 0, 0) else None

            return self.reading(tracks, "zeros", step, lambda state: state in ("after", "of 0"))
        if name == "is_fibonacci":
            # 0 is F(0), 1 is F(1) and F(2), and a 1 with k zeros after it is F(k + 2).
            index = {
                ("zero", 0): "zero",
                ("zero", 1): "one",
                ("one", 0): "odd",
                ("odd", 0): "even",
                ("even", 0): "odd",
            }
            ends = ("one", "odd") if constants[0] else ("zero", "one", "even")
            return self.reading(
                tracks, "zero", lambda *key: index.get(key), lambda state: state in ends
            )
        return self.counting(name, tracks[0], constants)

    def relation(
        self, name: str, operands: Sequence[Expression], names: dict[str, str]
    ) -> Automaton:
        tracks = tuple(names.get(own, own) for own in operands if isinstance(own, str))
        if len(set(tracks)) < len(tracks):
            raise InvalidProofError(f"`{name}` has one variable twice")
        if name == "is_beatty":
            return self.automaton(parse(BEATTY.format(a=self.factors[0])), dict(zip("xy", tracks)))
        if name[1:].isdigit():
            known = self.relations[int(name[1:])]
            if len(tracks) != len(known.tracks):
                raise InvalidProofError(f"`{name}` has {len(known.tracks)} numbers")
            return known._replace(tracks=tuple(tracks[int(track[1:])] for track in known.tracks))
        constants = [own for own in operands if isinstance(own, int)]
        return self.proper(self.on_digits(name, tracks, constants), tracks)

    def conjuncts(
        self, statement: Expression, names: dict[str, str], bound: list[str]
    ) -> list[Automaton]:
        """Automata that must all accept, for some values of the variables it adds to `bound`."""
        operation, *operands = statement if isinstance(statement, list) else [statement]
        if operation == "exists":
            fresh = {name: f"#{next(self.names)}" for name in operands[:-1]}
            bound.extend(fresh.values())
            return self.conjuncts(operands[-1], names | fresh, bound)
        if operation in ("and", "true"):
            return [own for operand in operands for own in self.conjuncts(operand, names, bound)]
        if operation in ("or", "false"):
            return [
                self.opposite(self.automaton(["and", *(["not", own] for own in operands)], names))
            ]
        if operation == "not":
            return [self.opposite(self.automaton(operands[0], names))]
        if operation not in ("==", "<="):
            return [self.relation(operation, operands, names)]
        left, right = operands
        if operation == "==" and right == 0 and isinstance(left, list) and left[0] == "%":
            return [self.comparison(operation, as_sum(left[1], names), left[2])]
        return [self.comparison(operation, as_sum(["+", left, ["*", -1, right]], names))]

    def automaton(self, statement: Expression, names: dict[str, str]) -> Automaton:
        bound: list[str] = []
        parts = self.conjuncts(statement, names, bound)

        def joined(some: list[Automaton]) -> Automaton:
            result = Automaton((), [{(): 0}], [True])
            while some:
                some.sort(key=lambda own: (len({*own.tracks, *result.tracks}), len(own.rows)))
                result = both(result, some.pop(0))
            return result

        def width(track: str) -> int:
            return len({other for own in parts if track in own.tracks for other in own.tracks})

        # Each variable is dropped as early as it can be, so that the alphabets stay small.
        while bound := sorted(filter(width, bound), key=width):
            result = for_some(bound[0], joined([own for own in parts if bound[0] in own.tracks]))
            parts = [own for own in parts if bound[0] not in own.tracks] + [result]
        return joined(parts)

    def define(self, automaton: Automaton, numbers: int) -> None:
        tracks = [f"v{place}" for place in range(numbers)]
        if not set(automaton.tracks) <= set(tracks):
            raise InvalidProofError("a definition has a variable that is not its own")
        self.relations.append(self.proper(automaton, tracks))

    def load(self, stored: dict[str, Any]) -> None:
        def step(state: int, *digits: int) -> int:
            letter = sum(digit * self.radix**place for place, digit in enumerate(digits))
            return int(stored["transitions"][state][letter])

        tracks = [f"v{place}" for place in range(stored["numbers"])]
        self.define(
            self.reading(tracks, 0, step, lambda state: bool(stored["accepting"][state])),
            len(tracks),
        )
        _, rows, accepting = self.relations[-1]
        if any(accepting) and rows[0].get((0,) * len(tracks)) != 0:
            raise InvalidProofError(
                "an automaton gives one number different answers, by its leading zeros"
            )


def check(proof: dict[str, Any]) -> None:
    decider = Decider(proof["recurrence"])
    for key in ("domain", "law"):
        decider.load(proof[key])
    for own in proof["definitions"]:
        decider.define(decider.automaton(parse(own["statement"]), {}), own["numbers"])
    for own in proof["flaws"]:
        closed = [
            "exists",
            *(f"v{place}" for place in range(own["numbers"])),
            parse(own["statement"]),
        ]
        if any(decider.automaton(closed, {}).accepting):
            raise InvalidProofError(own["text"])
        print(f"ruled out: {own['text']}")


def main() -> int:
    path = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).with_name("proof.json")
    try:
        check(json.loads(path.read_text(encoding="utf-8")))
    except InvalidProofError as flaw:
        print(f"The proof does not hold: {flaw}.")
        return 1
    print("The proof holds.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
