"""People's ratings of replies and of whole conversations, and their sums by arm."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import insert
from sqlmodel import col, delete, func, select, update

from memory.stores.reviews import REVIEWABLE
from memory.stores.store import Store
from memory.stores.studies import of_study
from memory.tables.chats import MemberRating, StoredTurn, trace_field
from memory.tables.studies import ConversationRating, Study

_ARM = trace_field("arm").astext
_THUMBS_DOWN: Any = sa.union(
    select(StoredTurn.id).filter_by(rating=-1).correlate(None),
    select(MemberRating.turn_id).filter_by(rating=-1),
)
# As an array, so that they are looked up by id and no plan reads every turn.
_DISLIKED = REVIEWABLE & (col(StoredTurn.id) == sa.any_(func.array(_THUMBS_DOWN.scalar_subquery())))


@dataclass
class ArmRatings:
    conversations: int = 0
    turns: int = 0
    up: int = 0
    down: int = 0
    liked: list[float] = field(default_factory=list)
    """The share of thumbs up in each conversation that has thumbs."""
    whole: list[ConversationRating] = field(default_factory=list)
    """Each person's latest rating of each conversation."""


class Ratings(Store):
    async def rate_reply(self, turn: StoredTurn, person_id: int, rating: int | None) -> None:
        """Sets a person's thumb on a reply to 1 or -1, or takes it back."""
        theirs = {"turn_id": turn.id, "person_id": person_id}
        if person_id == turn.speaker_id:
            turn.rating = rating
            await self._session.exec(update(StoredTurn).filter_by(id=turn.id).values(rating=rating))
        elif rating is None:
            await self._session.exec(delete(MemberRating).filter_by(**theirs))
        else:
            row = insert(MemberRating).values(**theirs, rating=rating)
            await self._session.exec(
                row.on_conflict_do_update(index_elements=list(theirs), set_={"rating": rating})
            )

    async def of_replies_to_others(self, person_id: int) -> Sequence[MemberRating]:
        theirs = select(MemberRating).filter_by(person_id=person_id)
        return (await self._session.exec(theirs.order_by(col(MemberRating.turn_id)))).all()

    async def count_disliked(self) -> int:
        return (await self._session.exec(select(func.count()).where(_DISLIKED))).one()

    async def disliked(self, newer: int) -> StoredTurn | None:
        """Returns the reviewable turn with a thumb down that has so many `newer` ones."""
        query = select(StoredTurn).where(_DISLIKED).order_by(col(StoredTurn.id).desc())
        return (await self._session.exec(query.offset(newer).limit(1))).first()

    async def rate_conversation(self, turn: StoredTurn, scores: Mapping[str, int]) -> None:
        row = insert(ConversationRating).values(turn_id=turn.id, **scores)
        await self._session.exec(row.on_conflict_do_update(index_elements=["turn_id"], set_=scores))

    async def given_by(self, person_id: int) -> Sequence[ConversationRating]:
        theirs = select(ConversationRating).join(StoredTurn).filter_by(speaker_id=person_id)
        return (await self._session.exec(theirs.order_by(col(StoredTurn.id)))).all()

    async def of_arms(self, arms: Collection[str]) -> dict[str | None, ArmRatings]:
        return await self._by_arm(_ARM.in_(arms))

    async def of_study(self, study: Study) -> dict[str | None, ArmRatings]:
        """Covers the participants' turns while it ran. Those in no split are under None."""
        return await self._by_arm(of_study(study.id))

    async def _by_arm(self, wanted: sa.ColumnElement[bool]) -> dict[str | None, ArmRatings]:
        """Counts replies that were retried or reset too, or a thumb down would often vanish."""
        names = ("id", "conversation_id", "speaker_id", "rating")
        columns = (getattr(StoredTurn, name) for name in names)
        turns = sa.select(_ARM.label("arm"), *columns).where(wanted).subquery()
        arm, turn_id, conversation_id, speaker_id, rating = turns.c
        found: defaultdict[str | None, ArmRatings] = defaultdict(ArmRatings)
        counts = select(
            arm, func.count(), func.count().filter(rating == 1), func.count().filter(rating == -1)
        )
        for label, size, up, down in await self._session.exec(
            counts.group_by(arm, conversation_id)
        ):
            totals = found[label]
            totals.conversations += 1
            totals.turns += size
            totals.up += up
            totals.down += down
            totals.liked += [up / (up + down)] if up or down else []
        rated = select(arm, conversation_id, speaker_id, ConversationRating).where(
            ConversationRating.turn_id == turn_id
        )
        rows = await self._session.exec(rated.order_by(turn_id))
        for (label, *_), scores in {tuple(row[:3]): row[3] for row in rows}.items():
            found[label].whole.append(scores)
        return dict(found)
