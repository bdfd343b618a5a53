"""Converted models, made once and kept in the platform's cache folder."""

import hashlib
import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple
from uuid import uuid4

import xxhash
from filelock import FileLock
from platformdirs import user_cache_path

from agent.engine.run import token_vectors
from agent.engine.run.decoder import CONTEXT, GROUPS
from agent.models.base import Base
from agent.models.trained import Trained
from agent.protocols import ModelError

Role = Literal["generator", "retriever", "checker", "transcriber"]

FAILURE = "failure.txt"
"""Where the converting process leaves its one line, if it fails."""
_CHECKSUM = "checksum.txt"
_STALE_AFTER = 30 * 24 * 3600
_WEIGHTS = ("*.onnx", "*.bin")
_FITTED = ("threshold", "median")
"""The endings of the settings that `train thresholds` writes."""


class _Converter(NamedTuple):
    module: str
    """The one that the child process runs."""
    recipe: tuple[str, ...]
    """The files that decide what it writes."""


_GRAPHS = _Converter("convert", ("bert.py", "convert.py", "graph.py", "llama.py", "sample.py"))
_CONVERTERS: dict[Role, _Converter] = {
    "generator": _GRAPHS,
    "retriever": _GRAPHS,
    "checker": _GRAPHS,
    "transcriber": _Converter("whisper", ("whisper.py",)),
}


def cache_root() -> Path:
    return user_cache_path("incharacter") / "models"


def is_converted(model: Trained | Base, role: Role) -> bool:
    return _folder(model, role).is_dir()


def converted(model: Trained | Base, role: Role) -> Path | None:
    """Returns the folder of a model's graphs, or None if its shape is one that only torch runs.

    The model is converted first if it is new here, or if its graphs have been damaged.
    """
    folder = _folder(model, role)
    if not _is_intact(folder):
        folder.parent.mkdir(parents=True, exist_ok=True)
        # One lock for all: two conversions at once could run a small machine out of memory.
        with FileLock(folder.with_name("converting.lock")):
            if not _is_intact(folder):
                _convert(model, role, folder)
                _drop_stale(role)
    with suppress(OSError):  # A read-only cache is as good.
        os.utime(folder)
    return folder if _files(folder, *_WEIGHTS) else None


def _folder(model: Trained | Base, role: Role) -> Path:
    """Its name changes with the weights, the base and the recipe, but not with a threshold."""
    base, identity = model, str(model)
    if isinstance(model, Trained):
        settings = sorted(item for item in model.settings.items() if not item[0].endswith(_FITTED))
        base, identity = model.base, repr((model.name, settings))
    assert isinstance(base, Base)
    digest = hashlib.sha256(f"{identity} {CONTEXT} {GROUPS}".encode())
    for name in _CONVERTERS[role].recipe:
        digest.update(Path(__file__).with_name(name).read_bytes())
    for path in sorted(Path(base.name).glob("*.safetensors")):
        digest.update(repr((path.stat().st_size, path.stat().st_mtime_ns)).encode())
    return cache_root() / f"{role}-{digest.hexdigest()[:16]}"


def _is_intact(folder: Path) -> bool:
    """Reads every byte: a damaged weight raises no error, and only makes the replies worse."""
    try:
        return (folder / _CHECKSUM).read_bytes() == _checksum(folder)
    except OSError:
        return False


def _checksum(folder: Path) -> bytes:
    digest = xxhash.xxh3_128()
    for path in _files(folder, *_WEIGHTS, "*.weights", f"*{token_vectors.SUFFIX}", "*.json"):
        with path.open("rb") as file:
            hashlib.file_digest(file, lambda: digest)
    return digest.hexdigest().encode()


def _files(folder: Path, *patterns: str) -> list[Path]:
    return sorted(path for pattern in patterns for path in folder.glob(pattern))


def _convert(model: Trained | Base, role: Role, folder: Path) -> None:
    """Converts in a child process, which takes the full-size model's memory with it as it ends."""
    why = "again: its cached copy is damaged" if folder.exists() else "for this machine, once"
    print(f"Preparing the {role} {why}.", file=sys.stderr, flush=True)
    for abandoned in [folder, *folder.parent.glob("partial-*")]:
        shutil.rmtree(abandoned, ignore_errors=True)
    # A name of its own, since the child of a killed process may still be writing to the last.
    partial = folder.with_name(f"partial-{uuid4().hex}")
    partial.mkdir()
    source = str(model.folder if isinstance(model, Trained) else model)
    module = _CONVERTERS[role].module
    try:
        # The child imports this very package, whatever is in the working directory.
        paths = filter(None, [str(Path(__file__).parents[3]), os.environ.get("PYTHONPATH")])
        status = subprocess.call(
            [sys.executable, "-P", "-m", f"{__package__}.{module}", role, source, partial],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(paths)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
        )
        if (partial / FAILURE).exists():
            raise ModelError((partial / FAILURE).read_text("utf-8"))
        if status:
            raise ModelError(
                f"Preparing the {role} ended with status {status}: check free memory and disk"
            )
        (partial / _CHECKSUM).write_bytes(_checksum(partial))
        partial.rename(folder)
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def _drop_stale(role: Role) -> None:
    """Deletes graphs that nothing has loaded for a month, such as those of an earlier release."""
    for folder in cache_root().glob(f"{role}-*"):
        if time.time() - folder.stat().st_mtime > _STALE_AFTER:
            shutil.rmtree(folder, ignore_errors=True)
