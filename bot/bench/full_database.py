"""Measures a turn without its models, and the recall of its searches, in a full database."""

from collections.abc import Awaitable, Callable, Sequence
from statistics import fmean, median

import numpy as np
from pgvector.asyncpg import register_vector

from agent.dialogue import Line, System, Vector
from agent.evaluation import Figures, sample
from agent.protocols import Encoder, Search
from agent.retrieval.queries import fact_vectors, reply_query
from agent.training.scenes import written_dialogues
from bot.bench.botapi import LoopbackTelegram
from bot.bench.deployment import running
from bot.bench.load import Users
from bot.bench.scripted import WordEncoder
from memory.database import Database
from memory.indexes import rebuild_indexes
from memory.locks import Lock
from memory.stores.vectors import Scope
from memory.tables.facts import FactKind

_SEEDS = 2000
_BLEND = np.array([1, 0.6, 0.3], np.float32)
_CANON_SHARE = 0.1
_FACTS_A_CHAT = 100
_FIRST_CHAT = 10_000
_TURNS = 60
_TOP = 10
_ENCODER = WordEncoder().name


async def measure_full_database(
    encoder: Encoder, messages: Sequence[str], facts: int, lines: int
) -> Figures:
    """Fills a database and measures it. A tenth of the facts are canon; other chats have 100 each.

    Embedding so many real texts would take a quarter of an hour, so each stored vector is a blend
    of three real ones. Recall is measured with the real encoder's queries for `messages`.
    """
    said = [u for dialogue in written_dialogues("en") for u in dialogue.utterances]
    stored_facts = _blends(encoder, [fact for u in said for fact in u.facts], facts)
    line_vectors = _blends(encoder, [u.text for u in said], lines)
    canon = stored_facts[: round(facts * _CANON_SHARE)]
    # The default system skips the bank when a fact passes. This one makes every search each turn.
    system = System.PERSONIFIER
    async with running(LoopbackTelegram(), 1, sends_per_second=0, system=system) as deployment:
        try:
            scope = await _fill(deployment.database, stored_facts, len(canon), line_vectors)
            waits = await Users(deployment.telegram).talk(_FIRST_CHAT - 1, range(_TURNS))
            async with deployment.database.autocommit() as stores:

                async def find_facts(query: Vector) -> list[str]:
                    kinds = [FactKind.CANON]
                    hits = await stores.vectors.nearest_facts(scope, _ENCODER, query, kinds, _TOP)
                    return [hit.text for hit in hits]

                async def find_lines(query: Vector) -> list[str]:
                    hits = await stores.vectors.nearest_replies("en", _ENCODER, query, _TOP)
                    return [text for text, _ in hits]

                asked = [[Line(message)] for message in messages]
                for_facts = fact_vectors(encoder, asked)
                for_lines = encoder.queries([reply_query(a, []) for a in asked], Search.REPLY)
                return {
                    "median turn without models, ms": median(waits),
                    "recall@10 of facts": await recall(find_facts, for_facts, canon),
                    "recall@10 of replies": await recall(find_lines, for_lines, line_vectors),
                }
        finally:
            await deployment.database.engine.dispose()


async def recall(
    find: Callable[[Vector], Awaitable[list[str]]], queries: Vector, vectors: Vector
) -> float:
    """Returns the share of the exact top rows that `find` gives. A row's text is its number."""
    shares = []
    for query in queries:
        exact = {str(row) for row in np.argsort(-(vectors @ query))[:_TOP]}
        shares.append(len(exact.intersection(await find(query))) / len(exact))
    return fmean(shares)


def _blends(encoder: Encoder, texts: Sequence[str], count: int) -> Vector:
    real = encoder.candidates(sample(sorted(set(texts)), min(_SEEDS, count), 0))
    random = np.random.default_rng(0)
    vectors = np.zeros((count, real.shape[1]), np.float32)
    for weight in _BLEND:
        vectors += weight * real[random.integers(len(real), size=count)]
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors


async def _fill(database: Database, facts: Vector, canon: int, lines: Vector) -> Scope:
    async with database.transaction() as stores:
        await stores.bank.remove("starter")
        conversations = []
        for number in range(len(facts) // _FACTS_A_CHAT + 1):
            chat = await stores.chats.in_telegram(_FIRST_CHAT + number)
            persona = await stores.chats.persona(chat)
            conversations.append((await stores.chats.conversation(chat, persona)).id)

    def place(row: int) -> tuple[str, int | None, int | None]:
        if row < canon:
            return FactKind.CANON.value, persona.id, None
        return FactKind.IMPROVISED.value, None, conversations[row // _FACTS_A_CHAT]

    embedded = ["text", "embedding", "encoder"]
    connection = await database.connect()
    try:
        await register_vector(connection)
        await connection.execute("DELETE FROM fact")  # The persona's own would count as misses.
        await connection.copy_records_to_table(
            "fact",
            columns=[*embedded, "checked_version", "kind", "persona_id", "conversation_id"],
            records=(
                (str(i), v, _ENCODER, persona.version, *place(i)) for i, v in enumerate(facts)
            ),
        )
        await connection.copy_records_to_table(
            "bank_line",
            columns=[*embedded, "language", "source"],
            records=((str(i), vector, _ENCODER, "en", "bench") for i, vector in enumerate(lines)),
        )
    finally:
        await connection.close()
    async with database.exclusively(Lock.UPKEEP):
        await rebuild_indexes(database, _ENCODER, facts.shape[1])
    return Scope(persona.id, conversations[0], None, "en")
