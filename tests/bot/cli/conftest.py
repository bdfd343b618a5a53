"""Commands run as real processes, from a folder of their own."""

import asyncio
import os
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
SCRIPTED = """
import sys, types
from bot.bench.scripted import scripted_agent
agent = scripted_agent(reply_threshold=21.0)
sys.modules["agent.loading"] = types.SimpleNamespace(
    Sources=dict,
    load_agent=lambda _: agent,
    load_filter=lambda _: agent.filter,
    load_encoder=lambda _: agent.encoder,
)
sys.modules["agent.concerns.loading"] = types.SimpleNamespace(
    load_classifier=lambda *_: types.SimpleNamespace(concern=lambda _, b=(), known=None: known)
)
"""
SEEDED = """
import types
from bot.turn import service
service.secrets = types.SimpleNamespace(randbelow=lambda _: 0)  # A second draft is sampled.
"""


class Commands:
    def __init__(self, folder, telegram):
        self.folder = folder
        self.settings = {"TELEGRAM_API": telegram.url}
        self.started = []

    async def start(self, *arguments, scripted=True, seeded=False, **settings):
        named = {f"INCHARACTER_{name}": value for name, value in (self.settings | settings).items()}
        program = (SCRIPTED if scripted else "") + (SEEDED if seeded else "")
        program += "from bot.cli import main; main()"
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), asyncio.subprocess.PIPE)
        environment = os.environ | named | {"PYTHONPATH": str(ROOT)}
        process = await asyncio.create_subprocess_exec(
            sys.executable, "-c", program, *arguments, cwd=self.folder, env=environment, **pipes
        )
        self.started.append(process)
        return process

    async def run(self, *arguments, typed="", **options):
        """The exit status, stdout and stderr."""
        process = await self.start(*arguments, **options)
        out, err = await process.communicate(typed.encode())
        return process.returncode, out.decode(), err.decode()


@pytest.fixture
async def commands(tmp_path, telegram):
    commands = Commands(tmp_path, telegram)
    yield commands
    for process in commands.started:
        if process.returncode is None:
            process.terminate()
            await process.communicate()
