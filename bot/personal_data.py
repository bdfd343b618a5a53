"""Everything that is held on one person, as the file that /mydata sends."""

import asyncio
import json
from collections import defaultdict
from collections.abc import Collection
from io import BytesIO
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from memory.stores import Stores
from memory.tables.chats import StoredTurn
from memory.tables.facts import FactKind, StoredFact
from memory.tables.studies import Invitation, Study

_NAME = "my-data.json"
_NOTICE_TIMES = {"counted_from", "last_talk"}
_PLAIN_BYTES = 20 * 2**20
"""A larger file is zipped, well before it would reach Telegram's limit."""

Json = dict[str, Any]


async def personal_data_file(stores: Stores, person_id: int) -> tuple[str, bytes]:
    """Returns the name and contents of the file."""
    person = await stores.people.meet(person_id)
    facts = await stores.people.facts(person_id)
    own = {fact.id for fact in facts}
    facts_in: defaultdict[int | None, list[Json]] = defaultdict(list)
    for fact in facts:
        facts_in[fact.conversation_id].append(_fact(fact))
    conversations = [
        {
            "chat": chat.telegram_id,
            "topic": conversation.topic_id or None,
            "persona": persona.name,
            "turns": [
                _turn(turn, own, in_group=chat.owner_id is None)
                for turn in await stores.people.turns(person_id, conversation.id)
            ],
            "facts": facts_in[conversation.id],
        }
        for conversation, chat, persona in await stores.people.conversations(person_id)
    ]
    plan = await stores.check_ins.plan(person_id)
    held = {
        "person": person.model_dump(mode="json"),
        "access": (await stores.standings.of([person_id])).get(person_id),
        "conversations": conversations,
        "facts_promoted_to_canon": facts_in[None],
        "conversation_ratings": [
            it.model_dump() for it in await stores.ratings.given_by(person_id)
        ],
        "ratings_of_replies_to_others": [
            it.model_dump() for it in await stores.ratings.of_replies_to_others(person_id)
        ],
        "studies": [_invitation(*it) for it in await stores.studies.invitations_of(person_id)],
        "ai_notices": [
            {"chat": chat.telegram_id, **row.model_dump(mode="json", include=_NOTICE_TIMES)}
            for chat, row in await stores.disclosures.of_person(person_id)
        ],
        "reminders": [
            it.model_dump(mode="json", exclude={"conversation_id", "speaker_id"})
            for it in await stores.reminders.of_person(person_id)
        ],
        "check_ins": plan and plan.model_dump(mode="json", exclude={"person_id"}),
        "waiting_for_an_answer": [_own_text(raw) for raw in await stores.people.waiting(person_id)],
        "unanswered": [message.text for message in await stores.unanswered.of_person(person_id)],
    }
    return await asyncio.to_thread(_pack, held)


def _turn(turn: StoredTurn, own: Collection[int], *, in_group: bool) -> Json:
    """Describes a turn. In a group, it leaves out facts that came of other people's messages."""
    trace = turn.trace
    if in_group:
        used = [it for it in trace.used if it.id in own or it.kind == FactKind.CANON]
        trace = trace.model_copy(update={"used": used, "rejected": []})
    internal = {"conversation_id", "speaker_id", "persona_id", "message_start", "encoder", "trace"}
    return turn.model_dump(mode="json", exclude=internal) | {"trace": trace.model_dump()}


def _fact(fact: StoredFact) -> Json:
    shown = {"id", "kind", "text", "turn_id", "said_at", "created_at", "retired_at", "retirement"}
    return fact.model_dump(mode="json", include=shown)


def _invitation(study: Study, invitation: Invitation) -> Json:
    own = invitation.model_dump(mode="json", exclude={"study_id", "person_id"})
    return {"name": study.name, "consent_text": study.consent_text, **own}


def _own_text(update: Json) -> Json:
    """Returns an update's text, without the message that it replies to, which is someone else's."""
    message = update.get("message") or update.get("edited_message") or {}
    text = message.get("text") or message.get("caption")
    return {"chat": message.get("chat", {}).get("id"), "text": text}


def _pack(held: Json) -> tuple[str, bytes]:
    contents = json.dumps(held, ensure_ascii=False, indent=1).encode()
    if len(contents) <= _PLAIN_BYTES:
        return _NAME, contents
    with ZipFile(packed := BytesIO(), "w", ZIP_DEFLATED) as archive:
        archive.writestr(_NAME, contents)
    return "my-data.zip", packed.getvalue()
