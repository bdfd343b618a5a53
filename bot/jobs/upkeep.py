"""The slow work that turns leave for later. Each step commits as it goes, and chats go on."""

import asyncio
import logging
from dataclasses import dataclass, replace
from datetime import timedelta

import asyncpg

from agent.consistency.filter import Filter
from agent.dialogue import OWN, Kind
from agent.ending import Arbiter
from agent.protocols import Encoder
from bot.turn.indexing import index_turns
from bot.turn.recall import StoredRecall, embed_stale
from memory.database import Database
from memory.indexes import rebuild_indexes
from memory.locks import Lock
from memory.scrub import scrub_if_due
from memory.stores.vectors import Scope
from memory.tables.facts import FactKind, Retirement, StoredFact
from memory.tables.personas import Persona

log = logging.getLogger(__name__)

_BATCH = 100
_DELETED_AT_ONCE = 2000
_TURNS_A_RUN = 20_000
"""Indexing so many takes minutes. A longer backlog mustn't hold up retention and erasure."""


@dataclass
class Report:
    embedded: int = 0
    merged: int = 0
    contradicted: int = 0
    indexes: int = 0
    expired: int = 0

    def __str__(self) -> str:
        return (
            f"Texts embedded: {self.embedded}. Duplicates merged: {self.merged}. "
            f"Contradicted facts retired: {self.contradicted}. Indexes rebuilt: {self.indexes}."
        ) + (f" Old turns and facts deleted: {self.expired}." if self.expired else "")


class Upkeep:
    def __init__(
        self, database: Database, encoder: Encoder, filter_: Filter, days_kept: float | None = None
    ) -> None:
        self._database = database
        self._encoder = encoder
        self._filter = filter_
        self._days_kept = days_kept

    async def run_if_idle(self) -> Report | None:
        """Does what has fallen due, unless another process is doing it already."""
        async with self._database.exclusively(Lock.UPKEEP, wait=False) as held:
            return await self._run(force=False) if held else None

    async def run_now(self) -> Report:
        """Does what has fallen due, and rebuilds every index whether it has changed or not."""
        async with self._database.exclusively(Lock.UPKEEP):
            return await self._run(force=True)

    async def _run(self, *, force: bool) -> Report:
        report = Report()
        async with self._database.transaction() as stores:
            await stores.inbox.expire_receipts()
        await self._expire(report)
        await self._scrub()
        report.embedded = await embed_stale(self._database, self._encoder)
        await self._tidy_facts(report)
        limit = None if force else _TURNS_A_RUN
        report.embedded += await index_turns(self._database, self._encoder, limit)
        report.indexes = await rebuild_indexes(
            self._database, self._encoder.name, self._encoder.dimensions, force=force
        )
        return report

    async def _expire(self, report: Report) -> None:
        while self._days_kept:
            async with self._database.transaction() as stores:
                gone = await stores.retention.expire(timedelta(self._days_kept), _DELETED_AT_ONCE)
            if not gone:
                return
            report.expired += gone

    async def _scrub(self) -> None:
        try:
            await scrub_if_due(self._database)
        except asyncpg.PostgresError as error:  # The other steps need less room, and can go on.
            log.error(
                "Can't clear erased rows from the database's files yet: %s", type(error).__name__
            )

    async def _tidy_facts(self, report: Report) -> None:
        after_id = 0
        while True:
            async with self._database.transaction() as stores:
                batch = await stores.facts.unchecked(after_id, _BATCH)
            if not batch:
                return
            # Canon that came while this job ran must be found before its version counts as checked.
            report.embedded += await embed_stale(self._database, self._encoder)
            for fact, persona in batch:
                reason = await self._reason_to_retire(fact, persona)
                async with self._database.transaction() as stores:
                    await stores.personas.snapshot(persona)
                    await stores.facts.mark_checked(fact.id, persona.version)
                    if reason:
                        await stores.facts.retire([fact.id], reason)
                report.merged += reason is Retirement.DUPLICATE
                report.contradicted += reason is Retirement.CONTRADICTED
                after_id = fact.id

    async def _reason_to_retire(self, fact: StoredFact, persona: Persona) -> Retirement | None:
        """Returns why a fact must give way to canon or to an older fact, if it must.

        A user's fact gives way only if it says nothing new.
        """
        assert fact.conversation_id is not None
        scope = Scope(
            persona.id,
            fact.conversation_id,
            fact.speaker_id,
            persona.language,
            before_fact_id=fact.id,
        )
        recall = StoredRecall(self._database, scope, self._encoder.name)
        of_user = fact.kind is FactKind.USER
        kinds = [Kind.USER] if of_user else OWN
        speaker = "" if of_user else persona.name
        verdict = await asyncio.to_thread(
            self._filter.check_memory, str(fact), recall, kinds, speaker=speaker
        )
        if not verdict.conflicts:
            return Retirement.DUPLICATE if verdict.restates else None
        if of_user:
            return None
        if fact.checked_version:  # What it has stood beside until now is no reason to retire it.
            async with self._database.autocommit() as stores:
                known = await stores.personas.canon_at(persona, fact.checked_version)
            new = (it for it in verdict.conflicts if it.kind is Kind.CANON and str(it) not in known)
            verdict = replace(verdict, conflicts=tuple(new))
        refuted = await asyncio.to_thread(Arbiter(self._filter).is_refuted, str(fact), verdict)
        return Retirement.CONTRADICTED if refuted else None
