"""What every command that talks or stores does first."""

import gc
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, redirect_stdout
from functools import partial
from typing import TYPE_CHECKING

from agent.protocols import Encoder
from agent.sharing import beside
from agent.speech import Transcriber
from bot.settings import Settings, reveal
from memory.database import Database, open_database
from memory.locks import Lock
from memory.sheet import Sheet
from memory.stores import Stores
from memory.stores.personas import last_imported

if TYPE_CHECKING:
    from agent.agent import Agent
    from agent.concerns import Classifier

_SEEDED = "seeded"
_EDITION = 2
"""Of the built-in personas. The first had no voices, and was stored as `true`."""
_FIRST_EDITION = ("Mara", "Theo", "Juno")


@asynccontextmanager
async def open_memory(settings: Settings) -> AsyncIterator[Database]:
    """Opens the database, migrates it, and adds the built-in personas and the starter bank."""
    async with open_database(reveal(settings.database_url), settings.home) as database:
        await seed(database)
        yield database


async def seed(database: Database) -> None:
    """Gives a database what has shipped since it was last seeded, each thing once."""
    async with database.exclusively(Lock.SEEDING), database.transaction() as stores:
        edition = int(await stores.options.get(_SEEDED) or 0)
        if edition >= _EDITION:
            return
        from bot.personas import builtin_personas, starter_bank

        sheets = builtin_personas()
        for sheet in sheets:
            if edition and sheet.name in _FIRST_EDITION:
                await _give_voice(stores, sheet)
            elif await stores.personas.named(sheet.name) is None:
                persona, _new = await stores.personas.save(sheet)
                if sheet is sheets[0]:
                    await stores.personas.make_default(persona)
        if not edition:
            lines = [(language, line) for language, bank in starter_bank().items() for line in bank]
            await stores.bank.add(lines, "starter")
        await stores.options.set(_SEEDED, _EDITION)


async def _give_voice(stores: Stores, builtin: Sheet) -> None:
    """Adds the voice to a persona of the first edition, even a renamed or archived one.

    One that admins gave a style or another language, or replaced from a file, stays as it is.
    """
    listed = [*await stores.personas.listing(), *await stores.personas.listing(archived=True)]
    for persona, _size in listed:
        origin = last_imported(persona)
        kept = set(origin.facts) & set(builtin.facts)
        is_builtin = origin.name == builtin.name and 2 * len(kept) > len(builtin.facts)
        if is_builtin and persona.language == builtin.language and not persona.style:
            await stores.personas.edit(persona, style=builtin.style, examples=builtin.examples)


def load_models(settings: Settings) -> "Agent":
    from agent.loading import load_agent
    from agent.text import language_of

    identifying = partial(language_of, "This loads its model, so that the first turn needn't.")
    with redirect_stdout(sys.stderr), beside(identifying):
        agent = load_agent(settings.sources)
    gc.freeze()  # Or each full collection would halt all turns to look through the libraries.
    return agent


def classifier_for(settings: Settings, encoder: Encoder) -> "Classifier":
    """Loads the safeguards' classifier, which shares `encoder` if it was trained on it."""
    from agent.concerns.loading import load_classifier

    with redirect_stdout(sys.stderr):
        return load_classifier(settings.sources, settings.safeguards, encoder)


def transcriber_for(settings: Settings) -> Transcriber | None:
    """Returns a transcriber that loads its model at the first voice message."""
    from agent.models.base import Base
    from agent.speech.whisper import Whisper

    name = settings.transcriber.strip()
    return None if name.lower() == "off" else Whisper(Base.named(name))
