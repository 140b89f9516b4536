"""What tells one state of a package from another: its files, and those that it imports."""

import functools
import hashlib
import importlib.machinery
import importlib.metadata
import importlib.util
import itertools
import os
import re
import sys
import time
from collections.abc import Iterator
from typing import NamedTuple

from grundy._functions import is_installed, is_native
from grundy._imports import imported_at

_CODE = tuple(importlib.machinery.all_suffixes())
_IGNORED = {"grundy", "__main__", "__mp_main__", *sys.stdlib_module_names}
# It finds every absolute import, and a few things that only look like one.
_IMPORT = re.compile(
    rb"(?:^|[;:])[ \t]*(?:from[ \t]+(\w+)[\w.]*[ \t]+import|import[ \t]([\w., \t]+))"
    rb"""|(?:import_module|__import__)\(\s*["'](\w+)""",
    re.MULTILINE,
)
# A fingerprint is kept for this many times as long as it took to look at its files.
_KEPT_PER_LOOK = 20
# A second write this soon, in nanoseconds, may leave a file's times as they are.
_CLOCK_TICK = 3 * 10**9


class Fingerprint(NamedTuple):
    contents: dict[str, bytes]
    """A digest of each package's files, which is the same on any machine and at any path."""
    outdated: str
    """Empty, unless this process runs code that is older than the files. Then no other has it."""

    def digest(self) -> bytes:
        return hashlib.sha256(ascii(tuple(self)).encode()).digest()

    def in_use(self) -> "Fingerprint":
        """Without the packages that this process has not imported, which bear on no result."""
        return self._replace(contents={n: d for n, d in self.contents.items() if n in sys.modules})

    def agrees_with(self, whole: "Fingerprint") -> bool:
        """Whether a worker that has these packages in use gives the results that `whole` would."""
        is_current = self.outdated in ("", whole.outdated)
        return is_current and self.contents.items() <= whole.contents.items()


class _File(NamedTuple):
    stamp: tuple[int, ...]
    digest: bytes
    imports: frozenset[str]


_files: dict[str, _File] = {}
_recent: dict[str, tuple[float, Fingerprint]] = {}


def forget() -> None:
    """Has each package looked at again."""
    _recent.clear()


def fingerprint(package: str) -> Fingerprint:
    """Of a top-level module or package, and of all that it imports or requires, at any depth."""
    started = time.monotonic()
    due, found = _recent.get(package, (started, None))
    if found is None or started >= due:
        found = _look_at(package)
        now = time.monotonic()
        _recent[package] = now + _KEPT_PER_LOOK * (now - started), found
    return found


def _look_at(package: str) -> Fingerprint:
    contents: dict[str, bytes] = {}
    changed: dict[str, int] = {}
    distributions, todo = _distributions(tuple(map(_folder_stamp, sys.path))), [package]
    while todo:
        name = todo.pop()
        if name in contents or name in _IGNORED and name != package:
            continue
        digest, changed[name] = hashlib.sha256(), 0
        for label, path in _files_of(name):
            if file := _read(path):
                digest.update(os.fsencode(label) + b"\0" + file.digest)
                changed[name] = max(changed[name], file.stamp[-1])
                # A package's own tests import much that it never does.
                todo += file.imports if "/tests/" not in label else ()
        if changed[name]:
            digest.update(repr(distributions.versions(name)).encode())
            todo += distributions.required_by(name)
        contents[name] = digest.digest()
    present = sorted((name, digest) for name, digest in contents.items() if changed[name])
    return Fingerprint(dict(present), _outdated(changed))


def _outdated(changed: dict[str, int]) -> str:
    """`changed` has the time of the last change to each package's files."""
    times = []
    for name, module in list(sys.modules.items()):
        if last_change := changed.get(name.partition(".")[0]):
            imported = imported_at(name, is_native(getattr(module, "__file__", None)))
            times += [imported] * (imported < last_change)
    return hashlib.sha256(repr(sorted(times)).encode()).hexdigest() if times else ""


