"""A journal serves no result that a package has outdated, and every other."""

import importlib
import importlib.machinery
import json
import multiprocessing
import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor

import pytest

import grundy

pytestmark = pytest.mark.filterwarnings("ignore::grundy.CallbackWarning")

FILES = {
    "takes/__init__.py": "from takes.rules import most\nEXTRA = 0\n",
    "takes/rules.py": """
import importlib, pathlib
import os, eager

def most():
    from lazy import MOST
    data = (pathlib.Path(__file__).parent / "most.txt").read_text()
    required = importlib.import_module("".join(["requ", "ired"]))
    return 1 + eager.MOST + MOST + int(data) + required.MOST
""",
    "takes/most.txt": "0",
    "takes-1.dist-info/METADATA": "Name: takes\nVersion: 1\nRequires-Dist: Re.quired (>=1)\n",
    "takes-1.dist-info/top_level.txt": "takes\n",
    "re_quired-1.dist-info/METADATA": "Name: re-quired\nVersion: 1\n",
    "re_quired-1.dist-info/top_level.txt": "required\n",
    "required.py": "MOST = 0\n",
    "eager.py": "from editable import MOST\n",
    "lazy/__init__.py": "MOST = 0\n",
    "unrelated.py": "MOST = 0\n",
    "../source/editable.py": "MOST = 0\n",
}
PROGRAM = """
import importlib, sys, warnings
import grundy, takes
from takes import most

def by_import(n):
    import takes
    return range(max(n - takes.most(), 0), n)

games = [
    lambda n: range(max(n - takes.most(), 0), n),
    lambda n: range(max(n - most(), 0), n),
    by_import,
    lambda n: range(max(n - importlib.import_module("takes").most(), 0), n),
]
warnings.simplefilter("ignore")
found = grundy.sweep(grundy.solve, games, position=11, value=True, journal=sys.argv[1])
print(*{result.value for _, result in found})
"""


@pytest.fixture
def site(tmp_path, monkeypatch):
    site = tmp_path / "site-packages"
    site.mkdir()
    for name, text in FILES.items():
        (site / name).parent.mkdir(exist_ok=True)
        (site / name).write_text(text)
    folders = [str(site), str(tmp_path / "source")]
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(folders))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(sys, "path", folders + sys.path)
    yield site
    for name in ("takes", "takes.rules", "eager", "lazy", "required", "editable"):
        sys.modules.pop(name, None)


def edit(path, old, new):
    """It leaves the file's size and its time of modification as they were."""
    # A file system's clock is coarser than Python's.
    time.sleep(0.02)
    before = path.stat()
    path.write_text(path.read_text().replace(old, new))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def entries(journal):
    return [json.loads(line) for line in journal.read_text().splitlines()[1:]]


def test_a_change_to_any_file_that_a_callback_depends_on_makes_a_new_job(site, tmp_path, script):
    journal = tmp_path / "journal"

    def value():
        return int(subprocess.check_output([*script(PROGRAM), journal]))

    assert value() == 11 % 2
    changes = [
        ("takes/rules.py", "1 +", "2 +"),
        ("takes/most.txt", "0", "1"),
        ("lazy/__init__.py", "0", "1"),
        ("required.py", "0", "1"),
        ("../source/editable.py", "0", "1"),
    ]
    for most, (name, old, new) in enumerate(changes, 2):
        edit(site / name, old, new)
        assert (value(), len(entries(journal))) == (11 % (most + 1), 4 * most), name
    # Neither another package nor installing the same again is a change.
    edit(site / "unrelated.py", "0", "1")
    shutil.move(shutil.copytree(site, tmp_path / "copy"), tmp_path / "new")
    shutil.rmtree(site)
    shutil.move(tmp_path / "new", site)
    assert (value(), len(entries(journal))) == (11 % 7, 24)


def values(journal, executor=None):
    takes = importlib.import_module("takes")
    games = [lambda n: range(max(n - takes.most() - takes.EXTRA, 0), n)]
    found = grundy.sweep(grundy.solve, games, executor, position=11, value=True, journal=journal)
    return [result.value for _, result in found]


def test_code_that_is_older_than_its_file_is_not_taken_for_the_file(site, tmp_path):
    journal = tmp_path / "journal"
    importlib.import_module("takes")
    edit(site / "takes/rules.py", "1 +", "2 +")
    assert values(journal) == [11 % 2]
    del sys.modules["takes"], sys.modules["takes.rules"]
    assert values(journal) == values(journal) == [11 % 3]
    assert len(entries(journal)) == 2


def test_a_value_that_the_program_sets_in_a_package_counts(site, tmp_path):
    assert values(tmp_path / "journal") == [11 % 2]
    sys.modules["takes"].EXTRA = 1
    assert values(tmp_path / "journal") == [11 % 3]


def test_the_result_of_a_worker_with_older_code_is_not_kept(site, tmp_path):
    journal = tmp_path / "journal"
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert (values(journal, pool), len(entries(journal))) == ([11 % 2], 1)
        edit(site / "takes/rules.py", "1 +", "2 +")
        del sys.modules["takes"], sys.modules["takes.rules"]
        with pytest.warns(RuntimeWarning, match="another version of `takes`"):
            assert (values(journal, pool), len(entries(journal))) == ([11 % 2], 1)
    assert values(journal) == [11 % 3]


@pytest.mark.skipif(sys.platform != "linux", reason="it builds a shared library")
def test_a_native_module_counts_wherever_it_is(site, tmp_path, script):
    # Python's headers may be missing, so this spells out the little that it needs of them.
    source = """
extern "C" {
struct Method { const char* name; void* (*call)(void*, void*); int flags; const char* doc; };
struct Module { long head[5]; const char* name; const char* doc; long size; Method* methods;
                void* rest[4]; };
void* PyLong_FromLong(long);
void* PyModule_Create2(Module*, int);
static Method methods[] = {{"most", [](void*, void*) { return PyLong_FromLong(MOST); }, 4}, {}};
static Module module = {{1}, "native", nullptr, -1, methods};
void* PyInit_native() { return PyModule_Create2(&module, 3); }
}
"""
    program = """
import sys, grundy
from native import most
games = [lambda n: range(max(n - most(), 0), n)]
found = grundy.sweep(grundy.solve, games, position=11, value=True, journal=sys.argv[1])
print(next(found)[1].value)
"""
    library = tmp_path / "source" / f"native{importlib.machinery.EXTENSION_SUFFIXES[-1]}"
    for most in (1, 2):
        build = ["g++", "-shared", "-fPIC", f"-DMOST={most}", "-xc++", "-", "-o", library]
        subprocess.run(build, input=source, text=True, check=True)
        assert int(subprocess.check_output([*script(program), tmp_path / "j"])) == 11 % (most + 1)
