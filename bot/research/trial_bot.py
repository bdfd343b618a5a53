"""The product as evaluations meet it: the turn service, on a Postgres of its own."""

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from multiprocessing import active_children, get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Unpack

from agent.dialogue import Mode
from agent.evaluation.bots import Persona, Phase, Run, Sending
from agent.evaluation.transcripts import Said
from agent.models.downloads import ProgressBar
from bot.jobs.upkeep import Upkeep
from bot.settings import Settings
from bot.startup import classifier_for, load_models, open_memory
from bot.terminal import join_chat
from bot.turn.participant import Participant, UserMessage
from bot.turn.recall import embed_stale
from bot.turn.service import TurnService
from bot.turn.trace import summary
from memory.database import Database
from memory.embedded import EmbeddedServer
from memory.sheet import Sheet
from memory.tables.facts import FactKind

_PATIENCE = 3600
"""Seconds for a turn, which shares the models with many others."""


@contextmanager
def trial_runs(settings: Settings, personas: Sequence[Persona], mode: Mode) -> Iterator[Run]:
    """Each run is a new process, which starts Postgres and the models and ends with the upkeep.

    So only what was stored passes from one run to the next. The operator's data is never opened.
    """
    sheets = [_sheet(persona) for persona in personas]
    with TemporaryDirectory() as home:
        own = {"home": Path(home), "database_url": None, "mode": mode, "turn_seconds": _PATIENCE}
        yield partial(_in_new_process, settings.model_copy(update=own), sheets)


def _sheet(persona: Persona) -> Sheet:
    """A fact that reads `key: value` is an entry of the profile."""
    parts = [fact.rpartition(": ") for fact in persona.get("facts", ())]
    profile = {key: text for key, _, text in parts if key}
    facts = [text for key, _, text in parts if not key]
    return Sheet.from_json({**persona, "profile": profile, "facts": facts})


def _in_new_process(
    settings: Settings, sheets: Sequence[Sheet], phase: Phase
) -> tuple[str, list[Said]]:
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        try:
            return process.submit(_run, settings, sheets, phase).result()
        except (KeyboardInterrupt, SystemExit):
            _abandon(settings.home)
            raise


def _abandon(home: Path) -> None:
    """Ends a run whose chats may take an hour, and its Postgres, which the last to leave stops."""
    for child in active_children():
        child.kill()
        child.join()
    server = EmbeddedServer(home)
    server.attach()
    server.detach()


def _run(settings: Settings, sheets: Sequence[Sheet], phase: Phase) -> tuple[str, list[Said]]:
    agent = load_models(settings)

    async def play() -> list[Said]:
        async with open_memory(settings) as database:
            async with database.transaction() as stores:
                for sheet in sheets:
                    await stores.personas.save(sheet)
            await embed_stale(database, agent.encoder)
            turns = TurnService(database, agent, settings, classifier_for(settings, agent.encoder))
            with ProgressBar(desc="Chatting", unit=" turns") as progress:
                said = await asyncio.to_thread(phase, _TrialBot(database, turns, progress))
            await Upkeep(database, agent.encoder, agent.filter).run_now()
        return said

    return agent.generator.name, asyncio.run(play())


class _TrialBot:
    """Made on the event loop, and called from the threads that hold the chats."""

    def __init__(self, database: Database, turns: TurnService, progress: ProgressBar) -> None:
        self._progress = progress
        self._database = database
        self._turns = turns
        self._loop = asyncio.get_running_loop()

    def answer(
        self, persona: Persona, chat: str, message: str, **how: Unpack[Sending]
    ) -> Mapping[str, Any]:
        turn = self._answer(persona["name"], chat, UserMessage(message, **how))
        return asyncio.run_coroutine_threadsafe(turn, self._loop).result()

    async def _answer(self, persona: str, chat: str, said: UserMessage) -> Mapping[str, Any]:
        """Adds to the turn's own account of itself what changed in the database."""
        participant, _ = await join_chat(self._database, persona, chat, None)
        if said.sent_at:
            async with self._database.transaction() as stores:
                zone = await self._turns.zone(stores, participant)
            said = replace(said, sent_at=said.sent_at.replace(tzinfo=zone))
        before = await self._user_facts(participant)
        async with self._database.transaction() as stores:
            turn = await self._turns.answer(stores, participant, said)
        async with self._database.transaction() as stores:
            turn = await self._turns.learn(stores, participant) or turn
        after = await self._user_facts(participant)
        self._progress.update()
        return summary(turn) | {
            "user_facts_stored": [text for id_, text in after if (id_, text) not in before],
            "user_facts_ended": [text for id_, text in before if (id_, text) not in after],
        }

    async def _user_facts(self, participant: Participant) -> list[tuple[int, str]]:
        conversation_id = participant.conversation.id
        async with self._database.transaction() as stores:
            facts = await stores.facts.of_conversation(conversation_id, participant.speaker_id)
            return [(fact.id, fact.text) for fact in facts if fact.kind is FactKind.USER]