def _files_of(name: str) -> Iterator[tuple[str, str]]:
    """Each with its path within the package. Outside `site-packages` only code counts, since
    results and logs may lie beside it."""
    try:
        spec = importlib.util.find_spec(name)
    except (ImportError, ValueError):
        spec = None
    if spec is None:
        if file := getattr(sys.modules.get(name), "__file__", None):
            yield name, file
    elif archive := getattr(spec.loader, "archive", None):
        yield name, archive
    elif spec.submodule_search_locations is None:
        yield from [(name, spec.origin)] if spec.origin else []
    else:
        for root in spec.submodule_search_locations:
            yield from _files_under(root, name, is_installed(root), set())


def _files_under(
    folder: str, label: str, has_data: bool, seen: set[str]
) -> Iterator[tuple[str, str]]:
    if (real := os.path.realpath(folder)) in seen:
        return
    seen.add(real)
    try:
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
    except OSError:
        return
    for entry in entries:
        inner = f"{label}/{entry.name}"
        if entry.is_dir() and entry.name != "__pycache__":
            yield from _files_under(entry.path, inner, has_data, seen)
        elif entry.is_file() and (has_data or entry.name.endswith(_CODE)):
            yield inner, entry.path


def _read(path: str) -> _File | None:
    """`None` if it cannot be read, as an import then cannot either."""
    try:
        now, status = time.time_ns(), os.stat(path)
        changed = status.st_mtime_ns if sys.platform == "win32" else status.st_ctime_ns
        stamp = (status.st_ino, status.st_size, status.st_mtime_ns, changed)
        if (known := _files.get(path)) and known.stamp == stamp:
            return known
        with open(path, "rb") as file:
            digest = hashlib.file_digest(file, "sha256").digest()
            file.seek(0)
            source = file.read() if path.endswith(".py") else b""
    except OSError:
        return None
    found = _File(stamp, digest, frozenset(_imported_by(source)))
    if now - changed > _CLOCK_TICK:
        _files[path] = found
    return found


def _imported_by(source: bytes) -> Iterator[str]:
    """The top-level names. Parsing a large package would take far longer."""
    lines = source.removeprefix(b"\xef\xbb\xbf").replace(b"\\\r\n", b" ").replace(b"\\\n", b" ")
    for found in _IMPORT.finditer(lines):
        for item in (found[1] or found[2] or found[3]).split(b","):
            yield from (name.decode() for name in re.findall(rb"^\s*(\w+)", item))


class _Distributions:
    """What the installer has recorded. It shows what native code and computed names import."""

    def __init__(self) -> None:
        self._of_package = importlib.metadata.packages_distributions()
        self._packages: dict[str, list[str]] = {}
        for package, names in self._of_package.items():
            for name in names:
                self._packages.setdefault(_normal(name), []).append(package)

    def _records(self, package: str) -> Iterator[importlib.metadata.Distribution]:
        for name in filter(None, self._of_package.get(package, ())):
            yield from itertools.islice(importlib.metadata.distributions(name=name), 1)

    def versions(self, package: str) -> list[str]:
        return sorted({each.version for each in self._records(package)})

    def required_by(self, package: str) -> Iterator[str]:
        """The other packages of its distributions, and those of what they require in any case."""
        for record in self._records(package):
            needs = [each for each in record.requires or () if not re.search(r"\bextra\b", each)]
            for need in [record.name, *needs]:
                names = self._packages.get(_normal(re.split(r"[^\w.-]", need)[0]), ())
                yield from filter(str.isidentifier, names)


def _normal(distribution: str | None) -> str:
    return re.sub(r"[-_.]+", "-", distribution or "").lower()


def _folder_stamp(folder: str) -> tuple[str, int]:
    try:
        return folder, os.stat(folder or os.curdir).st_mtime_ns
    except OSError:
        return folder, 0


@functools.lru_cache(maxsize=1)
def _distributions(stamps: tuple[tuple[str, int], ...]) -> _Distributions:
    """They are read again when a folder on the path has changed."""
    return _Distributions()
