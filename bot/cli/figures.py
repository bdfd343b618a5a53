"""Printing named numbers, and the options that `train` and `eval` share."""

import json
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Annotated, TypeVar

import typer

Row = TypeVar("Row")
Seed = Annotated[int, typer.Option(help="Reproduces a run.")]
Limit = Annotated[int | None, typer.Option(min=1, help="Take a random sample of so many rows.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]


def files(paths: Iterable[Path] | None, pattern: str) -> list[Path]:
    """The paths, with a folder standing for those of its files that match."""
    found = []
    for path in paths or ():
        inside = sorted(path.glob(pattern)) if path.is_dir() else [path]
        if not inside:
            raise typer.BadParameter(f"{path} holds no file named {pattern}")
        found += inside
    return found


def rows(
    read: Callable[[Path], list[Row]], paths: Iterable[Path] | None, pattern: str
) -> list[Row]:
    return [row for path in files(paths, pattern) for row in read(path)]


def show(title: str, figures: Mapping[str, float], *, as_json: bool = False) -> None:
    known = {name: round(value, 3) for name, value in figures.items() if value == value}
    if as_json:
        print(json.dumps({"measure": title} | known), flush=True)
    else:
        print(
            title,
            *(f"  {name:<38}{value:>8g}" for name, value in known.items()),
            sep="\n",
            flush=True,
        )
