import asyncio

import pytest

from memory.presence import Presence
from memory.stores.queues import LeaseLostError
from memory.tables.queues import Incoming, Outgoing


async def fill(database, *rows):
    """Rows are (name, chat, quick)."""
    async with database.transaction() as stores:
        return await stores.inbox.accept(
            [
                (name, Incoming(telegram_chat_id=chat, quick=quick, payload={"name": name}))
                for name, chat, quick in rows
            ]
        )


async def lease(database, worker, *, quick=False):
    async with database.transaction() as stores:
        return await stores.inbox.lease(worker, [], 10, quick=quick)


def names(items):
    return [item.payload["name"] for item in items]


async def test_an_update_is_accepted_once(database):
    assert await fill(database, ("a", 1, False), ("a", 1, False)) == 1
    assert await fill(database, ("a", 1, False), ("b", 1, False)) == 1


async def test_turns_wait_for_all_before_them_and_commands_only_for_commands(database):
    await fill(
        database,
        *[("turn", 1, False), ("next turn", 1, False), ("help", 1, True), ("why", 1, True)],
        *[("assign", 2, True), ("turn after assign", 2, False), ("other chat", 3, False)],
    )
    assert names(await lease(database, 1)) == ["turn", "other chat"]
    assert names(await lease(database, 1, quick=True)) == ["help", "assign"]


async def test_workers_that_lease_at_once_start_one_turn_a_person_and_a_conversation(database):
    rows = [
        Incoming(telegram_chat_id=-chat, person_id=person, payload={})
        for chat in range(1, 7)
        for person in range(1, 7)
    ]
    async with database.transaction() as stores:
        await stores.inbox.accept([(str(number), row) for number, row in enumerate(rows)])
    workers = [Presence(database) for _ in range(4)]
    for worker in workers:
        await worker.renew()

    async def work(worker):
        running = []
        for _ in range(6):
            async with database.transaction() as stores:
                running += await stores.inbox.lease(worker.id, running, 10, quick=False)
        return running

    leased = [row for rows in await asyncio.gather(*map(work, workers)) for row in rows]
    for worker in workers:
        await worker.close()
    assert sorted(row.person_id for row in leased) == [1, 2, 3, 4, 5, 6]
    assert len({row.telegram_chat_id for row in leased}) == 6


async def test_people_take_turns_and_each_keeps_their_order(database):
    sent = ["a1", "a2", "a3", "b1", "b2", "c1"]
    rows = [
        (name, Incoming(telegram_chat_id=-1, person_id=ord(name[0]), payload={"name": name}))
        for name in sent
    ]
    async with database.transaction() as stores:
        await stores.inbox.accept(rows)
    served = []
    while leased := await lease(database, 1):
        served += names(leased)
        async with database.transaction() as stores:
            await stores.inbox.finish(*leased)
    assert served == ["a1", "b1", "c1", "a2", "b2", "a3"]


async def test_leasing_from_a_queue_that_has_just_filled_takes_no_quadratic_time(database, sql):
    await sql(
        "INSERT INTO inbox"
        " (telegram_chat_id, topic_id, person_id, payload, leases, failures, quick, kind)"
        " SELECT -1, 0, n, '{}', 0, 0, n > 29400, 'update' FROM generate_series(1, 30000) n"
    )
    async with asyncio.timeout(20):
        assert [row.person_id for row in await lease(database, 1)] == [1]


async def test_a_dead_workers_item_is_taken_over_and_its_late_work_refused(database):
    await fill(database, ("a", 1, False))
    first = Presence(database)
    await first.renew()
    [held] = await lease(database, first.id)
    assert await lease(database, first.id ^ 1) == []
    await first.close()
    while not (taken := await lease(database, first.id ^ 1)):
        pass  # The server frees the lock a moment after the connection closes.
    async with database.transaction() as stores:
        with pytest.raises(LeaseLostError):
            await stores.inbox.finish(held)
        await stores.inbox.finish(taken[0])
        assert await stores.inbox.size() == 0


async def test_a_postponed_item_holds_back_its_own_chat_alone(database):
    await fill(database, ("a", 1, False), ("b", 1, False))
    [item] = await lease(database, 1)
    async with database.transaction() as stores:
        await stores.inbox.postpone(item, 60)
    await fill(database, ("c", 2, False))
    assert names(await lease(database, 1)) == ["c"]


async def test_the_load_counts_both_queues_and_anonymous_senders_by_their_chat(database):
    await fill(database, ("a", -5, False), ("b", -5, True), ("c", -6, False))
    async with database.transaction() as stores:
        await stores.outbox.post(Outgoing(telegram_chat_id=-5, person_id=7, method="", payload={}))
        assert await stores.inbox.load([-5, 7, 8]) == (4, {-5: 2, -6: 1, 7: 1})
