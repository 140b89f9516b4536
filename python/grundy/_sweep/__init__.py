"""One verb over many games.

`jobs` turns each game into a job that any machine can run, and `pickling` into bytes. `batches`
runs some of those, `pools` are where they run, and `driver` keeps a pool busy. Results come back
from other processes as `columns`. `journal` keeps them in a file, in the JSON of `encoding`, each
under its job's `identity`, which takes in the `packages` that a callback reads.
"""

import inspect
import os
from collections.abc import Callable, Generator, Iterable
from typing import TYPE_CHECKING, Any, TypeVar

from grundy._asking import Path

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from distributed import Client

G = TypeVar("G")
R = TypeVar("R")


def sweep(
    function: Callable[..., R],
    games: Iterable[G],
    executor: "Client | Executor | None" = None,
    *,
    journal: Path | None = None,
    **options: Any,
) -> Generator[tuple[G, R | Exception], None, None]:
    """Runs `solve`, `table`, `count`, `law`, `check` or `verify` on each of `games`.

    It yields `(game, result)` as each ends, in no fixed order, and a job that fails has its
    exception as its result. `games` is read as it is needed, and may be endless. An item is a
    game, or a tuple of a game and its position, ranges or formula.

    `options` are the function's keywords, and also `position`, `ranges` or `formula` where all
    games share that. Each job has one thread, an equal share of the memory, and 60 seconds (10 for
    `law` and `check`), unless they say otherwise.

    The jobs run on a thread for each core, or on `executor`: a Dask `Client`, or an executor from
    `concurrent.futures`. With `journal`, each result goes to that file before it is yielded, and a
    later sweep yields it from there and does not work it out again.

    >>> import grundy
    >>> games = [f"subtraction:1,{k}" for k in (2, 4, 6)]
    >>> sorted((game, law.period) for game, law in sweep(grundy.law, games))
    [('subtraction:1,2', 3), ('subtraction:1,4', 5), ('subtraction:1,6', 7)]
    """
    # These take longer to import than all the rest, and most programs never sweep.
    from grundy._sweep import driver, jobs, pools

    if isinstance(games, str | bytes | os.PathLike) or inspect.isfunction(games):
        raise TypeError("`games` must be a collection of games, not one game")
    plan = jobs.Plan(function, options)
    return driver.run(plan, iter(games), pools.choose(executor), journal)
