import json
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(autouse=True)
def in_the_root(monkeypatch):
    monkeypatch.chdir(ROOT)


@pytest.fixture
def command():
    """Runs the command with `--json`, and gives each line."""

    def run(*words):
        ran = subprocess.run(
            [sys.executable, "-m", "grundy", *words, "--json"], capture_output=True, timeout=60
        )
        return [json.loads(line) for line in ran.stdout.splitlines()]

    return run


@pytest.fixture
def script(tmp_path):
    """Writes a program to a file, and gives the command that runs it."""

    def write(text):
        (tmp_path / "program.py").write_text(text)
        return [sys.executable, str(tmp_path / "program.py")]

    return write
