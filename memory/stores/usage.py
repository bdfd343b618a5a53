"""How much the bot is used, and how well it does."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sqlalchemy import CTE, JSON, ColumnElement, true
from sqlalchemy import select as select_columns
from sqlmodel import col, func, select
from sqlmodel.sql.expression import SelectOfScalar

from memory.stores.store import Store
from memory.tables.chats import MemberRating, StoredConversation, StoredTurn, trace_field


@dataclass(frozen=True)
class UsageReport:
    chats: int
    people: int
    turns: int
    blocked: int
    """Drafts and made-up facts that the filter stopped."""
    turns_with_blocks: int
    liked: int
    disliked: int
    median_ms: int | None
    p95_ms: int | None
    routes: dict[str, int]
    safeguards: dict[str, int]
    """Answers out of character, by concern."""


class Usage(Store):
    async def figures(self, period: timedelta | None = None) -> UsageReport:
        """Counts over the stored turns, including those that were taken back."""
        recent = col(StoredTurn.created_at) >= func.now() - period if period else true()
        turns = _without_texts(recent)
        turn = turns.c
        others = select(MemberRating.rating).join(StoredTurn).where(recent).cte()

        def thumbs(rating: int) -> ColumnElement[int]:
            members = select(func.count()).where(others.c.rating == rating).scalar_subquery()
            return func.count().filter(turn.rating == rating) + members

        def distinct(values: SelectOfScalar[Any]) -> ColumnElement[int]:
            """By hash, where `count(DISTINCT)` would sort every turn."""
            [value] = values.distinct().correlate(None).subquery().c
            return select(func.count(value)).scalar_subquery()

        def counts(value: ColumnElement[str]) -> ColumnElement[Any]:
            each = select(value, func.count()).where(value.is_not(None)).group_by(value)
            pairs = func.json_object_agg(*each.order_by(value).correlate(None).subquery().c)
            found = func.coalesce(pairs, func.json_build_object(), type_=JSON)
            return select(found).scalar_subquery()

        active = col(StoredConversation.id).in_(select(turn.conversation_id).correlate(None))
        totals = select_columns(
            distinct(select(StoredConversation.chat_id).where(active)).label("chats"),
            distinct(select(turn.speaker_id)).label("people"),
            func.count().label("turns"),
            func.coalesce(func.sum(turn.blocks), 0).label("blocked"),
            func.count().filter(turn.blocks > 0).label("turns_with_blocks"),
            thumbs(1).label("liked"),
            thumbs(-1).label("disliked"),
            func.percentile_disc(0.5).within_group(turn.ms).label("median_ms"),
            func.percentile_disc(0.95).within_group(turn.ms).label("p95_ms"),
            counts(turn.route).label("routes"),
            counts(turn.concern).label("safeguards"),
        ).select_from(turns)
        row = (await (await self._session.connection()).execute(totals)).mappings().one()
        return UsageReport(**row)


def _without_texts(wanted: ColumnElement[bool]) -> CTE:
    """Selects the few bytes of each turn that are counted, so that the table is read only once."""
    names = ("conversation_id", "speaker_id", "route", "ms", "rating")
    turns = select_columns(
        *(getattr(StoredTurn, name) for name in names),
        func.jsonb_array_length(trace_field("rejected")).label("blocks"),
        trace_field("safeguard").astext.label("concern"),
    )
    return turns.where(wanted).cte().prefix_with("MATERIALIZED")
