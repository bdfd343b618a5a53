"""The commands that hold conversations."""

import asyncio
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated

import typer

from agent.dialogue import Mode
from bot.cli.streams import use_utf8
from bot.monitoring.logs import start_logging
from bot.settings import read_settings


def serve() -> None:
    """Run the Telegram bot, with its database and its scheduled job."""
    settings = read_settings()
    start_logging(settings)
    from bot.telegram.serving import serve

    asyncio.run(serve(settings))


def switch_bot() -> None:
    """Move the database to the bot whose token is now set, with all its people and personas."""
    settings = read_settings()
    from bot.startup import open_memory
    from bot.telegram.client import connect
    from bot.telegram.ownership import switch_owner

    async def run() -> str:
        async with connect(settings) as bot, open_memory(settings) as database:
            return await switch_owner(database, await bot.me())

    print(asyncio.run(run()))


def chat(
    persona: Annotated[
        str | None, typer.Option(metavar="FILE|NAME", help="A persona's file, or its name.")
    ] = None,
    conversation: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Name the conversation, or resume the one of this name."),
    ] = None,
    mode: Annotated[
        Mode | None, typer.Option(case_sensitive=False, help="When facts are made up.")
    ] = None,
    jsonl: Annotated[
        bool, typer.Option("--jsonl", help="One message a line in, one JSON object a line out.")
    ] = False,
    trace: Annotated[
        bool, typer.Option("--trace", help="Show each reply's route and facts.")
    ] = False,
) -> None:
    """Talk to a persona in the terminal."""
    settings = read_settings()
    start_logging(settings)
    use_utf8()
    from bot.personas.conflicts import CHECK_LATER, conflict_report, is_too_long_to_wait_for
    from bot.startup import classifier_for, load_models, open_memory
    from bot.terminal import Terminal, join_chat, notes
    from bot.turn.recall import embed_first_lines
    from bot.turn.service import TurnService

    async def run() -> None:
        async with open_memory(settings) as database:
            participant, added = await join_chat(database, persona, conversation, mode)
            agent = load_models(settings)
            if not agent.writes(participant.persona.language):
                notes.print(
                    f"The generator doesn't write “{participant.persona.language}”, this persona's "
                    "language. Set INCHARACTER_GENERATOR_URL to a model that does, or train one."
                )
            if is_too_long_to_wait_for(added):
                notes.print(CHECK_LATER)
            elif conflicts := await conflict_report(agent.filter, added):
                notes.print(conflicts)
            await embed_first_lines(database, agent.encoder)
            turns = TurnService(database, agent, settings, classifier_for(settings, agent.encoder))
            terminal = Terminal(database, turns, participant)
            if jsonl:
                await terminal.answer_lines(sys.stdin)
            else:
                await terminal.converse(_typed_lines(), traced=trace)

    asyncio.run(run())


def _typed_lines() -> Iterator[str]:
    """Reading blocks the event loop, which has nothing else to do between turns."""
    if not sys.stdin.isatty():
        yield from sys.stdin
        return
    with suppress(ImportError):
        import readline  # noqa: F401  Importing it gives `input` line editing.
    with suppress(EOFError):
        while True:
            yield input("You: ")
    print()
