"""The verbs that only a problem file has."""

import os
from collections.abc import Sequence
from typing import Any

from grundy._asking import Path, Settings, ask
from grundy._native import Question
from grundy._results import Stress, Tests
from grundy._sources import source_of


def _ask(problem: Path, question: Question, given: tuple[Any, ...], settings: Settings) -> Any:
    return ask(source_of(problem, (None, None, None, None)), question, given, settings)


def judge(
    problem: Path,
    input: str,
    *,
    trust_law: bool = False,
    misere: bool | None = None,
    time: float | str | None = None,
    memory: int | str | None = None,
    threads: int | None = None,
    quiet: bool = False,
) -> str:
    """The output for an input of a problem file. `solve` describes the keywords."""
    settings = Settings(misere, None, None, time, memory, threads, quiet)
    output: str = _ask(problem, Question("judge", trust_law=trust_law), (input,), settings)
    return output


def stress(
    problem: Path,
    command: Sequence[Path] | Path,
    *,
    seed: int = 0,
    limit: float | str | None = None,
    misere: bool | None = None,
    time: float | str | None = None,
    memory: int | str | None = None,
    threads: int | None = None,
    quiet: bool = False,
) -> Stress:
    """Runs a submission on many inputs of a problem file, and shrinks one on which it fails.

    `command` is a program, or a list of a program and its arguments. `limit` is the time for one
    run, and `time` that for the search, which is 10 seconds unless it is given. A failure is an
    answer, not an exception.
    """
    words = [command] if isinstance(command, str | os.PathLike) else command
    settings = Settings(misere, None, None, time, memory, threads, quiet)
    question = Question("stress", seed=seed, limit=limit)
    report: Stress = _ask(problem, question, tuple(words), settings)
    return report


def tests(
    problem: Path,
    folder: Path,
    *,
    seed: int = 0,
    trust_law: bool = False,
    misere: bool | None = None,
    time: float | str | None = None,
    memory: int | str | None = None,
    threads: int | None = None,
    quiet: bool = False,
) -> Tests:
    """Writes a setter's tests for a problem file: 01.in, 01.ans and so on. It overwrites nothing.

    With `trust_law`, a law that is checked and not proved may answer the largest inputs.
    """
    settings = Settings(misere, None, None, time, memory, threads, quiet)
    question = Question("tests", seed=seed, trust_law=trust_law)
    written: Tests = _ask(problem, question, (folder,), settings)
    return written
