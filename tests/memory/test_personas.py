import asyncio

import asyncpg
import pytest

from memory.stores.personas import Sheet


def sheet(*facts, name="Ivy", **profile):
    return Sheet(name=name, language="en", greeting="", profile=profile, facts=list(facts))


async def save(database, sheet):
    async with database.transaction() as stores:
        persona, changed = await stores.personas.save(sheet)
        return [str(fact) for fact in await stores.personas.canon(persona)], changed


async def test_a_sheet_applies_only_its_own_changes_and_keeps_what_admins_added(database, sql):
    first = sheet("I ski.", "I knit.", age="30")
    await save(database, first)
    async with database.transaction() as stores:
        await stores.personas.add_canon(await stores.personas.named("IVY"), ["I sing."])
    assert await save(database, first) == (["age: 30", "I ski.", "I knit.", "I sing."], False)
    assert await save(database, sheet("I ski.", age="31")) == (
        ["I ski.", "I sing.", "age: 31"],
        True,
    )
    assert await sql("SELECT count(*) FROM fact WHERE retirement IS NOT NULL") == [2]


async def test_saving_at_the_same_time_stores_each_fact_once(database):
    results = await asyncio.gather(*(save(database, sheet("I ski.")) for _ in range(4)))
    assert sorted(results) == [(["I ski."], False)] * 3 + [(["I ski."], True)]


async def test_the_longest_name_that_opens_a_text_is_found(database):
    for name in ("Anna", "Anna Maria"):
        await save(database, sheet("I ski.", name=name))
    async with database.transaction() as stores:
        persona, rest = await stores.personas.named_first_in("anna  MARIA I ski\nwell")
        assert (persona.name, rest) == ("Anna Maria", "I ski\nwell")
        assert await stores.personas.named_first_in("Annabel") is None


@pytest.mark.parametrize("kind", ["user", "improvised"])
async def test_postgres_refuses_a_conversations_fact_in_canons_scope(database, sql, kind):
    await save(database, sheet("I ski."))
    with pytest.raises(asyncpg.CheckViolationError):
        await sql("UPDATE fact SET kind = $1", kind)
