"""Fills a database, in SQL, as a hundred days of talk would have.

Texts come from the project's written dialogues, and vectors are random. Every turn has a trace, a
delivery and two passages, and one in three has a fact. All chats alternate on disk.
"""

import json
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from random import Random
from typing import Any

import numpy as np
from pgvector.asyncpg import register_vector

from agent.dialogue import Kind, Mode, Route, System
from agent.training.scenes import written_dialogues
from bot.bench.scripted import WordEncoder
from memory.bulk import loading
from memory.database import Database
from memory.tables.facts import CanonFact
from memory.trace import RejectedDraft, Trace, UsedFact

DAYS = 100
USUAL_TURNS = 200
ENCODER = WordEncoder()
"""The one that the vectors pass for, so that a scripted worker doesn't embed them again."""

TALKER = 1_000
"""Has a hundredth of all turns, in a private chat."""
MEMBERS = range(2_000, 2_010)
"""Share another hundredth, in a group."""
FIRST_USUAL = 10_000
"""They and those after them have `USUAL_TURNS` each, in private chats. One in twenty consents."""
_GROUP = -1_000
_LINES = 1999
"""Different exchanges. It is prime, so that every chat goes through them all."""

_LINE_TABLE = """
CREATE TEMPORARY TABLE line (
    number int PRIMARY KEY, message text, reply text, fact text, trace jsonb, embedding vector
) ON COMMIT DROP
"""
_PEOPLE = f"""
CREATE TEMPORARY TABLE speaker ON COMMIT DROP AS
SELECT {TALKER}::bigint AS id, {TALKER}::bigint AS telegram_id, {{turns}} / 100 AS turns
UNION ALL SELECT id, {_GROUP}, {{turns}} / 100 / {len(MEMBERS)}
FROM generate_series({MEMBERS[0]}, {MEMBERS[-1]}) id
UNION ALL SELECT id, id, {USUAL_TURNS}
FROM generate_series({FIRST_USUAL}, {FIRST_USUAL - 1} + {{turns}} * 49 / 50 / {USUAL_TURNS}) id;

INSERT INTO person (id, name, consented_at)
SELECT id, 'User ' || id, CASE WHEN id % 20 = 19 THEN now() END FROM speaker;
INSERT INTO chat (telegram_id, owner_id)
SELECT DISTINCT telegram_id, nullif(telegram_id, {_GROUP}) FROM speaker;
INSERT INTO conversation (chat_id, topic_id, persona_id) SELECT id, 0, {{persona}} FROM chat
"""
_TURNS = f"""
SELECT setseed(0);
CREATE TEMPORARY TABLE said ON COMMIT DROP AS
SELECT row_number() OVER (ORDER BY at) AS id, * FROM (
    SELECT conversation.id AS conversation_id, speaker.id AS speaker_id, telegram_id, position,
        (speaker.id * 211 + position) % {_LINES} AS number,
        now() - (1 - (position - random()) / turns) * interval '{DAYS} days' AS at,
        (ARRAY['user', NULL, NULL, 'improvised'])[position % 6 + 1] AS kind
    FROM speaker JOIN chat USING (telegram_id) JOIN conversation ON chat_id = chat.id,
        generate_series(1, turns) position
) unordered;
CREATE TEMPORARY TABLE piece ON COMMIT DROP AS
SELECT number, part, text, strip(to_tsvector('russian', text)) AS terms,
    embedding::halfvec AS half, binary_quantize(embedding) AS signs
FROM line, unnest(ARRAY[message, reply]) WITH ORDINALITY AS sides (text, part);
ANALYZE line, said, piece;

INSERT INTO turn (
    id, conversation_id, speaker_id, position, message, message_start, reply, persona_id,
    persona_version, route, mode, system, ms, trace, rating, encoder, sent_at, created_at
)
SELECT id, conversation_id, speaker_id, position, message, 0, reply, {{persona}}, {{version}},
    CASE WHEN id % 7 = 0 THEN '{Route.RETRIEVED}' ELSE '{Route.GENERATED}' END, '{Mode.HYBRID}',
    '{System.RETRIEVE_REFINE_KG}', 300 + id * 7919 % 5000, trace,
    CASE id % 101 WHEN 0 THEN -1 WHEN 1 THEN 1 END, '{ENCODER.name}', at, at
FROM said JOIN line USING (number);
INSERT INTO delivery (telegram_chat_id, message_id, turn_id) SELECT telegram_id, -id, id FROM said;
INSERT INTO passage
SELECT id, part, conversation_id, speaker_id, position, at, part = 2, text, terms, half, signs,
    '{ENCODER.name}'
FROM said JOIN piece USING (number);
INSERT INTO fact (
    kind, text, embedding, encoder, conversation_id, speaker_id, turn_id, checked_version,
    said_at, created_at
)
SELECT kind, fact, embedding, '{ENCODER.name}', conversation_id, speaker_id, id, {{version}}, at, at
FROM said JOIN line USING (number) WHERE kind IS NOT NULL;
SELECT setval(pg_get_serial_sequence('turn', 'id'), max(id)) FROM said
"""
# Erasure follows facts through traces, so in the long chats each turn uses the last that it may.
_FACTS_USED = f"""
UPDATE turn SET trace = jsonb_insert(trace, '{{used, 0}}', jsonb_build_object(
    'id', fact.id, 'kind', fact.kind, 'text', fact.text, 'score', 12.5
))
FROM (
    SELECT id, max(id) FILTER (WHERE kind = 'improvised') OVER (
        PARTITION BY conversation_id ORDER BY id ROWS UNBOUNDED PRECEDING EXCLUDE CURRENT ROW
    ) AS source_id
    FROM said WHERE speaker_id < {FIRST_USUAL}
) later JOIN fact ON fact.turn_id = source_id
WHERE turn.id = later.id
"""


