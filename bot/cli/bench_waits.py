"""`incharacter bench waits`"""

import asyncio
from typing import Annotated

import typer

from agent.sizes import Size
from bot.bench.waits.parts import Part
from bot.cli.figures import AsJson, show

_COLUMNS = ("usual, s", "tenfold, s", "growth", "usual, CPU s", "tenfold, CPU s")


def waits(
    turns: Annotated[
        int, typer.Option(min=10_000, help="Turns in the larger database.")
    ] = 1_000_000,
    copied_turns: Annotated[
        int, typer.Option(min=10_000, help="The same for the part `copies`, such as a backup.")
    ] = 100_000,
    facts: Annotated[
        int, typer.Option(min=100, max=20_000, help="Facts in the larger import.")
    ] = 20_000,
    texts: Annotated[
        int, typer.Option(min=10, max=1000, help="Texts for `check`, and new facts for the job.")
    ] = 30,
    part: Annotated[
        list[Part] | None, typer.Option(help="Run only this part. Repeatable. By default, all.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Time commands, Telegram actions and the scheduled job, at these sizes and at a tenth."""
    from agent.loading import Sources, load_filter
    from bot.bench.waits.actions import Sizes, measure_waits
    from bot.bench.waits.population import ENCODER

    filter_ = load_filter(Sources(size=Size.SMALL))
    filter_.encoder.name = ENCODER.name  # Or the job would embed every stored turn again.

    async def run() -> None:
        rows = measure_waits(Sizes(turns, copied_turns, facts, texts), part or list(Part), filter_)
        async for name, usual, tenfold in rows:
            growth = tenfold.seconds / usual.seconds
            figures = usual.seconds, tenfold.seconds, growth, usual.cpu_seconds, tenfold.cpu_seconds
            if as_json:
                show(name, dict(zip(_COLUMNS, figures, strict=True)), as_json=True)
            else:
                print(f"{name:<34}", *(f"{it:>14.2f}" for it in figures), flush=True)

    typer.echo("Filling a database takes a minute or two for each million turns.", err=True)
    if not as_json:
        print(" " * 34, *(f"{name:>14}" for name in _COLUMNS), flush=True)
    asyncio.run(run())
