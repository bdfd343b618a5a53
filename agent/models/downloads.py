"""Loading base models quietly, and from the network only when they aren't on disk."""

import hashlib
import json
import logging
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http import HTTPStatus
from pathlib import Path
from typing import Any, TypeVar

import huggingface_hub as hub
from filelock import FileLock
from httpx2 import TransportError
from huggingface_hub.errors import HfHubHTTPError, RepositoryNotFoundError, RevisionNotFoundError
from huggingface_hub.file_download import HfFileMetadata, http_get, repo_folder_name
from huggingface_hub.utils._headers import build_hf_headers
from huggingface_hub.utils.tqdm import disable_progress_bars
from tqdm import tqdm

from agent.models.base import Base
from agent.protocols import ModelError

T = TypeVar("T")

_WEIGHTS = "model.safetensors"
_INDEX = f"{_WEIGHTS}.index.json"
_SHA256_LENGTH = 64


class ProgressBar(tqdm):  # type: ignore[misc]
    """Shows in a service's log too, where it is redrawn less often."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        options |= {"disable": False, "mininterval": 0.2 if sys.stderr.isatty() else 15}
        super().__init__(*arguments, **options)


@contextmanager
def explained(what: str) -> Iterator[None]:
    """Turns a library's error, of whatever type and length, into one line for an operator."""
    try:
        yield
    except ModelError:
        raise
    except Exception as error:
        raise ModelError(f"Can't load {what}: {first_line(error)}") from error


def first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__


def with_base(base: Base, build: Callable[[], T]) -> T:
    """Runs `build`, which loads `base` through transformers, after downloading what it lacks."""
    import transformers  # Takes seconds, and a warm start does without it.

    transformers.logging.set_verbosity(logging.ERROR)
    transformers.logging.disable_progress_bar()
    hub.logging.set_verbosity(logging.ERROR)
    with explained(base.name), warnings.catch_warnings(action="ignore"):
        disable_progress_bars()
        try:
            with _offline():
                return build()
        except OSError:
            if base.is_folder or hub.is_offline_mode():
                raise
        _download_weights(base)
        return build()


def weight_files(base: Base) -> list[Path]:
    """Returns the model's safetensors files."""
    with unless_absent():
        if (single := base.file(_WEIGHTS)).exists():
            return [single]
    return [base.file(name) for name in _shards(base)]


def discard_damaged_weights(base: Base) -> None:
    """Deletes downloaded weights that no longer match their hash, so that they are fetched anew."""
    if base.is_folder:
        return
    for blob in _blobs(base).glob("?" * _SHA256_LENGTH):
        if not _is_intact(blob, blob.name):
            blob.unlink()


@contextmanager
def unless_absent() -> Iterator[None]:
    """Ends the block if the model has no such file. A mirror says so with a bare 404."""
    try:
        yield
    except (RepositoryNotFoundError, RevisionNotFoundError):
        raise
    except HfHubHTTPError as error:
        if error.response.status_code != HTTPStatus.NOT_FOUND:
            raise
    except FileNotFoundError:
        pass


@contextmanager
def _offline() -> Iterator[None]:
    """Keeps the libraries from asking the hub for news of every file that they already have."""
    before, hub.constants.HF_HUB_OFFLINE = hub.constants.HF_HUB_OFFLINE, True
    try:
        yield
    finally:
        hub.constants.HF_HUB_OFFLINE = before


def _download_weights(base: Base) -> None:
    try:
        files = _remote_weights(base)
    except TransportError as error:
        raise ModelError(
            f"{base.name} must be downloaded once, but the hub is out of reach: {error}"
        ) from error
    except RepositoryNotFoundError as error:
        raise ModelError(
            f"{base} is no folder, nor a public model on Hugging Face: check it, or set HF_TOKEN"
        ) from error
    missing = {
        name: file for name, file in files.items() if not (_blobs(base) / str(file.etag)).exists()
    }
    if missing:
        megabytes = sum(file.size or 0 for file in missing.values()) / 1e6
        print(f"Downloading {base.name} ({megabytes:,.0f} MB), once.", file=sys.stderr, flush=True)
    for name, file in missing.items():
        _download(base, name, file)


def _remote_weights(base: Base) -> dict[str, HfFileMetadata]:
    """Is empty for a model in an older format, which transformers then downloads itself."""
    with unless_absent():
        return {_WEIGHTS: hub.get_hf_file_metadata(_url(base, _WEIGHTS))}
    with unless_absent():
        return {name: hub.get_hf_file_metadata(_url(base, name)) for name in _shards(base)}
    return {}


def _download(base: Base, name: str, file: HfFileMetadata) -> None:
    """Puts a file where the hub's client looks for it, going on from an interrupted download.

    The client itself starts again from the first byte in each process.
    """
    blob = _blobs(base) / str(file.etag)
    partial = blob.with_suffix(".partial")
    blob.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(blob.with_suffix(".lock")):
        if blob.exists():
            return
        with partial.open("ab") as target:
            http_get(
                _url(base, name),
                target,
                resume_size=target.tell(),
                headers=build_hf_headers(),
                expected_size=file.size,
                displayed_filename=name,
                tqdm_class=ProgressBar,
            )
        if len(blob.name) == _SHA256_LENGTH and not _is_intact(partial, blob.name):
            partial.unlink()
            raise ModelError(f"{name} of {base.name} was damaged on its way here: start again")
        partial.rename(blob)


def _shards(base: Base) -> list[str]:
    return sorted(set(json.loads(base.file(_INDEX).read_bytes())["weight_map"].values()))


def _url(base: Base, name: str) -> str:
    return hub.hf_hub_url(base.name, name, revision=base.revision)


def _blobs(base: Base) -> Path:
    """Returns the folder of the hub's cache in which large files are named by their SHA-256."""
    folder = repo_folder_name(repo_id=base.name, repo_type="model")
    return Path(hub.constants.HF_HUB_CACHE, folder, "blobs")


def _is_intact(path: Path, sha256: str) -> bool:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == sha256
