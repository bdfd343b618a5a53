"""Adding to canon: a fact goes in at once, unless it contradicts what is there."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from agent.agent import Agent
from agent.dialogue import Fact, Kind, NewFact
from agent.notebook import Notebook
from agent.protocols import Recall
from bot.personas.capacity import within_limits
from bot.turn.recall import StoredRecall, embed_stale
from memory.database import Database
from memory.sheet import handle
from memory.stores import Stores
from memory.stores.personas import canon_fact
from memory.stores.vectors import Scope
from memory.tables.facts import CanonFact, Proposal, Retirement, StoredFact
from memory.tables.personas import Persona

_NO_CONVERSATION = 0


class Decision(StrEnum):
    """Which side of a contradiction stands."""

    NEW = "new"
    OLD = "old"
    BOTH = "both"


@dataclass
class Change:
    added: list[StoredFact] = field(default_factory=list)
    removed: list[CanonFact] = field(default_factory=list)
    held: list[Proposal] = field(default_factory=list)


class Canon:
    """One persona's canon, changed through the caller's `stores`."""

    def __init__(self, stores: Stores, persona: Persona) -> None:
        self._stores = stores
        self._persona = persona

    async def offer(
        self,
        facts: Sequence[Fact],
        database: Database,
        agent: Agent,
        *,
        instead_of: CanonFact | None = None,
        source: StoredFact | None = None,
    ) -> Change:
        """Adds `facts`, and holds back as proposals those that contradict the rest of canon.

        Each is also compared with those before it. `source` is the improvised fact that they are
        promoted from.
        """
        outgoing = [instead_of.id] if instead_of else []
        source_id = source.id if source else None
        clear, disputed = await self._check(facts, outgoing, database, agent)
        async with within_limits(self._stores, self._persona):
            await self._record_origins(facts, instead_of, source)
            change = await self._apply(clear, outgoing, source_id) if clear else Change()
        ids = {handle(str(it)): it.id for it in await self._stores.personas.canon(self._persona)}
        for fact, rivals in disputed:
            found = (it.id or ids.get(handle(str(it))) for it in rivals)
            proposal = Proposal(
                persona_id=self._persona.id,
                key=fact.key,
                text=fact.text,
                against=list(dict.fromkeys([*filter(None, found), *outgoing])),
                source_id=source_id,
                edited_id=instead_of.id if instead_of else None,
            )
            change.held.append(await self._stores.reviews.propose(proposal))
        return change

    async def decide(
        self, proposal: Proposal, decision: Decision, database: Database, agent: Agent
    ) -> Change:
        """Closes a proposal. It stays open if that would pass a limit, or if canon has since
        gained a fact that it contradicts, such as that of another proposal.
        """
        fact = Fact(proposal.text, key=proposal.key)
        if decision is not Decision.OLD:
            _, disputed = await self._check([fact], proposal.against, database, agent)
            if unseen := [it.id for _, rivals in disputed for it in rivals if it.id]:
                proposal.against = [*proposal.against, *unseen]
                return Change(held=[proposal])
        async with within_limits(self._stores, self._persona):
            await self._stores.reviews.close(proposal)
            if decision is Decision.OLD:
                return Change()
            edited = [proposal.edited_id] if proposal.edited_id else []
            outgoing = proposal.against if decision is Decision.NEW else edited
            return await self._apply([fact], outgoing, proposal.source_id)

    async def _check(
        self, facts: Sequence[Fact], outgoing: Sequence[int], database: Database, agent: Agent
    ) -> tuple[list[Fact], list[tuple[Fact, list[Fact]]]]:
        """Returns the facts that are clear, and the others with those that they contradict."""
        scope = Scope(self._persona.id, _NO_CONVERSATION, None, self._persona.language)
        await embed_stale(database, agent.encoder, scope)
        recall = StoredRecall(database, scope, agent.encoder.name)
        known = {str(fact) for fact in await self._stores.personas.canon(self._persona)}
        clear: list[Fact] = []
        disputed, earlier = [], Notebook(agent.encoder, ())

        def conflicts(fact: Fact, among: Recall) -> list[Fact]:
            name = self._persona.name
            verdict = agent.filter.check_memory(str(fact), among, [Kind.CANON], speaker=name)
            return [
                it for it in verdict.conflicts if not (it.id in outgoing or _same_key(it, fact))
            ]

        def sort(fact: Fact) -> None:
            rivals = conflicts(fact, recall) + (conflicts(fact, earlier) if clear else [])
            if rivals and str(fact) not in known:
                disputed.append((fact, rivals))
            else:
                clear.append(fact)
                earlier.store([NewFact(fact, agent.encoder.candidates([str(fact)])[0])])

        for fact in facts:
            await asyncio.to_thread(sort, fact)
        return clear, disputed

    async def _record_origins(
        self, facts: Sequence[Fact], edited: CanonFact | None, source: StoredFact | None
    ) -> None:
        """Notes whose words the facts may hold, before any of them is in canon or in a proposal."""
        sources = self._stores.sources
        lines = [canon_fact(self._persona, fact.key, fact.text) for fact in facts]
        if source:
            await sources.record(lines, await sources.of_improvised(source))
        if edited:
            await sources.record(lines, await sources.of_canon(edited))
        await sources.follow(lines)

    async def _apply(
        self, facts: Sequence[Fact], outgoing: Sequence[int], source_id: int | None
    ) -> Change:
        personas = self._stores.personas
        before = await personas.canon(self._persona)
        added = await personas.add_canon(
            self._persona,
            [fact.text for fact in facts if not fact.key],
            {fact.key: fact.text for fact in facts if fact.key},
            instead_of=outgoing,
        )
        if source_id:
            await self._stores.facts.retire([source_id], Retirement.PROMOTED)
        standing = {fact.id for fact in await personas.canon(self._persona)}
        return Change(added, [fact for fact in before if fact.id not in standing])


def _same_key(old: Fact, new: Fact) -> bool:
    """Tells whether `new` gives a key a new value. That is an edit, and so needs no decision."""
    return bool(old.key and new.key and handle(old.key) == handle(new.key))
