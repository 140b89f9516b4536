"""Checks the transcripts of `cargo test -p grundy-rules --test readers` against CPython.

usage: replay.py FOLDER
"""

import contextlib
import io
import json
import runpy
import sys
import warnings
from pathlib import Path
from typing import Any

from rule_file import RuleFile, convert_all


def disagreement(rules: RuleFile, case: dict[str, Any]) -> str | None:
    try:
        options = rules.moves(convert_all(case["position"], rules.kinds, []))
        theirs = [(parts, rules.verdict(parts)) for parts in options]
    except Exception as error:
        return None if "error" in case else f"only CPython fails: {error!r}"
    if "error" in case:
        return f"only grundy fails: {case['error']}"
    if len(theirs) != len(case["moves"]):
        return f"CPython has {len(theirs)} moves, and grundy {len(case['moves'])}"
    for (parts, verdict), move in zip(theirs, case["moves"], strict=True):
        ours = [convert_all(part, rules.kinds, []) for part in move["parts"]]
        if (parts, verdict) != (ours, move["verdict"]):
            return f"CPython gives {parts, verdict}, and grundy {ours, move['verdict']}"
    return None


def frozen(value: Any) -> Any:
    return tuple(map(frozen, value)) if isinstance(value, list) else value


def script_disagreement(path: Path, case: dict[str, Any]) -> str | None:
    """A script's function must give the very same value, so `True` is not 1."""
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            theirs = runpy.run_path(str(path))[case["function"]](*frozen(case["arguments"]))
    except Exception as error:
        return f"only CPython fails: {error!r}"
    is_same = repr(theirs) == repr(case["result"])
    return None if is_same else f"CPython gives {theirs!r}, and grundy {case['result']!r}"


def main(folder: Path) -> int:
    warnings.simplefilter("ignore", SyntaxWarning)
    sys.set_int_max_str_digits(0)
    programs = runs = faults = 0
    for path in sorted(folder.glob("*.json")):
        cases = json.loads(path.read_text(encoding="utf-8"))
        source = path.with_suffix(".py")
        rules = None if path.name.startswith("script_") else RuleFile(source)
        programs += bool(cases)
        runs += len(cases)
        for case in cases:
            if fault := disagreement(rules, case) if rules else script_disagreement(source, case):
                print(f"{source} at {case['position' if rules else 'arguments']}: {fault}")
                faults += 1
                break
    print(f"{programs} programs, {runs} runs, {faults} disagreements with CPython")
    return 1 if faults or not runs else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
