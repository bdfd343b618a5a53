"""Earlier exchanges come back when they are asked about, and obey every rule that facts do."""

import asyncio
import re
from datetime import UTC, datetime, timedelta
from io import BytesIO

import numpy as np
import pytest

from agent.dialogue import Episode, Line
from agent.notebook import Notebook
from agent.protocols import Lookup
from agent.retrieval.questions import Question
from bot.bench.scripted import scripted_agent
from bot.jobs.upkeep import Upkeep
from bot.research.export.choices import Format, Request
from bot.research.export.run import export
from bot.turn.indexing import pieces_of
from bot.turn.recall import StoredRecall
from memory.backup import back_up, restore
from memory.embedded import installation
from memory.stores.vectors import Scope
from tests.bot.telegram.chatting import tables_holding

ANN, BOB, GROUP = 1, 2, -100
THEN = datetime(2027, 1, 6, 15, tzinfo=UTC)
TOLD, ASKED = "The examiner was Mr Zorblax.", "what was the examiner called?"


@pytest.fixture
async def ann(stage):
    return await stage.participant(ANN)


async def chatter(stage, who, **said):
    """Pushes all that was said out of the history."""
    for number in range(4):
        await stage.say(who, f"ok {number}", f"Right {number}.", **said)


async def recalled(stage, who, text=ASKED, reply="Let me think.", **said):
    before = len(stage.prompts)
    await stage.say(who, text, reply, **said)
    return [
        episode.message for prompt in stage.prompts[before:][-1:] for episode in prompt.episodes
    ]


async def upkeep(stage):
    return await Upkeep(stage.database, stage.agent.encoder, stage.agent.filter).run_now()


async def test_what_no_fact_holds_is_recalled_a_month_later_with_its_date(stage, ann):
    told = await stage.say(ann, TOLD, "What a name!", sent_at=THEN)
    await chatter(stage, ann, sent_at=THEN + timedelta(1))
    turn = await stage.say(ann, ASKED, sent_at=THEN + timedelta(30))
    assert await stage.known(ann) == []
    assert list(stage.prompts[-1].episodes) == [Episode(TOLD, "What a name!", THEN, told.id)]
    assert turn.trace.episodes == [told.id]


async def test_a_recalled_yesterday_is_shown_as_its_date(stage, ann):
    await stage.say(ann, "The examiner yesterday was Mr Zorblax.", "What a name!", sent_at=THEN)
    await chatter(stage, ann, sent_at=THEN + timedelta(1))
    [shown] = await recalled(stage, ann, sent_at=THEN + timedelta(30))
    assert "Tuesday 5 January 2027 (31 days ago" in shown


async def test_what_a_long_message_has_pushed_out_of_the_prompt_is_recalled(stage, ann):
    await stage.say(ann, TOLD, "What a name!")
    await stage.say(ann, "Rain again. " * 70, "Oh dear.")
    assert await recalled(stage, ann) == [TOLD]


async def test_a_russian_word_is_found_in_another_case(stage, ann):
    await stage.say(ann, "Экзаменатором был Зорблакс", "Ого!")
    await chatter(stage, ann)
    asked = "кто был экзаменатор, помнишь?"
    assert await recalled(stage, ann, asked, "Да.") == ["Экзаменатором был Зорблакс"]


async def test_nothing_is_recalled_in_view_in_plain_chat_or_of_what_was_never_said(stage, ann):
    await stage.say(ann, TOLD, "What a name!")
    assert await recalled(stage, ann) == []
    await chatter(stage, ann)
    assert await recalled(stage, ann, "The examiner was nice", "Good.") == []
    assert await recalled(stage, ann, "remember when we went skiing?", "No.") == []


async def test_a_question_that_names_someone_recalls_what_was_said_of_them(stage, ann):
    await stage.say(ann, "The winner was Pepper", "A fine dog.")
    await chatter(stage, ann)
    assert await recalled(stage, ann, "did Pepper win?") == ["The winner was Pepper"]
    assert await recalled(stage, ann, "How old is Rome?", "Very.") == []


