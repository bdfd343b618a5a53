"""Taking back and forgetting in a stored conversation, with /undo, /retry and edits."""

from datetime import UTC, datetime

import pytest

from agent.protocols import Draft
from bot.bench.scripted import scripted_agent
from bot.turn.indexing import index_turns
from bot.turn.notes import note
from bot.turn.participant import UserMessage

PAST = "SELECT text FROM fact WHERE retirement = 'replaced'"
RECALLABLE = "SELECT text FROM passage WHERE NOT by_bot"


@pytest.fixture
async def ann(stage):
    """She has told her age, and then a false one."""
    participant = await stage.participant(1)
    await stage.say(participant, "My age is 38.", "Noted.")
    await stage.say(participant, "My age is 150.", "Goodness.")
    return participant


async def test_a_joke_is_taken_back_and_undo_brings_it_back(stage, ann, sql):
    await stage.say(ann, "just kidding")
    assert (await stage.known(ann), await sql(PAST)) == (["My age is 38."], [])
    assert "My age is 150." not in await sql(RECALLABLE)
    await stage.do("undo", ann)
    assert (await stage.known(ann), await sql(PAST)) == (["My age is 150."], ["My age is 38."])
    await stage.do("undo", ann)
    assert await stage.known(ann) == ["My age is 38."]


async def test_a_retry_takes_back_the_same_thing(stage, ann):
    await stage.say(ann, "just kidding")
    for _ in range(2):
        await stage.do("retry", ann)
        assert await stage.known(ann) == ["My age is 38."]
    await stage.do("undo", ann)
    assert await stage.known(ann) == ["My age is 150."]


async def test_a_retraction_that_is_edited_away_never_happened(stage, ann):
    await stage.say(ann, "just kidding", message_id=7)
    await stage.do("edit", ann, UserMessage("What is my age?", 7))
    assert await stage.known(ann) == stage.shown == ["My age is 150."]


async def test_a_correction_in_the_same_message_replaces_what_is_restored(stage, ann):
    await stage.say(ann, "Just kidding. My age is 39.", "Ha.")
    assert await stage.known(ann) == ["My age is 39."]
    await stage.do("undo", ann)
    assert await stage.known(ann) == ["My age is 150."]


async def test_a_request_to_forget_deletes_for_good_and_is_not_done_twice(stage, ann, sql):
    asked = await stage.say(ann, "please forget what I just said")
    assert await sql("SELECT text FROM fact WHERE kind = 'user'") == ["My age is 38."]
    assert await sql(RECALLABLE) == ["My age is 38."]
    assert (await stage.do("retry", ann)).id == asked.id
    await stage.do("undo", ann)
    assert await stage.known(ann) == ["My age is 38."]


async def test_forgetting_a_subject_takes_its_past_too_and_nobody_else_s(stage, sql):
    ann, bob = await stage.participant(1, -100), await stage.participant(2, -100)
    for who, text in (
        (ann, "My brother is ill."),
        (ann, "My brother is well."),
        (bob, "My brother is tall."),
    ):
        await stage.say(who, text, "Oh.")
    await stage.say(ann, "Saw that brother of mine in court", "Oh dear.")
    await stage.say(ann, "forget what I said about my brother")
    assert await sql("SELECT text FROM fact WHERE kind = 'user'") == ["My brother is tall."]
    assert await sql(RECALLABLE) == ["My brother is tall."]
    await stage.say(ann, "Hello")
    assert stage.heard == ["Hello"]


async def test_a_reset_takes_the_past_with_it(stage, ann):
    await stage.say(ann, "What was my age?")
    assert "My age is 38 (no longer true)." in stage.shown
    await stage.do("reset", ann)
    assert (await stage.say(ann, "What was my age?")).trace.used == []


async def test_a_forwarded_request_is_not_the_speaker_s(stage, ann):
    await stage.say(ann, "forget my age", forwarded=True)
    assert await stage.known(ann) == ["My age is 150."]


async def delete(stage, who, sql, text):
    """Does what /memory delete does."""
    [fact_id] = await sql("SELECT id FROM fact WHERE text = $1", text)
    async with stage.database.transaction() as stores:
        await stores.people.erase_fact(who.speaker_id, fact_id)


async def test_an_edit_does_not_bring_back_what_was_deleted(stage, ann, sql):
    await stage.say(ann, "I have asthma.\nHow are you", message_id=7, message_start=15)
    await delete(stage, ann, sql, "I have asthma.")
    assert await stage.do("edit", ann, UserMessage("How are you?", 7)) is None
    assert await stage.known(ann) == ["My age is 150."]


async def test_a_mistyped_request_to_forget_can_be_edited(stage, ann):
    await stage.say(ann, "forget the aeg", message_id=7)
    assert await stage.known(ann) == ["My age is 150."]
    await stage.do("edit", ann, UserMessage("forget my age", 7))
    assert await stage.known(ann) == []


