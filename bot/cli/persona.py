"""The personas' commands. They work while `serve` runs."""

import asyncio
import sys
from collections.abc import Awaitable, Callable, Sequence
from contextlib import redirect_stdout
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, TypeVar

import typer

from bot.cli.streams import use_utf8
from bot.errors import OperatorError
from bot.settings import read_settings

if TYPE_CHECKING:
    from bot.personas.conflicts import Addition
    from bot.personas.importing import Outcome
    from memory.sheet import Sheet
    from memory.stores import Stores
    from memory.tables.personas import Persona

app = typer.Typer(no_args_is_help=True, help="The characters that the bot can play.")

Name = Annotated[str, typer.Argument(help="A name from `persona list`.")]
Result = TypeVar("Result")


@app.command("import")
def import_(
    files: Annotated[
        list[Path], typer.Argument(help="Text, YAML, JSON, CSV, TSV, character cards or lorebooks.")
    ],
    name: Annotated[
        str | None,
        typer.Option(help="Store the persona under this name, or add a lorebook to this one."),
    ] = None,
    check: Annotated[
        bool, typer.Option(help="Once they are stored, look for facts that contradict each other.")
    ] = True,
) -> None:
    """Create personas from files, or apply what has changed. One bad file stops them all."""
    from agent.protocols import ModelError
    from bot.personas import MAX_FILE_BYTES, PersonaError, read_personas
    from bot.personas.conflicts import CHECK_LATER, is_too_long_to_wait_for
    from bot.personas.importing import additions, report, store
    from memory.sheet import handle

    read = []
    sources: dict[str, Path] = {}
    for path in files:
        try:
            with path.open("rb") as file:
                read.append(read_personas(path.name, file.read(MAX_FILE_BYTES + 1), name))
        except PersonaError as error:
            raise OperatorError(f"{path}: {error}") from None
        for sheet in [] if read[-1].is_lore else read[-1].sheets:
            if (other := sources.setdefault(handle(sheet.name), path)) != path:
                raise OperatorError(f"{other} and {path} both hold a persona named {sheet.name}.")

    read.sort(key=lambda each: each.is_lore)

    async def run(stores: "Stores") -> list[list["Outcome"]]:
        return [await store(stores, each) for each in read]

    stored = _in_memory(run)
    print(*map(report, stored, (each.left_out for each in read)), sep="\n\n", flush=True)
    added = additions(chain(*stored)) if check else []
    if is_too_long_to_wait_for(added):
        print(f"\n{CHECK_LATER}")
    elif added:
        try:
            if conflicts := _conflicts(added):
                print(f"\n{conflicts}")
        except ModelError as error:
            print(f"incharacter: imported, but not checked: {error}", file=sys.stderr)


@app.command("check")
def check_(name: Name) -> None:
    """List a persona's facts that contradict each other. The exit status is then 1."""
    from bot.personas.conflicts import Addition

    async def run(stores: "Stores") -> "Sheet":
        return await stores.personas.sheet(await _named(stores, name))

    sheet = _in_memory(run)
    conflicts = _conflicts([Addition(sheet, sheet.canon)])
    print(conflicts or "No contradictions were found.")
    raise typer.Exit(int(bool(conflicts)))


@app.command("list")
def list_(
    archived: Annotated[bool, typer.Option("--archived", help="List the archived ones.")] = False,
) -> None:
    """Show each persona's number of facts, language and name."""
    for persona, size in _in_memory(lambda stores: stores.personas.listing(archived=archived)):
        notes = " (default)" * persona.is_default + " (choosable)" * persona.choosable
        print(f"{size:>6,}  {persona.language}  {persona.name}{notes}")


@app.command()
def show(name: Name) -> None:
    """Show a persona, with its canon numbered as in Telegram."""
    from bot.personas.importing import describe

    async def run(stores: "Stores") -> list[str]:
        persona = await _named(stores, name)
        canon = await stores.personas.canon(persona)
        return [
            persona.name + " (archived)" * bool(persona.archived_at),
            *describe(await stores.personas.sheet(persona)),
            *(f"{number}. {fact}" for number, fact in enumerate(canon, 1)),
        ]

    print(*_in_memory(run), sep="\n")


@app.command()
def export(
    name: Name,
    output: Annotated[
        Path | None, typer.Option(help="A file to write, or a folder to put it in.")
    ] = None,
    form: Annotated[
        Literal["text", "card", "png"] | None,
        typer.Option(
            "--format",
            help="Text, or a V3 character card as JSON or PNG. By default, as the output's suffix.",
        ),
    ] = None,
) -> None:
    """Write a persona as a file that `persona import` reads back. By default, to stdout."""
    from bot.personas import importing

    by_suffix = {suffix: form for form, (suffix, _write) in importing.FORMS.items()}
    chosen = form or by_suffix.get(output.suffix.lower() if output else "", "text")
    if chosen == "png" and output is None:
        raise OperatorError("A picture needs a file to go to. Give --output.")

    async def run(stores: "Stores") -> tuple[str, bytes]:
        return await importing.export(stores, await _named(stores, name), chosen)

    filename, contents = _in_memory(run)
    if output is None:
        print(contents.decode(), end="")
    else:
        (output / filename if output.is_dir() else output).write_bytes(contents)


def _conflicts(additions: Sequence["Addition"]) -> str:
    from agent.loading import load_filter
    from bot.personas.conflicts import conflict_report

    with redirect_stdout(sys.stderr):
        filter_ = load_filter(read_settings().sources)
    return asyncio.run(conflict_report(filter_, additions))


async def _named(stores: "Stores", name: str) -> "Persona":
    if persona := await stores.personas.named(name):
        return persona
    raise OperatorError(f"There is no persona named {name}. See `incharacter persona list`.")


def _in_memory(work: Callable[["Stores"], Awaitable[Result]]) -> Result:
    """Does `work` in one transaction."""
    from bot.personas import PersonaError
    from bot.startup import open_memory

    async def run() -> Result:
        async with open_memory(read_settings()) as database, database.transaction() as stores:
            return await work(stores)

    use_utf8()
    try:
        return asyncio.run(run())
    except PersonaError as error:
        raise OperatorError(str(error)) from None
