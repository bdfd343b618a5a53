"""A small database with a row in every table."""

import numpy as np

from memory.sheet import Sheet
from memory.stores.passages import Piece
from memory.tables.chats import Access, Standing, StoredTurn
from memory.tables.erasure import Erased, HiddenName, Source
from memory.tables.facts import FactKind, Proposal, StoredFact
from memory.tables.queues import Incoming, Outgoing, UnansweredMessage
from memory.tables.reminders import Reminder
from memory.trace import Trace

ANN = 7_000_000_001
MESSAGE = "Я живу в Казани 🐐\n\\N\t'quoted' \\"
VECTOR = np.array([0.6, 0.8], np.float32)


async def fill(database):
    async with database.transaction() as stores:
        sheet = Sheet("Nurse", "en", "Hi", {"age": "41"}, ["I work nights."])
        persona, _ = await stores.personas.save(sheet)
        await stores.personas.make_default(persona)
        await stores.bank.add([("en", "Hello!")], "starter")
        await stores.options.set("seeded", True)
        await stores.people.meet(ANN, "Ann")
        chat = await stores.chats.in_telegram(ANN)
        await stores.chats.assign(persona, chat)
        turn = StoredTurn(
            conversation_id=(await stores.chats.conversation(chat, persona)).id,
            speaker_id=ANN,
            position=1,
            message=MESSAGE,
            reply="I have a cat.",
            persona_id=persona.id,
            persona_version=await stores.personas.snapshot(persona),
            route="generated",
            mode="hybrid",
            system="retrieve-refine-kg",
            ms=1000,
            trace=Trace(),
            encoder="sample",
        )
        await stores.turns.record(turn)
        await stores.passages.add(turn, [Piece(True, turn.reply, turn.reply, VECTOR)])
        await stores.turns.note_delivery(turn.id, ANN, 2)
        for kind, text in [(FactKind.USER, "Я живу в Казани"), (FactKind.IMPROVISED, turn.reply)]:
            fact = StoredFact(kind=kind, text=text, embedding=VECTOR, encoder="sample")
            await stores.facts.learn(fact, turn)
        stores.session.add(Access(telegram_id=ANN, standing=Standing.ALLOWED))
        stores.session.add(Proposal(persona_id=persona.id, text="I work days.", against=[]))
        stores.session.add(Source(persona_id=persona.id, line="I work days.", person_id=ANN))
        stores.session.add(HiddenName(chat_id=chat.id, digest="digest"))
        await stores.tombstones.add(Erased.PERSON, ["digest"])
        await stores.unanswered.keep(
            UnansweredMessage(conversation_id=turn.conversation_id, speaker_id=ANN, text="Hello?")
        )
        await stores.disclosures.made(chat, ANN, turn.created_at)
        reminder = Reminder(
            conversation_id=turn.conversation_id,
            speaker_id=ANN,
            subject="позвонить маме",
            language="ru",
            due_at=turn.created_at,
        )
        await stores.reminders.set(reminder, turn)
        await stores.check_ins.turn_on(ANN)
        study = await stores.studies.start("Pilot", "May we read your chats?")
        await stores.studies.give_code(await stores.studies.invite(study, ANN), "P-001")
        await stores.ratings.rate_conversation(
            turn, {"sensible": 4, "specific": 5, "consistent": 3}
        )
        await stores.people.meet(ANN + 1)
        await stores.ratings.rate_reply(turn, ANN + 1, -1)
        await stores.inbox.accept([("digest", Incoming(telegram_chat_id=ANN, payload={}))])
        await stores.outbox.post(
            Outgoing(telegram_chat_id=ANN, method="SendDocument", payload={}, attachment=b"\0\xff")
        )


async def contents(database):
    """Every table's rows, as JSON, in a fixed order."""
    connection = await database.connect()
    try:
        tables = await connection.fetch(
            "SELECT tablename FROM pg_tables"
            " WHERE schemaname = 'public' AND tablename <> 'alembic_version'"
        )
        return {
            table: sorted(
                row for (row,) in await connection.fetch(f'SELECT to_jsonb(t) FROM "{table}" t')
            )
            for (table,) in tables
        }
    finally:
        await connection.close()
