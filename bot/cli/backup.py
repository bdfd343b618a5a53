"""Saving the database to a file, and putting it back."""

import asyncio
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from bot.settings import read_settings, reveal
from memory.errors import DatabaseError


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
    """Fill the database, embedded or external, from a backup.

    Erasures, withdrawals of consent and bans since the backup stand, as far as they can be known.
    """
    settings = read_settings()
    from memory import backup
    from memory.database import reach_database
    from memory.decisions import Carried, Witness

    url = reveal(settings.database_url)

    async def left_behind() -> list[Witness]:
        """Reads the embedded database, if the bot is moving from it to a server."""
        if url and (settings.home / "postgres" / "data").is_dir():
            with suppress(DatabaseError):  # It may be what broke.
                async with reach_database(None, settings.home) as embedded:
                    return [await backup.witness(embedded)]
        return []

    async def run() -> tuple[dict[str, int], Carried]:
        witnesses = await left_behind()
        async with reach_database(url, settings.home) as database:
            return await backup.restore(database, file, replace=replace, witnesses=witnesses)

    counts, carried = asyncio.run(run())
    print(f"Restored {_contents(counts)} from {file}")
    notes = {
        "People erased again, as they asked after the backup: {}.": carried.people_erased,
        "People whose consent has ended, until they give it again: {}.": carried.consents_ended,
        "People whose check-ins are off, until they turn them on: {}.": carried.check_ins_ended,
        "Queued messages dropped, as they may have been sent already: {}.": carried.unsent_dropped,
    }
    for note, count in notes.items():
        if count:
            print(note.format(count))
    if not carried.history_known:
        print(
            "Nothing here knows all that happened after the backup. "
            "Someone who was erased or banned since then may be back."
        )


def _contents(counts: dict[str, int]) -> str:
    return f"{counts['persona']} personas, {counts['turn']} turns and {counts['fact']} facts"
