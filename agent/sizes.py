"""Choosing between the two shipped generators."""

import shutil
import sys
from contextlib import suppress
from enum import StrEnum
from pathlib import Path

import psutil

GB = 1e9
MEMORY = 7.5 * GB
"""What the large generator needs of a machine. One that is sold with 8 GB reports a little less."""
TORCH_MEMORY = 16 * GB
"""The same with the model unrounded."""
TO_LOAD = 4.5 * GB
"""What must be free, for a command to load it beside a running bot."""
DISK = 15 * GB
"""Free space, for all the downloads and their converted copies."""

_PROC_CGROUP = Path("/proc/self/cgroup")
_CGROUPS = Path("/sys/fs/cgroup")


class Size(StrEnum):
    AUTO = "auto"
    LARGE = "large"
    SMALL = "small"


def choose_size(memory: float, needed: float, disk: float | None, record: Path | None) -> Size:
    """Returns the size that fits, and says so in a line.

    `disk` is the free space, or None if the large generator is in place already. A choice that
    was written to `record` holds, unless the machine has since become too small for it.
    """
    earlier = record.read_text("utf-8").strip() if record and record.exists() else None
    if memory < needed:
        size = Size.SMALL
        why = f"the large one needs {needed / GB:.0f} GB of memory, and has {memory / GB:.1f} here"
    elif earlier in (Size.LARGE, Size.SMALL):
        size, why = Size(earlier), "it was chosen at an earlier start"
    elif disk is not None and disk < DISK:
        size = Size.SMALL
        why = f"the large one needs {DISK / GB:.0f} GB of free disk, and has {disk / GB:.1f} here"
    else:
        size, why = Size.LARGE, f"{memory / GB:.0f} GB of memory and the disk allow it"
    if record and earlier is None:
        record.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        record.write_text(f"{size}\n", "utf-8")
    other = Size.SMALL if size is Size.LARGE else Size.LARGE
    print(
        f"Using the {size} generator: {why}. INCHARACTER_SIZE={other} changes that.",
        file=sys.stderr,
        flush=True,
    )
    return size


def memory_limit() -> float:
    """Returns the machine's memory, or the limit of this process's container or service."""
    limits = [psutil.virtual_memory().total]
    for path in _limit_files():
        with suppress(OSError, ValueError):  # There is no such file, or it says "max".
            limits.append(int(path.read_text("ascii")))
    return float(min(limits))


def free_memory() -> float:
    return float(psutil.virtual_memory().available)


def free_space(*folders: Path) -> float:
    """Returns the least that is free on the disks of `folders`, which needn't exist yet."""
    existing = [next(p for p in (f, *f.parents) if p.exists()) for f in map(Path.resolve, folders)]
    return min(shutil.disk_usage(folder).free for folder in existing)


def _limit_files() -> list[Path]:
    """A limit on any control group above this process's own counts too."""
    files = []
    for line in _PROC_CGROUP.read_text("utf-8").splitlines() if _PROC_CGROUP.exists() else []:
        _, controllers, group = line.split(":", 2)
        own = Path(group.lstrip("/"))
        for folder in (own, *own.parents):
            if not controllers:
                files.append(_CGROUPS / folder / "memory.max")
            elif "memory" in controllers.split(","):
                files.append(_CGROUPS / "memory" / folder / "memory.limit_in_bytes")
    return files
