"""Benchmarks that anyone can run. They use a database of their own and stay on loopback."""

import asyncio
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.bench_waits import waits
from bot.cli.figures import AsJson, Seed, files, show

app = typer.Typer(no_args_is_help=True, help="Measure the bot under faults and under load.")
app.command()(waits)


@app.command()
def faults(
    messages: Annotated[int, typer.Option(min=1, help="How many messages to send.")] = 5000,
    chats: Annotated[int, typer.Option(min=1, help="In how many chats.")] = 200,
    faults: Annotated[int, typer.Option(min=0, help="How many faults, each kind in turn.")] = 60,
    workers: Annotated[int, typer.Option(min=1, max=4, help="Processes of the bot.")] = 2,
    seed: Seed = 0,
    log: Annotated[Path | None, typer.Option(help="Keep the workers' logs in this file.")] = None,
    as_json: AsJson = False,
) -> None:
    """Break things during traffic, then count what was lost. The exit status is 1 if any was."""
    from bot.bench.faults import run_faults

    typer.echo(f"Sending {messages} messages at Telegram's rates, with {faults} faults…", err=True)
    found = asyncio.run(run_faults(messages, chats, faults, workers, seed))
    show("Traffic", found.traffic, as_json=as_json)
    show("Faults met", found.faults, as_json=as_json)
    show("Promises broken", found.broken, as_json=as_json)
    if log:
        log.write_text(found.logs)
    raise typer.Exit(int(any(found.broken.values())))


@app.command()
def scale(
    workers: Annotated[
        list[int] | None,
        typer.Option(min=1, max=4, help="Processes of the bot; repeat it. By default 1, 2 and 4."),
    ] = None,
    turns: Annotated[int, typer.Option(min=2, help="Turns to time for each.")] = 1280,
    chats: Annotated[int, typer.Option(min=1, max=400, help="Chats that talk at once.")] = 64,
    generator_seconds: Annotated[
        float, typer.Option(min=0, max=10, help="How long the scripted generator waits.")
    ] = 0,
    as_json: AsJson = False,
) -> None:
    """Turns a second that one Postgres and several workers carry, with scripted models."""
    from bot.bench.load import throughput

    for count in workers or (1, 2, 4):
        figures = asyncio.run(throughput(count, turns, chats, generator_seconds))
        show(f"Workers: {count}", figures, as_json=as_json)


@app.command()
def growth(
    chats: Annotated[int, typer.Option(min=1, max=400, help="New chats in each round.")] = 10,
    turns: Annotated[int, typer.Option(min=1, help="Turns a chat in each round.")] = 25,
    as_json: AsJson = False,
) -> None:
    """A turn's time and a worker's memory while history, facts and chats grow tenfold."""
    from bot.bench import load

    async def run() -> None:
        number = 0
        async for figures in load.growth(chats, turns):
            number += 1
            show(f"Round {number}", figures, as_json=as_json)

    asyncio.run(run())


@app.command()
def episodes(
    data: Annotated[Path, typer.Option(exists=True, help="Conversations in LoCoMo's format.")],
    turns: Annotated[int, typer.Option(min=1, help="Turns in the conversation.")] = 50_000,
    chats: Annotated[int, typer.Option(min=1, help="Conversations of that length.")] = 20,
    questions: Annotated[int, typer.Option(min=1, help="Questions to ask.")] = 60,
    as_json: AsJson = False,
) -> None:
    """Time the search over earlier talk in a long conversation, beside exact search."""
    from agent.evaluation.memory import read_long_talks
    from agent.loading import load_encoder
    from bot.bench.long_talk import measure_long_talk
    from bot.settings import read_settings

    talk = next(talk for talk in read_long_talks(data) if talk.questions)
    encoder = load_encoder(read_settings().sources)
    figures = asyncio.run(measure_long_talk(talk, encoder, turns, chats, questions))
    show("episodes", figures, as_json=as_json)


@app.command()
def speed(
    data: Annotated[
        list[Path] | None,
        typer.Option(exists=True, help="Dialogues whose first speakers type. Repeatable."),
    ] = None,
    turns: Annotated[int, typer.Option(min=1, help="Turns to time in each single chat.")] = 18,
    pause: Annotated[float, typer.Option(min=0, help="Seconds to type each message there.")] = 3,
    chats: Annotated[int, typer.Option(min=1, max=64, help="Chats that talk at once.")] = 16,
    facts: Annotated[int, typer.Option(min=100, help="Facts in the full database.")] = 100_000,
    bank_lines: Annotated[int, typer.Option(min=100, help="Replies in it.")] = 200_000,
    server: Annotated[
        list[str] | None,
        typer.Option(metavar="URL", help="llama.cpp's /v1, serving the same base. Repeatable."),
    ] = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Time whole turns at INCHARACTER_SIZE, beside bare `generate` on the same base."""
    from agent.corpora import read_dialogues
    from agent.loading import shipped_size
    from bot.bench import speed as timing
    from bot.settings import read_settings

    messages = {
        f"{path.resolve().parent.name}/{path.name}": timing.typed_in(read_dialogues(path), seed)
        for path in files(data, "dev*")
    } or {"scripted": timing.scripted_messages()}
    size = shipped_size(read_settings().sources)
    options = timing.Options(size, messages, turns, pause, chats, facts, bank_lines, server or ())

    async def run() -> None:
        async for title, figures in timing.speed(options):
            show(title, figures, as_json=as_json)

    asyncio.run(run())


@app.command()
def flood(as_json: AsJson = False) -> None:
    """Time the costliest messages on the small models, and a bystander's during a flood of them."""
    from bot.bench import flood as timing

    async def run() -> None:
        async for title, figures in timing.flood():
            show(title, figures, as_json=as_json)

    asyncio.run(run())
