"""The longest period of wins and losses among subtraction games whose largest move is n."""

import argparse
import contextlib
import itertools
import time
from collections import Counter
from collections.abc import Iterator
from typing import Any

import grundy

# The first terms of OEIS A389689, by Rui Yao (oeis.org, CC BY-SA 4.0), from n = 1.
PUBLISHED = [2, 4, 6, 8, 10, 12, 22, 25, 28, 45, 54, 61, 76, 94, 168, 168, 204, 314, 309, 266]
PUBLISHED += [444, 516, 446]


def games(largest: int | None, deadline: float) -> Iterator[str]:
    """The 2 ** (n - 1) games for each n in turn, until the time is up."""
    for n in itertools.islice(itertools.count(1), largest):
        smaller = [f"{move}," for move in range(1, n)]
        for size in range(n):
            for moves in itertools.combinations(smaller, size):
                if time.monotonic() > deadline:
                    return
                yield f"subtraction:{''.join(moves)}{n}"


def survey(largest: int | None, minutes: float, executor: Any, journal: str | None) -> None:
    started = time.monotonic()
    done = Counter[int]()
    best: dict[int, tuple[int, str]] = {}
    every = games(largest, started + 60 * minutes)
    for game, law in grundy.sweep(grundy.law, every, executor, journal=journal, quiet=True):
        if isinstance(law, Exception) or law.status != "proved" or law.period is None:
            raise SystemExit(f"{game} has no proved period: {law}")
        n = int(game.replace(":", ",").rpartition(",")[2])
        done[n] += 1
        best[n] = max(best.get(n, (0, "")), (law.period, game))
        if done[n] == 2 ** (n - 1):
            period, holder = best[n]
            verdict = "not compared"
            if n <= len(PUBLISHED):
                theirs = PUBLISHED[n - 1]
                verdict = "as published" if period == theirs else f"published: {theirs}"
            seconds = time.monotonic() - started
            print(f"n = {n}: {period} ({verdict}), by {holder}, after {seconds:.0f} s", flush=True)
    print(f"{done.total():,} games in {time.monotonic() - started:.0f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=10, help="stop after so long")
    parser.add_argument("--largest", type=int, help="stop after this n")
    parser.add_argument("--journal", help="keep the results in this file, and go on from it")
    parser.add_argument("--dask", metavar="ADDRESS", help="a Dask scheduler's, or `local`")
    options = parser.parse_args()
    with contextlib.ExitStack() as stack:
        client = None
        if options.dask:
            from dask.distributed import Client, LocalCluster

            cluster = options.dask
            if cluster == "local":
                cluster = stack.enter_context(
                    LocalCluster(threads_per_worker=1, dashboard_address=None)
                )
            client = stack.enter_context(Client(cluster))
        survey(options.largest, options.minutes, client, options.journal)


if __name__ == "__main__":
    main()
