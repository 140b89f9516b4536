"""Long calls share the GIL, show their progress, and stop for Ctrl-C."""

import io
import os
import shutil
import signal
import subprocess
import sys
import threading
import time

import pytest

import grundy

on_unix = pytest.mark.skipif(os.name != "posix", reason="it sends signals")


def test_python_runs_during_a_long_call():
    seen = []

    def work():
        with pytest.raises(grundy.TimeLimitError):
            grundy.solve("cram", "7x9", time=0.5, threads=1)

    thread = threading.Thread(target=work)
    thread.start()
    while thread.is_alive():
        seen.append(time.sleep(0.001))
    assert len(seen) > 20


@on_unix
@pytest.mark.parametrize(
    "call",
    [
        "grundy.solve('cram', '7x9')",
        "grundy.law('officers', values=True, time=600)",
        "grundy.solve(lambda n: [n + 0.5], 1)",
        "grundy.play('cram', '7x9')",
        "grundy.solve(stuck, 1)",
        "grundy.solve(spin, 1)",
        "list(grundy.sweep(grundy.solve, ['cram'] * 9, position='7x9'))",
        "list(grundy.sweep(grundy.solve, [stuck] * 9, position=1))",
    ],
)
def test_ctrl_c_stops_a_call_and_leaves_the_package_working(script, call):
    program = f"""
import os, signal, threading, time, grundy
def stuck(n):
    while 0.5: pass
def spin(n):
    while n: pass
    yield 0
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    {call}
except KeyboardInterrupt:
    while threading.active_count() > 1:
        time.sleep(0.01)
    print(grundy.solve("cram", "2x3").outcome)
"""
    ran = subprocess.run(script(program), capture_output=True, text=True, timeout=30)
    assert (ran.stdout, ran.returncode) == ("win\n", 0), ran.stderr


@pytest.mark.parametrize(("is_terminal", "quiet"), [(True, False), (True, True), (False, False)])
def test_progress_shows_only_where_someone_is_watching(monkeypatch, is_terminal, quiet):
    screen = type("Screen", (io.StringIO,), {"isatty": lambda self: is_terminal})()
    monkeypatch.setattr(sys, "stderr", screen)
    with pytest.raises(grundy.TimeLimitError):
        grundy.count("subtraction:squares", range(2**31), time=1, quiet=quiet)
    shown = screen.getvalue()
    assert "heaps" in shown and shown.endswith(" \r") if is_terminal and not quiet else not shown


def test_the_command_comes_with_the_package():
    command = shutil.which("grundy", path=os.path.dirname(sys.executable))
    ran = subprocess.run([command, "--version"], capture_output=True, text=True)
    assert ran.stdout == f"grundy {grundy.__version__}\n"
    assert subprocess.run([command, "check", "nim", "n == 1"], capture_output=True).returncode == 1


@on_unix
def test_ctrl_c_stops_the_command():
    words = [sys.executable, "-m", "grundy", "solve", "cram", "--batch", "-"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(words, text=True, **pipes) as running:
        print("2x2\n7x9", file=running.stdin, flush=True)
        assert running.stdout.readline().startswith("2x2")
        running.send_signal(signal.SIGINT)
        assert running.wait(30) == 130
        assert "Traceback" not in running.stderr.read()