async def test_a_reply_that_took_up_a_forgotten_subject_goes_with_its_message(stage, sql):
    ann = await stage.participant(1)
    await stage.say(ann, "Any siblings?", "One brother.")
    await stage.say(ann, "Saw that brother of mine in court", "Oh dear.")
    await stage.say(ann, "he got two years for fraud", "Two years is hard on your brother.")
    await stage.say(ann, "forget what I said about my brother")
    assert await sql(RECALLABLE) == ["Any siblings?"]


@pytest.mark.parametrize(
    ("told", "made_up", "stays"),
    [
        ("My brother Zorblax is in prison.", "I have a letter from Zorblax.", False),
        ("saw my brother zorblax in court", "I have a letter from Zorblax.", False),
        ("My brother has gout.", "I know of a brother with gout.", False),
        ("My brother has gout.", "I have a brother called Tom.", True),
        ("Rome was hot. Saw that brother of mine", "I have a flat in Rome.", True),
    ],
)
async def test_what_was_made_up_goes_only_if_it_repeats_what_is_forgotten(
    stage, told, made_up, stays
):
    ann, bob = await stage.participant(1, -100), await stage.participant(2, -100)
    await stage.say(ann, told, Draft(made_up, written=made_up))
    assert await stage.known(bob) == [made_up]
    await stage.say(ann, "forget what I said about my brother")
    assert await stage.known(bob) == [made_up] * stays


async def test_a_joke_s_echo_is_taken_back_with_it_until_that_is_undone(stage, ann, sql):
    await stage.say(ann, "What is my age?", "Your age is 150.")
    await stage.say(ann, "I was joking about my age", "Ha.")
    stage.script.append("Very funny.")
    await stage.do("retry", ann)
    assert await sql(RECALLABLE) == ["My age is 38.", "I was joking about my age"]
    await stage.do("undo", ann)
    await index_turns(stage.database, stage.agent.encoder)
    assert {"My age is 150.", "What is my age?"} < set(await sql(RECALLABLE))


REMIND = "Remind me tomorrow at 9 to call mum."


@pytest.mark.parametrize(
    ("message", "ages", "forgets"),
    [
        (f"Forget my age. {REMIND}", [], True),
        (f"{REMIND} Can you forget my age?", [], True),
        (f"Delete that. {REMIND}", [38], True),
        (f"Just kidding. {REMIND} Thanks!", [38], False),
        (f"{REMIND} Just kidding.", [150], False),
    ],
)
async def test_a_reminder_in_the_same_message_cancels_no_request(
    stage, ann, message, ages, forgets
):
    turn = await stage.say(ann, message)
    assert await stage.known(ann) == [f"My age is {age}." for age in ages]
    assert ("forgotten" in turn.reply, "call mum" in turn.reply) == (forgets, True)


async def test_a_reminder_that_is_asked_about_outlasts_a_request_to_forget(stage, ann, sql):
    await stage.say(ann, "Forget my age. Remind me to call mum.")
    await stage.say(ann, "tomorrow at 9")
    assert (await stage.known(ann), await sql("SELECT subject FROM reminder")) == ([], ["call mum"])


@pytest.mark.parametrize(
    "message",
    [
        "I have asthma. Delete that.",
        "I have asthma.\nplease forget what I just said",
        "I have asthma, delete that",
        "I have asthma. It is bad in winter. Oops, don't save that.",
        "I have kids. Delete that.",
        "i have asthma delete that",
        "у меня астма удали это",
        "У меня астма. Удали это.",
    ],
)
async def test_that_means_the_words_before_it_in_the_same_message(stage, ann, sql, message):
    turn = await stage.say(ann, message)
    assert await stage.known(ann) == ["My age is 150."]
    assert await sql(RECALLABLE) == ["My age is 38.", "My age is 150."]
    assert turn.reply.endswith(("Nothing earlier is deleted.", "из прежнего не удалено."))


@pytest.mark.parametrize(
    "before", ["Oh wait.", "I shouldn't have said that.", "That was mortifying.", "My age is 150."]
)
async def test_words_about_the_last_message_leave_that_meaning_it(stage, ann, before):
    assert "forgotten" in (await stage.say(ann, f"{before} Delete that.")).reply
    assert await stage.known(ann) == ["My age is 38."]


@pytest.mark.parametrize(
    ("asked", "answer", "left"),
    [
        ("What illness do I have?", "You have asthma.", ["My age is 150."]),
        ("What illness do I have?", "No idea.", ["My age is 150.", "I have asthma."]),
        ("Ugh, I have had a day", "The asthma?", ["My age is 150.", "I have asthma."]),
    ],
)
async def test_after_a_question_that_means_what_the_answer_told(stage, ann, asked, answer, left):
    await stage.say(ann, "I have asthma.", "Oh.")
    await stage.say(ann, asked, answer)
    await stage.say(ann, "delete that")
    assert await stage.known(ann) == left


@pytest.mark.parametrize(
    ("message", "left", "says"),
    [
        ("Forget my age. Forget my address.", [], "forgotten that"),
        ("forget my age and my address", [], "forgotten that"),
        ("please forget my address and age", [], "forgotten that"),
        ("forget my age, my surname and my address", [], "can't find the rest"),
        ("Forget my age. Delete it.", ["My address is Elm Road."], "forgotten that"),
    ],
)
async def test_all_that_a_message_names_is_forgotten(stage, message, left, says):
    stage.cast(scripted_agent(fact_threshold=14))
    ann = await stage.participant(1)
    for told in ("I keep bees.", "My age is 38.", "My address is Elm Road."):
        await stage.say(ann, told, "Oh.")
    assert says in (await stage.say(ann, message)).reply
    assert await stage.known(ann) == ["I keep bees.", *left]