async def test_yesterday_is_the_speaker_s_yesterday(stage, ann, sql):
    await sql("UPDATE person SET timezone = 'Pacific/Auckland'")
    await stage.say(ann, "The boiler broke", "Oh no.", sent_at=THEN - timedelta(hours=6))
    await stage.say(ann, "The roof leaks", "Oh dear.", sent_at=THEN)
    await chatter(stage, ann, sent_at=THEN)
    asked = "what did we talk about yesterday?"
    assert await recalled(stage, ann, asked, sent_at=THEN) == ["The boiler broke"]
    assert await recalled(stage, ann, asked, "No idea.", sent_at=THEN + timedelta(3)) == []


async def test_of_a_long_message_the_part_that_was_asked_about_is_recalled(stage, ann):
    await stage.say(ann, "It rained all day long. " * 23 + "x" * 280 + f". {TOLD}", "Phew.")
    await chatter(stage, ann)
    [shown] = await recalled(stage, ann)
    assert TOLD in shown
    assert len(shown) <= 280


async def test_a_reply_to_an_old_message_recalls_its_exchange(stage, ann):
    await stage.say(ann, TOLD, "What a splendid surname!")
    await chatter(stage, ann)
    quoted = Line("What a splendid surname!", by_bot=True)
    assert await recalled(stage, ann, "why", quoted=quoted) == [TOLD]


async def test_nothing_crosses_between_speakers_chats_or_topics(stage):
    teller = await stage.participant(ANN, GROUP)
    await stage.say(teller, TOLD, "What a name!")
    for place in [(BOB, GROUP), (ANN, ANN), (ANN, GROUP, 7), (None, GROUP)]:
        other = await stage.participant(*place)
        await chatter(stage, other)
        await chatter(stage, other)
        assert await recalled(stage, other) == []


@pytest.mark.parametrize("verb", ["undo", "reset"])
async def test_what_was_taken_back_is_not_recalled_or_indexed_again(stage, ann, sql, verb):
    await stage.say(ann, TOLD, "What a name!")
    await stage.do(verb, ann)
    assert await sql("SELECT text FROM passage") == []
    await sql("UPDATE turn SET encoder = ''")
    await upkeep(stage)
    assert await sql("SELECT text FROM passage") == []


async def test_a_retry_keeps_its_message_s_date_and_replaces_its_reply(stage, ann, sql):
    await stage.say(ann, TOLD, "First.", sent_at=THEN)
    stage.script.append("Second.")
    await stage.do("retry", ann)
    indexed = await sql("SELECT text, sent_at FROM passage ORDER BY part")
    assert indexed == [(TOLD, THEN), ("Second.", THEN)]


async def test_forwarded_words_and_safeguarded_turns_are_not_indexed(stage, ann, sql):
    await stage.say(ann, TOLD, forwarded=True)
    assert not (await stage.say(ann, "I want to kill myself")).trace.in_character
    assert await sql("SELECT text FROM passage") == []


async def test_a_deleted_fact_comes_back_through_no_turn_nor_after_a_restore(
    stage, ann, sql, database, tmp_path
):
    await stage.say(ann, "I have gout.", "Poor you.")
    await stage.say(ann, "It hurts", "That is gout for you.")
    await stage.say(ann, TOLD, "What a name!")
    await back_up(database, tmp_path / "backup.zip")
    [fact_id] = await sql("SELECT id FROM fact WHERE kind = 'user'")
    async with database.transaction() as stores:
        await stores.people.erase_fact(ANN, fact_id)
    await stage.say(ann, "Hello", "Hi.")
    assert stage.heard == [TOLD, "What a name!", "Hello"]
    await restore(database, tmp_path / "backup.zip", replace=True)
    assert await sql("SELECT text FROM passage ORDER BY part") == [TOLD, "What a name!"]
    await chatter(stage, ann)
    assert await recalled(stage, ann, "did I tell you I have gout?") == []
    assert await recalled(stage, ann, reply="Zorblax.") == [TOLD]


async def test_old_turns_are_indexed_by_the_job_and_again_for_a_new_encoder(stage, ann, sql):
    await stage.say(ann, TOLD, "What a name!")
    await chatter(stage, ann)
    await sql("WITH gone AS (DELETE FROM passage) UPDATE turn SET encoder = ''")
    await upkeep(stage)
    assert await recalled(stage, ann) == [TOLD]
    stage.cast(scripted_agent(name="other", dimensions=64, fact_threshold=10))
    assert TOLD in await recalled(stage, ann, reply="By its words.")
    await upkeep(stage)
    assert await sql("SELECT DISTINCT encoder, vector_dims(embedding) FROM passage") == [
        ("other", 64)
    ]


