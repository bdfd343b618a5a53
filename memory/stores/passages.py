"""Indexing turns, and nominating their passages for a question by words and by meaning."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import any_, text
from sqlmodel import col, delete, select, update

from memory.columns import storable
from memory.stores.store import Store, ids
from memory.stores.vectors import Scope, Vector
from memory.tables.chats import StoredTurn
from memory.tables.passages import StoredPassage

# The `russian` configuration stems Latin words as English, and Cyrillic ones as Russian.
_ADD = text("""
INSERT INTO passage
SELECT turn.id, part, conversation_id, speaker_id, position, sent_at, by_bot, piece,
       strip(to_tsvector('russian', words)), vector, binary_quantize(vector), turn.encoder
FROM turn, unnest(
    CAST(:by_bot AS bool[]), CAST(:pieces AS text[]), CAST(:words AS text[]),
    CAST(CAST(:vectors AS text[]) AS halfvec[])
) WITH ORDINALITY AS given (by_bot, piece, words, vector, part)
WHERE turn.id = :turn_id
""")
_OWN = "conversation_id = :conversation_id AND speaker_id = :speaker_id AND position <= :among"
_TIMELY = "coalesce(sent_at >= :since AND sent_at < :until, false)"
_VECTOR = "(SELECT vector FROM sought)"
_COSINE = f"CASE WHEN encoder = :encoder THEN -(embedding <#> {_VECTOR}) ELSE 0 END"
_DISTANCE = "signs <~> (SELECT signs FROM sought)"
_SEARCH = text(f"""
WITH asked AS MATERIALIZED (
    SELECT number - 1 AS number, plainto_tsquery('russian', word) AS query
    FROM unnest(CAST(:words AS text[])) WITH ORDINALITY AS given (word, number)
), sought AS MATERIALIZED (
    SELECT vector, binary_quantize(vector) AS signs, last, 1 + last / :sample AS stride
    FROM CAST(CAST(:vector AS text) AS halfvec) AS vector,
        (SELECT max(position) AS last FROM passage WHERE {_OWN}) own
), sample AS MATERIALIZED (
    SELECT terms, CASE WHEN encoder = :encoder THEN {_DISTANCE} END AS distance FROM passage
    WHERE {_OWN} AND position = ANY (ARRAY(SELECT generate_series(last, 1, -stride) FROM sought))
), common AS MATERIALIZED (
    SELECT number, stride * count(*) AS count FROM sought, asked JOIN sample ON terms @@ query
    GROUP BY number, stride HAVING stride * count(*) > :common
), estimated AS MATERIALIZED (
    SELECT stride * (SELECT count(*) FROM sample) AS total, coalesce(
        (SELECT distance FROM sample ORDER BY distance OFFSET 2 * :shortlist / stride LIMIT 1),
        'Infinity'
    ) AS radius, (
        SELECT CAST(string_agg(CAST(query AS text), ' | ') AS tsquery) FROM asked
        WHERE numnode(query) > 0 AND number NOT IN (SELECT number FROM common)
    ) AS rare_words
    FROM sought
), read AS MATERIALIZED (
    SELECT position, part, {_TIMELY} AS timely, terms,
        CASE WHEN encoder = :encoder THEN {_DISTANCE} END AS distance
    FROM passage
    WHERE {_OWN} AND (
        terms @@ (SELECT rare_words FROM estimated) OR {_TIMELY}
        OR CASE WHEN encoder = :encoder THEN {_DISTANCE} <= (SELECT radius FROM estimated) END
    )
), hits AS MATERIALIZED (
    SELECT position, part, timely, number FROM read JOIN asked ON terms @@ query
), counts AS MATERIALIZED (
    SELECT number, query, count,
        ln((SELECT total + 1.0 FROM estimated) / CAST(count AS float8)) AS rarity
    FROM asked JOIN (
        SELECT number, max(count) AS count
        FROM (SELECT number, count(*) FROM hits GROUP BY number UNION ALL TABLE common) either
        GROUP BY number
    ) found USING (number)
), shortlist AS (
    (SELECT position, part FROM read WHERE distance >= 0 ORDER BY distance LIMIT :shortlist)
    UNION (
        SELECT position, part FROM read WHERE distance >= 0 AND timely
        ORDER BY distance LIMIT :shortlist
    ) UNION (
        SELECT position, part FROM hits JOIN counts USING (number) GROUP BY position, part, timely
        ORDER BY sum(rarity) * (1 + CAST(timely AS int)) DESC, position DESC LIMIT :shortlist
    )
), placed AS (
    SELECT position, row_number() OVER (PARTITION BY by_bot, timely ORDER BY score DESC) AS place
    FROM shortlist s, LATERAL (
        SELECT by_bot, {_TIMELY} AS timely, :meaning * {_COSINE}
            + (SELECT coalesce(sum(rarity), 0) FROM counts WHERE terms @@ query) AS score
        FROM passage WHERE {_OWN} AND position = s.position AND part = s.part LIMIT 1
    ) scored
)
SELECT turn_id, position, part, by_bot, text, sent_at, {_COSINE},
    ARRAY(SELECT number FROM asked WHERE terms @@ query),
    (SELECT total FROM estimated),
    ARRAY(SELECT coalesce(count, 0) FROM asked LEFT JOIN counts USING (number) ORDER BY number)
