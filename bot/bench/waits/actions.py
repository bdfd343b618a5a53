"""What is timed, in an order in which no action leaves work for a later one to be charged with."""

import json
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Collection
from contextlib import aclosing
from dataclasses import astuple, dataclass
from functools import partial
from itertools import cycle, islice

from agent.consistency.filter import Filter
from bot.bench.waits.installation import Installation, Timing, installation
from bot.bench.waits.parts import Part
from bot.bench.waits.population import DAYS, FIRST_USUAL, MEMBERS, TALKER, written_facts
from bot.jobs.upkeep import Upkeep

_ADMIN = 1
_PERSONA = "Imported"
_TRIES = 3
_ERASED = "Done: I've erased"
_IMPROVISED = "SELECT min(id) FROM fact WHERE speaker_id = {} AND kind = 'improvised'"
_AS_IF_NEW = """
UPDATE fact SET checked_version = 0
WHERE id IN (SELECT id FROM fact WHERE persona_id IS NULL ORDER BY id DESC LIMIT {})
"""
_AS_IF_PROMOTED_LONG_AGO = f"""
UPDATE fact SET created_at = now() - interval '{DAYS} days' WHERE id = (SELECT max(id) FROM fact)
"""

Timings = AsyncIterator[tuple[str, Timing]]


@dataclass(frozen=True)
class Sizes:
    turns: int
    copied_turns: int
    """In the database that is exported, backed up and so on, which takes much longer."""
    facts: int
    """Of the persona that is imported."""
    texts: int
    """That `check` judges, and that the scheduled job finds new."""

    @property
    def tenth(self) -> "Sizes":
        return Sizes(*(size // 10 for size in astuple(self)))


async def measure_waits(
    tenfold: Sizes, parts: Collection[Part], filter_: Filter
) -> AsyncIterator[tuple[str, Timing, Timing]]:
    """Yields each action with its time at a tenth of the sizes, and then at the sizes themselves.

    `filter_` does the scheduled job, and its encoder must have the name of the stored vectors'.
    """
    async with (
        aclosing(_timings(tenfold.tenth, parts, filter_)) as usual,
        aclosing(_timings(tenfold, parts, filter_)) as large,
    ):
        async for name, timing in usual:
            yield name, timing, (await anext(large))[1]


async def _timings(
    sizes: Sizes, parts: Collection[Part], filter_: Filter
) -> AsyncGenerator[tuple[str, Timing], None]:
    if Part.COPIES in parts:
        async with installation(sizes.copied_turns) as bot:
            async for row in _copies(bot, filter_):
                yield row
    if set(parts) == {Part.COPIES}:
        return
    async with installation(sizes.turns) as bot:
        if Part.START in parts:
            async for row in _start(bot, sizes):
                yield row
        if Part.JOB in parts:
            async for row in _jobs(bot, sizes, filter_):
                yield row
        elif Part.TELEGRAM in parts:
            await _import(bot, sizes)
        if Part.TELEGRAM in parts:
            async with bot.serving():
                for actions in (_admins(bot, sizes), _users(bot)):
                    async for row in actions:
                        yield row


async def _start(bot: Installation, sizes: Sizes) -> Timings:
    yield "--help", await _median(partial(bot.run, "--help"))
    yield "persona list", await _median(partial(bot.run, "persona", "list"))
    facts = written_facts()
    cases = (json.dumps({"text": text, "facts": facts[-5:]}) for text in facts[: sizes.texts])
    (bot.folder / "cases.jsonl").write_text("\n".join(cases))
    yield "check", await bot.run("check", "cases.jsonl")


async def _jobs(bot: Installation, sizes: Sizes, filter_: Filter) -> Timings:
    def job(days_kept: float | None = None) -> Awaitable[Timing]:
        return bot.timed(Upkeep(bot.database, filter_.encoder, filter_, days_kept).run_if_idle())

    yield "job, with nothing to do", await _median(job)
    await bot.deployment.ask(_AS_IF_NEW.format(sizes.texts))
    yield "job, with new facts to check", await job()
    yield "job, with a day's turns to expire", await job(DAYS - 1)
    yield "persona import", await _import(bot, sizes)
    yield "job, with that import to embed", await job()


async def _import(bot: Installation, sizes: Sizes) -> Timing:
    facts = enumerate(islice(cycle(written_facts()), sizes.facts), 1)
    lines = (f"{fact.rstrip('.')}, as of day {day}." for day, fact in facts)
    (bot.folder / "canon.txt").write_text("\n".join(lines), encoding="utf-8")
    return await bot.run("persona", "import", "canon.txt", "--name", _PERSONA, "--no-check")


async def _admins(bot: Installation, sizes: Sizes) -> Timings:
    def asked(text: str, until: str) -> Awaitable[Timing]:
        return _median(partial(bot.send, _ADMIN, text, until))

    last = f"as of day {sizes.facts}.|are in that file"
    yield "/facts", await asked(f"/facts {_PERSONA}", last)
    await bot.send(_ADMIN, f"/delfact {_PERSONA} 1 2", "Removed from")  # To make room.
    await bot.send(_ADMIN, f"/addfact {_PERSONA} I keep bees.", "Added to")  # It embeds the rest.
    yield "/addfact", await bot.send(_ADMIN, f"/addfact {_PERSONA} I play the oboe.", "Added to")
    yield "/stats", await asked("/stats", "All time")
    yield "/stats 1", await asked("/stats 1", "24 hours")
    yield "/review", await asked("/review", "Improvised facts to review")
    yield "/dislikes", await asked("/dislikes", "newest first")
    await bot.send(_ADMIN, "/split gmk hybrid", "Half of the conversations")
    yield "/split, just begun", await asked("/split", "Split running")


async def _users(bot: Installation) -> Timings:
    for command, until in (("/memory", "/memory delete"), ("/mydata", "Everything that I hold")):
        yield command, await _median(partial(bot.send, FIRST_USUAL, command, until))
        yield f"{command}, long chat", await bot.send(TALKER, command, until)
    [(fact_id,)] = await bot.deployment.ask(_IMPROVISED.format(TALKER))
    deleting = f"/memory delete {fact_id}"
    yield "/memory delete, long chat", await bot.send(TALKER, deleting, "I've deleted")

    forget = partial(bot.send, text="/forgetme confirm", until=_ERASED)
    people = iter(range(FIRST_USUAL, FIRST_USUAL + _TRIES + 1))
    yield "/forgetme", await _median(lambda: forget(next(people)))
    yield "/forgetme, long chat", await forget(TALKER)
    yield "/forgetme, in a group", await forget(MEMBERS[0])
    [(fact_id,)] = await bot.deployment.ask(_IMPROVISED.format(source := next(people)))
    await bot.send(_ADMIN, f"/review promote {fact_id} I once rowed to Zanzibar.", "Added to")
    await bot.deployment.ask(_AS_IF_PROMOTED_LONG_AGO)
    yield "/forgetme, with a line of canon", await forget(source)


async def _copies(bot: Installation, filter_: Filter) -> Timings:
    async with bot.database.transaction() as stores:
        await stores.scrubs.request()
    job = Upkeep(bot.database, filter_.encoder, filter_).run_if_idle()
    yield "job, after an erasure", await bot.timed(job)
    yield "export", await bot.run("export", "--output", "turns.jsonl")
    yield "backup", await bot.run("backup", "backup.zip")
    yield "restore", await bot.run("restore", "--replace", "backup.zip")


async def _median(timed: Callable[[], Awaitable[Timing]]) -> Timing:
    return sorted([await timed() for _ in range(_TRIES)])[_TRIES // 2]
