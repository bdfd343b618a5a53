"""The scheduled job, run by hand."""

import asyncio

from bot.settings import read_settings


def reindex() -> None:
    """Re-embed, tidy facts and rebuild the indexes now. Chats go on meanwhile."""
    settings = read_settings()
    from agent.loading import load_filter
    from bot.jobs.upkeep import Upkeep
    from bot.startup import open_memory

    async def run() -> None:
        async with open_memory(settings) as database:
            filter_ = load_filter(settings.sources)
            upkeep = Upkeep(database, filter_.encoder, filter_, settings.retention_days)
            print(await upkeep.run_now())

    asyncio.run(run())