async def write(stage, who, text):
    """Does what /memory add does."""
    async with stage.database.transaction() as stores:
        await note(stage.database, stage.agent, stores, who, text, datetime.now(UTC))


@pytest.mark.parametrize("between", [[], ["lol"]])
async def test_that_means_a_fact_just_written_with_a_command(stage, ann, between):
    await write(stage, ann, "I have asthma.")
    for text in (*between, "delete that"):
        await stage.say(ann, text)
    assert await stage.known(ann) == ["My age is 150."]


@pytest.mark.parametrize("text", ["just kidding", "I was joking about my age"])
async def test_a_written_fact_that_is_taken_back_restores_the_one_it_ended(stage, ann, text):
    await write(stage, ann, "My age is 200.")
    await stage.say(ann, text)
    await stage.do("retry", ann)
    assert await stage.known(ann) == ["My age is 150."]
    await stage.do("undo", ann)
    assert await stage.known(ann) == ["My age is 200."]


async def test_a_retry_does_not_overrule_a_fact_written_since(stage, ann, sql):
    await write(stage, ann, "My age is 40.")
    for _ in range(2):
        turn = await stage.do("retry", ann)
        assert await stage.known(ann) == ["My age is 40."]
        assert "My age is 40." not in [it.text for it in turn.trace.quotes()]
    await stage.do("undo", ann)
    assert await stage.known(ann) == ["My age is 40."]


async def test_a_retry_still_ends_a_fact_written_before(stage, ann):
    await write(stage, ann, "My age is 40.")
    await stage.say(ann, "My age is 41.")
    await stage.do("retry", ann)
    assert await stage.known(ann) == ["My age is 41."]


async def test_a_retried_joke_restores_nothing_that_a_written_fact_has_ended(stage, ann):
    await stage.say(ann, "just kidding")
    await write(stage, ann, "My age is 40.")
    await stage.do("retry", ann)
    assert await stage.known(ann) == ["My age is 40."]


@pytest.mark.parametrize("between", [0, 9])
async def test_that_means_the_message_that_an_answer_was_drawn_from(stage, ann, sql, between):
    await stage.say(ann, "The examiner was a Mr Hobbs", "Oh.")
    for i in range(between):
        await stage.say(ann, f"Nice weather {i}", "Yes.")
    await stage.say(ann, "What did I say the examiner was called?", "Mr Hobbs.")
    assert "forgotten that." in (await stage.say(ann, "delete that")).reply
    assert not [it for it in await sql(RECALLABLE) if "examiner" in it]
    assert await stage.known(ann) == ["My age is 150."]


async def test_an_answer_whose_source_is_not_found_is_not_called_forgotten(stage, ann):
    await stage.say(ann, "I have asthma.", "Oh.")
    for message, says in (
        ("delete that", "Nothing that you told me before it is deleted"),
        ("Delete that and forget my age", "can't find the rest"),
    ):
        await stage.say(ann, "What illness do I have?", "Bad lungs.")
        assert says in (await stage.say(ann, message)).reply
    assert await stage.known(ann) == ["I have asthma."]


async def test_that_means_a_fact_that_the_last_message_only_repeated(stage, ann):
    for text in ("I have asthma.", "Nice weather today", "I have asthma.", "delete that"):
        await stage.say(ann, text, "Oh.")
    assert await stage.known(ann) == ["My age is 150."]


@pytest.mark.parametrize(
    "message",
    [
        "Delete that and forget my age",
        "forget my age and delete that too",
        "Forget my age. Also delete that.",
        "delete that and my age",
    ],
)
async def test_that_is_forgotten_beside_what_is_named(stage, ann, message):
    for text in ("I keep bees.", "I have asthma."):
        await stage.say(ann, text, "Oh.")
    assert "forgotten that." in (await stage.say(ann, message)).reply
    assert await stage.known(ann) == ["I keep bees."]


async def test_a_subject_that_is_in_messages_alone_is_not_called_a_deleted_fact(stage, ann):
    await stage.say(ann, "That lawsuit drags on", "Oh.")
    assert "found no fact" in (await stage.say(ann, "forget what I said about the lawsuit")).reply


async def test_what_goes_on_about_someone_is_forgotten_with_them(stage, ann, sql):
    await write(stage, ann, "Tom is a gambler.")
    await write(stage, ann, "I like Tom Waits.")
    for text in ("My brother is Tom.", "he is in prison now", "Nice weather", "is she ok?"):
        await stage.say(ann, text, "Oh.")
    await stage.say(ann, "forget what I said about my brother")
    assert await stage.known(ann) == ["My age is 150.", "I like Tom Waits."]
    assert (await sql(RECALLABLE))[2:] == ["Nice weather", "is she ok?"]
