"""Steps that the tests of chat users' features share."""

import asyncio
import threading
from contextlib import asynccontextmanager

from agent.protocols import Draft
from bot.bench.botapi import ME
from tests.bot.telegram.conftest import until

MENTION = f"@{ME['username']} "
MARKER = "Zorblax"
PET = Draft("A fine name.", written=f"My favourite pet name is {MARKER}.")


async def reply_to(bot, user, text, chat=None, **fields):
    """The bot's next message, whole. In a group, a text that is no command mentions the bot."""
    mention = MENTION if chat and not text.startswith("/") else ""
    bot.telegram.write(user, mention + text, chat, **fields)
    return await bot.telegram.read(chat or user)


@asynccontextmanager
async def during_a_turn(bot, user, text, chat=None, reply="At last."):
    """The turn ends once all that was sent in the block is in the inbox."""
    started, release = threading.Event(), threading.Event()
    bot.script.append(lambda prompt: started.set() or (release.wait(20) and reply))
    bot.telegram.write(user, MENTION + text if chat else text, chat)
    try:
        await until(started.is_set)
        yield
        await until(lambda: not bot.telegram.pending)
    finally:
        release.set()


async def toast(bot, user, message, label):
    """Presses a button, and gives the note that Telegram is told to show."""

    def answers():
        return [call for method, call in bot.telegram.calls if method == "answerCallbackQuery"]

    before = len(answers())
    bot.telegram.press(user, message, label)
    await until(lambda: len(answers()) > before)
    return answers()[before].get("text")


async def settled(sql):
    async with asyncio.timeout(15):
        while await sql("SELECT id FROM inbox UNION ALL SELECT id FROM outbox"):
            await asyncio.sleep(0.02)


async def tables_holding(sql, text):
    tables = await sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
    scans = [f"SELECT '{name}' FROM {name} AS whole WHERE whole::text ILIKE $1" for name in tables]
    return set(await sql(" UNION ".join(scans), f"%{text}%"))
