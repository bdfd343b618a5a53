import pytest

from tests.bot.telegram.conftest import ADMIN, ANN, BOB, GROUP


async def test_a_persona_is_edited_copied_and_renamed(bot, desk):
    await desk.ask("/editpersona ivy lane Greeting: Hello, {you}!")
    await desk.ask("/editpersona Ivy Lane language Russian")
    assert "code or a name" in await desk.ask("/editpersona Ivy Lane language Elvish")
    await desk.ask("/addfact Ivy Lane People call me Ivy Lane.")
    assert "People call me Ivy Lane." in await desk.ask("/copypersona Ivy Lane Rose")
    await desk.ask("/delfact Rose name")
    assert (await desk.ask("/editpersona Rose")).startswith(
        "Rose (ru, facts: 3)\nLanguage: ru\nGreeting: Hello, {you}!"
    )
    assert "already exists" in await desk.ask("/renamepersona Ivy Lane ROSE")
    assert "longer than" in await desk.ask("/renamepersona Ivy Lane " + "x" * 65)
    await desk.ask("/assign Ivy Lane default")
    await desk.ask("/renamepersona Ivy Lane Fern")
    assert "name: Fern" in await desk.canon("Fern")
    assert "Fern" in await bot.ask(ANN, "/start")


@pytest.mark.parametrize(
    ("setup", "opening"), [("/assign Rex default", "/start"), ("/choosable Rex", "/persona Rex")]
)
async def test_conversations_take_the_greetings_in_turn_and_each_remembers_its_own(
    bot, desk, setup, opening
):
    await desk.ask("/newpersona Rex\nI dig.\ngreeting: Woof.\nother greeting: Grr.")
    await desk.ask(setup)
    users = [ANN, BOB, BOB + 10]
    sent = [(await bot.ask(user, opening)).splitlines()[-1] for user in users]
    assert sent == ["Woof.", "Grr.", "Woof."]
    for user, greeting in zip(users, sent, strict=True):
        await bot.ask(user, "Hello")
        assert bot.prompts[-1].lines[0].text == greeting


async def test_a_voice_is_given_at_creation_and_edited_part_by_part(desk):
    made = await desk.ask("/newpersona Rex\nI dig.\nstyle: Barks.\napi key: made-up-123")
    assert "Facts: 1." in made
    assert "made-up" not in made
    assert "Left out:" in made
    for edit in (
        "scenario: A kennel.\nIt rains.",
        "example Sit! => No.",
        "examples\nUser: Walk?\nRex: Yes!",
        "Reply length short",
        "fixed_language yes",
        "other greeting Woof.",
        "style -",
    ):
        assert (await desk.ask(f"/editpersona Rex {edit}")).startswith("Saved")
    assert "short, medium or long" in await desk.ask("/editpersona Rex reply length huge")
    assert (await desk.ask("/editpersona Rex")).partition("\n\n")[0].splitlines()[1:] == [
        "Language: en",
        "Fixed language: yes",
        "Other greeting: Woof.",
        "Scenario: A kennel.",
        "It rains.",
        "Reply length: short",
        "Example: Sit! => No.",
        "Example: Walk? => Yes!",
    ]
    assert await desk.canon("Rex") == ["I dig."]


async def test_an_archived_persona_plays_nowhere_until_it_is_brought_back(bot, desk):
    await desk.ask(f"/assign Ivy Lane {ANN}")
    assert "is the default" in await desk.ask("/archive Mara")
    assert "no persona" in await desk.ask("/archive Ivy Lane Two")
    await desk.press(desk.card, "Archive")
    assert "Mara" in await bot.ask(ANN, "/persona")
    assert "Ivy" not in await desk.ask("/personas")
    assert "Ivy" in await desk.ask("/personas archived")
    assert "archived" in await desk.ask("/assign Ivy Lane default")
    await desk.ask("/unarchive Ivy Lane")
    assert "Ivy" in await bot.ask(ANN, "/persona")


async def test_a_topic_is_assigned_from_afar_and_unassigned(bot, desk):
    topic = {"is_topic_message": True, "message_thread_id": 7}
    await desk.ask(f"/assign Ivy Lane {GROUP} 7")
    assert "Ivy" in await bot.ask(BOB, "/persona", GROUP, **topic)
    assert "Mara" in await bot.ask(BOB, "/persona", GROUP)
    await bot.ask(ADMIN, "/unassign", GROUP, **topic)
    assert "Mara" in await bot.ask(BOB, "/persona", GROUP, **topic)


async def test_users_choose_among_the_marked_and_find_their_old_conversation(bot, desk):
    await desk.ask(f"/assign Theo {ANN}")
    await bot.ask(ANN, "Remember this")
    assert "isn't yours" in await bot.ask(ANN, "/persona Ivy Lane")
    await desk.press(desk.card, "Make choosable")
    offer = await desk.send("/persona", ANN)
    assert "Ivy Lane" in (await desk.press(offer, "Ivy", ANN))["sendMessage"]["text"]
    await bot.ask(ANN, "Hello")
    assert [line.text for line in bot.prompts[-1].lines] == ["Hello"]
    assert "earlier conversation" in await bot.ask(ANN, "/persona theo")
    await bot.ask(ANN, "Back again")
    assert "Remember this" in [line.text for line in bot.prompts[-1].lines]
    assert "isn't yours" in await bot.ask(ANN, "/persona Ivy Lane", GROUP)

    await bot.ask(ANN, "/persona Ivy Lane")
    await desk.ask("/choosable Ivy Lane no")
    assert "sendMessage" not in await desk.press(offer, "Ivy", ANN)
    assert "Theo" in await bot.ask(ANN, "/persona")


async def test_many_personas_arrive_whole_when_typed_and_in_pages_by_button(desk, telegram):
    rows = "".join(f"Person number {n:03},I am {n}.\n" for n in range(200))
    assert "Personas imported: 200." in await desk.upload("all.csv", f"name,fact\n{rows}".encode())
    parts = [await desk.send("/personas")]
    while "reply_markup" not in parts[-1]["call"]:
        parts.append(await telegram.read(ADMIN))
    assert len(parts) > 1
    assert sum(len(part["text"].splitlines()) for part in parts) == 206
    first = (await desk.press(parts[-1], "Open"))["sendMessage"]
    last = (await desk.press(first, "26 »"))["editMessageText"]
    card = (await desk.press(last, "number 199"))["sendMessage"]
    assert card["text"].startswith("Person number 199 (en, facts: 1)")


async def test_each_choice_comes_with_a_line_about_it(bot):
    await bot.ask(ADMIN, "/newpersona Ivy\nage: 40\nMy name is Ivy.\nI keep bees.\nI hate rain.")
    await bot.ask(ADMIN, "/choosable Ivy")
    assert "/persona Ivy\nI keep bees. I hate rain." in await bot.ask(ANN, "/persona")
