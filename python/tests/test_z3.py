"""Proofs by Z3, which another solver checks too."""

import json
import os
import subprocess
import sys

import cvc5
import pytest

import grundy

UP_TO_K = """
def moves(n, k):
    for take in range(1, min(n, k) + 1):
        yield n - take, k
"""
NIM = """
def moves(heaps: tuple[int, ...]):
    for i, heap in enumerate(heaps):
        for left in range(heap):
            yield heaps[:i] + (left,) + heaps[i + 1 :]
"""


def answer_of_cvc5(path):
    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("bv-solver", "bitblast-internal")
    solver.setOption("tlimit-per", "60000")
    parser = cvc5.InputParser(solver)
    parser.setFileInput(cvc5.InputLanguage.SMT_LIB_2_6, str(path))
    printed = ""
    while not (command := parser.nextCommand()).isNull():
        printed += command.invoke(solver, parser.getSymbolManager())
    return printed.strip()


def proved(folder, rules, formula):
    (folder / "game.py").write_text(rules)
    check = grundy.check(folder / "game.py", formula, certificate=folder / "proof.json", time=60)
    assert check.status == "proved", check.unproved
    return folder / "proof.json"


@pytest.mark.parametrize(
    ("rules", "formula", "twin"),
    [
        (UP_TO_K, "n % (k + 1) == 0", "n % (k + 1) == 0 or n == 10**30"),
        (NIM, "xor(heaps) == 0", "xor(heaps) == 0 and len(heaps) != 1000"),
    ],
)
def test_cvc5_accepts_a_proof_and_rejects_a_tampered_one(tmp_path, rules, formula, twin):
    proof = proved(tmp_path, rules, formula)
    assert grundy.verify(proof, export=tmp_path / "true").holds
    assert {answer_of_cvc5(claim) for claim in (tmp_path / "true").glob("*.smt2")} == {"unsat"}

    proof.write_text(json.dumps(json.loads(proof.read_text()) | {"formula": twin}))
    assert not grundy.verify(proof, export=tmp_path / "false").holds
    assert "sat" in (answer_of_cvc5(claim) for claim in sorted((tmp_path / "false").glob("*.smt2")))


def test_an_export_replaces_nothing(tmp_path):
    proof = proved(tmp_path, UP_TO_K, "n % (k + 1) == 0")
    with pytest.raises(grundy.InputError, match="new or empty"):
        grundy.verify(proof, export=tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["game.py", "proof.json"]


def test_z3_is_found_without_the_path(tmp_path):
    proof = proved(tmp_path, UP_TO_K, "n % (k + 1) == 0")
    command = [sys.executable, "-m", "grundy", "verify", str(proof)]
    ran = subprocess.run(command, env=os.environ | {"PATH": ""}, capture_output=True, text=True)
    assert ran.stdout.startswith("The certificate holds."), ran.stderr