FROM passage
WHERE {_OWN} AND position = ANY (ARRAY(
    SELECT DISTINCT position + step FROM placed, generate_series(-1, 1) AS step
    WHERE place <= :nominees
))
""")
"""Reads the index once for a shortlist, by the signs of the vectors and by rare words. The best of
that by whole vectors and words together are nominated, for each side and within and outside the
period. Each further pass would cost as much again, so a sample of the exchanges tells how many
passages there are, within what distance twice a shortlist of them lie, and which words are common.
"""
_SAMPLE = 1000
"""Exchanges. A shorter conversation is its own sample."""
_COMMON = 700
"""Passages. A word that more have brings none onto the shortlist by itself."""
_SHORTLIST = 600
_NOMINEES = 60


class Piece(NamedTuple):
    """A passage to store."""

    by_bot: bool
    text: str
    words: str
    vector: Vector


class Nominee(NamedTuple):
    turn_id: int
    position: int
    part: int
    by_bot: bool
    text: str
    sent_at: datetime
    cosine: float
    words: list[int]
    """The places, among the question's words, of those that it has."""
    total: int
    """How many passages were searched. In a long conversation it is an estimate."""
    word_counts: list[int]
    """How many of those have each of the question's words."""


class Passages(Store):
    async def add(self, turn: StoredTurn, pieces: Sequence[Piece]) -> None:
        """Indexes a turn that has no passages, and whose `encoder` made these vectors."""
        if pieces:
            by_bot, texts, words, vectors = map(list, zip(*pieces, strict=True))
            given = {"by_bot": by_bot, "pieces": storable(texts), "words": storable(words)}
            given |= {"vectors": [_literal(vector) for vector in vectors]}
            await (await self._session.connection()).execute(_ADD, {**given, "turn_id": turn.id})

    async def unindexed(self, encoder: str, limit: int) -> Sequence[StoredTurn]:
        """Returns turns that this encoder hasn't indexed. Those that none has come first."""
        indexed_by = col(StoredTurn.encoder)
        for other in (indexed_by < encoder, indexed_by > encoder):
            query = select(StoredTurn).where(other).order_by(indexed_by).limit(limit)
            if found := (await self._session.exec(query)).all():
                return found
        return []

    async def replace(self, turn: StoredTurn, pieces: Sequence[Piece], encoder: str) -> None:
        """Indexes a turn anew, unless it was taken back or lost words while it was embedded."""
        unchanged = update(StoredTurn).filter_by(
            id=turn.id, reply=turn.reply, withdrawn=turn.withdrawn, forgotten=turn.forgotten
        )
        done = await self._session.exec(
            unchanged.values(encoder=encoder).execution_options(synchronize_session=False)
        )
        if done.rowcount:
            await self.drop([turn.id])
            await self.add(turn, pieces)

    async def drop(self, turn_ids: Collection[int]) -> None:
        await self._session.exec(
            delete(StoredPassage).where(col(StoredPassage.turn_id) == any_(ids("turns"))),
            params={"turns": list(turn_ids)},
            execution_options={"synchronize_session": False},
        )

    async def drop_all(self, conversation_id: int, speaker_id: int) -> None:
        await self._session.exec(
            delete(StoredPassage).filter_by(conversation_id=conversation_id, speaker_id=speaker_id),
            execution_options={"synchronize_session": False},
        )

    async def nominate(
        self,
        scope: Scope,
        encoder: str,
        words: Sequence[str],
        vector: Vector,
        meaning: float,
        among: int,
        period: tuple[datetime, datetime] | None,
    ) -> list[Nominee]:
        """Returns the passages of the likeliest exchanges and of those next to them.

        `meaning` weighs a cosine against a word's rarity. As many again come from `period`.
        Passages of another encoder are found by their words.
        """
        since, until = period or (None, None)
        wanted = {
            "conversation_id": scope.conversation_id,
            "speaker_id": scope.speaker_id,
            "among": among,
            "encoder": encoder,
            "words": storable(words),
            "vector": _literal(vector),
            "meaning": meaning,
            "since": since,
            "until": until,
            "shortlist": _SHORTLIST,
            "sample": _SAMPLE,
            "common": _COMMON,
            "nominees": _NOMINEES,
        }
        rows = await (await self._session.connection()).execute(_SEARCH, wanted)
        return list(map(Nominee._make, rows))


def _literal(vector: Vector) -> str:
    return f"[{','.join(f'{number:.5g}' for number in vector.tolist())}]"
