"""Saving the database to a file, and putting it back."""

import asyncio
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from bot.settings import read_settings, reveal


def backup(
    file: Annotated[
        Path | None, typer.Argument(help="By default, incharacter-DATE-TIME.zip in this folder.")
    ] = None,
) -> None:
    """Save the whole database to one file. Chats go on meanwhile."""
    settings = read_settings()
    from memory.backup import back_up
    from memory.database import reach_database

    path = file or Path(f"incharacter-{datetime.now():%Y%m%d-%H%M%S}.zip")

    async def run() -> dict[str, int]:
        async with reach_database(reveal(settings.database_url), settings.home) as database:
            return await back_up(database, path)

    print(f"Saved {_contents(asyncio.run(run()))} to {path}")


def restore(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="A backup.")],
    replace: Annotated[
        bool, typer.Option("--replace", help="Delete what the database holds now.")
    ] = False,
) -> None:
    """Fill the database, embedded or external, from a backup."""
    settings = read_settings()
    from memory import backup
    from memory.database import reach_database

    async def run() -> dict[str, int]:
        async with reach_database(reveal(settings.database_url), settings.home) as database:
            return await backup.restore(database, file, replace=replace)

    print(f"Restored {_contents(asyncio.run(run()))} from {file}")


def _contents(counts: dict[str, int]) -> str:
    return f"{counts['persona']} personas, {counts['turn']} turns and {counts['fact']} facts"