async def fill(database: Database, turns: int) -> None:
    """Adds about so many turns with the default persona."""
    async with database.transaction() as stores:
        persona = await stores.personas.default()
        version = await stores.personas.snapshot(persona)
        canon = await stores.personas.canon(persona)
    given = {"turns": turns, "persona": persona.id, "version": version}
    connection = await database.connect()
    try:
        await register_vector(connection)
        async with connection.transaction():
            await connection.execute(f"SET LOCAL work_mem = '128MB'; {_LINE_TABLE}")
            await connection.copy_records_to_table("line", records=_lines(canon))
            await connection.execute(_PEOPLE.format_map(given))
            async with loading(connection, ("turn", "delivery", "passage", "fact")):
                await connection.execute(_TURNS.format_map(given))
            await connection.execute(_FACTS_USED)
        await connection.execute("VACUUM ANALYZE")
        await connection.execute("CHECKPOINT")
    finally:
        await connection.close()


@cache
def written_facts() -> list[str]:
    said = (it for dialogue in written_dialogues("en") for it in dialogue.utterances)
    # In a persona's file, a line with a colon would be an entry of the profile.
    return sorted({fact for it in said for fact in it.facts if ":" not in fact})


def _lines(canon: Sequence[CanonFact]) -> Iterator[tuple[Any, ...]]:
    random = Random(0)
    pairs = [pair for it in written_dialogues("en") for pair in pairwise(it.utterances)]
    facts = random.sample(written_facts(), _LINES)
    vectors = np.random.default_rng(0).standard_normal((_LINES, ENCODER.dimensions), np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    for number, (message, reply) in enumerate(random.sample(pairs, _LINES)):
        trace = json.dumps(_trace(canon, random).model_dump())
        yield number, message.text, reply.text, facts[number], trace, vectors[number]


def _trace(canon: Sequence[CanonFact], random: Random) -> Trace:
    used = [
        UsedFact(
            id=fact.id, kind=Kind.CANON, text=str(fact), score=round(random.uniform(11, 16), 2)
        )
        for fact in random.sample(canon, 3)
    ]
    draft = RejectedDraft(text=random.choice(written_facts()), against=used[0].text, score=0.9)
    stages = ("listen", "retrieve", "generate", "check")
    return Trace(
        used=used,
        rejected=[draft] * (random.random() < 0.1),
        models={role: f"{role}+0123456789" for role in ("generator", "encoder", "checker")},
        timings={stage: round(random.uniform(20, 200), 1) for stage in stages},
        reviewable=True,
    )