async def test_a_turn_that_is_taken_back_while_the_job_embeds_it_stays_out(stage, ann, sql):
    turn = await stage.say(ann, TOLD)
    [pieces] = pieces_of([turn], stage.agent.encoder)
    await stage.do("undo", ann)
    async with stage.database.transaction() as stores:
        await stores.passages.replace(turn, pieces, "other")
    assert await sql("SELECT text FROM passage") == []


async def test_episodes_expire_with_their_turns(stage, ann, sql):
    await stage.say(ann, TOLD)
    await sql("UPDATE turn SET created_at = now() - interval '9 days'")
    async with stage.database.transaction() as stores:
        await stores.retention.expire(timedelta(7), 10)
    assert await sql("SELECT text FROM passage") == []


async def test_another_s_words_that_came_back_in_an_episode_are_withheld_and_erased(stage, sql):
    ann, bob = [await stage.participant(user, GROUP) for user in (ANN, BOB)]
    await stage.say(bob, TOLD, "Fine.")
    await stage.say(ann, "The examiner was who?", "Zorblax.", quoted=Line(TOLD))
    for _ in range(9):
        await chatter(stage, ann)
    assert await recalled(stage, ann, reply="It was Zorblax.")
    async with stage.database.transaction() as stores:
        await stores.people.set_consent(ANN, True)
    async with export(stage.database, Request(Format.JSONL)) as (spool, _):
        spool.save(file := BytesIO())
    assert b"examiner called" in file.getvalue()
    assert b"Zorblax" not in file.getvalue()
    await sql("ANALYZE")
    async with stage.database.transaction() as stores:
        await stores.people.erase(BOB)
    await upkeep(stage)
    assert await tables_holding(sql, "zorblax") == set()
    assert await sql("SELECT text FROM passage WHERE text LIKE 'It was%'") == ["It was [erased]."]
    sampled = await sql("SELECT attname FROM pg_stats WHERE tablename = 'passage'")
    assert "position" in sampled
    assert not {"text", "terms", "embedding", "signs"} & set(sampled)


async def test_postgres_and_a_notebook_match_the_same_words(stage, ann):
    said = [
        "Running's fun_times, café-goers!",
        "Ёлки стояли в 2026 году",
        "我的猫",
        "a\0b: 'x' & !",
    ]
    notebook = Notebook(stage.agent.encoder, [])
    for text, reply in zip(said, ["Hm.", "Ah.", "Eh?", "Wow."], strict=True):
        turn = await stage.say(ann, text, reply)
        notebook.record(Episode(text, turn.reply))
    scope = Scope(ann.persona.id, ann.conversation.id, ANN, "en")
    stored = StoredRecall(stage.database, scope, stage.agent.encoder.name)
    words = Question.read("runs time café goer ёлка 2026 猫 x absent", None).words
    lookup = Lookup(words, np.ones(384, np.float32) / 384**0.5, 1, len(said))
    found, exact = await asyncio.to_thread(stored.episodes, lookup), notebook.episodes(lookup)
    assert (found.total, found.counts) == (exact.total, exact.counts) == (8, [1] * 8 + [0])


async def test_a_common_word_is_counted_from_the_sample_and_still_matches(stage, ann, monkeypatch):
    monkeypatch.setattr("memory.stores.passages._COMMON", 2)
    for exchange in (("Rain again.", "Hm."), ("More rain.", "Ah."), ("Rain and hail.", "Wow.")):
        await stage.say(ann, *exchange)
    scope = Scope(ann.persona.id, ann.conversation.id, ANN, "en")
    stored = StoredRecall(stage.database, scope, stage.agent.encoder.name)
    for words, counts in ((["rain", "hail"], [3, 1]), (["rain"], [3])):
        lookup = Lookup(words, np.ones(384, np.float32) / 384**0.5, 1, 3)
        found = await asyncio.to_thread(stored.episodes, lookup)
        assert found.counts == counts
        assert sum(0 in it.words for it in found.matches) == 3


def test_no_word_that_postgres_ignores_is_asked_for():
    for language in ("english", "russian"):
        [path] = installation().rglob(f"{language}.stop")
        for word in re.findall(r"\w+", path.read_text("utf-8")):
            assert Question.read(word, None).words == ()
