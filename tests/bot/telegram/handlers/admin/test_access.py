import re

from bot.commands import for_admins, names
from bot.telegram.middleware.access import Quota
from tests.bot.telegram.conftest import ADMIN, ANN, BOB, GROUP, until

ANONYMOUS = {"sender_chat": {"id": GROUP, "type": "supergroup"}}


async def restart(bot, **settings):
    await bot.stop()
    bot.settings = bot.settings.model_copy(update=settings)
    bot.start()


def menu(telegram, chat=None):
    menus = [
        [entry["command"] for entry in call["commands"]]
        for method, call in telegram.calls
        if method == "setMyCommands" and call.get("scope", {}).get("chat_id") == chat
    ]
    return menus[-1] if menus else []


async def test_the_printed_code_makes_one_admin_who_yields_to_the_settings(bot, telegram, capsys):
    await restart(bot, admins=frozenset(), allowlist=True)
    assert "isn't the code" in await bot.ask(BOB, "/claim ключ")
    claim = re.search(r"/claim \w+", capsys.readouterr().err)[0]
    assert "isn't the code" in await bot.ask(BOB, claim, GROUP, **ANONYMOUS)
    assert "now this bot's admin" in await bot.ask(ANN, claim.upper())
    assert "review" in menu(telegram, ANN)
    assert "already has" in await bot.ask(BOB, claim)
    await restart(bot, allowlist=False)
    assert "Mara" in await bot.ask(ANN, "/personas")
    assert "/claim" not in capsys.readouterr().err
    await restart(bot, admins=frozenset({ADMIN}))
    assert "Only" in await bot.ask(ANN, "/personas")


async def test_every_admin_command_and_button_is_refused_to_others(bot, desk, sql):
    commands = names(for_admins())
    messages = [desk.card]
    for text in ("/addfact Ivy Lane I live in York.", "/delfact Ivy Lane", "/personas", "/stats"):
        messages.append(await desk.send(text))
    state = "SELECT p::text FROM persona p UNION ALL SELECT text FROM proposal ORDER BY 1"
    before = await sql(state)
    for name in commands:
        assert "Only this bot's admins" in await bot.ask(ANN, f"/{name} Ivy Lane")
    assert "Only" in await bot.ask(ADMIN, f"/ban {BOB}", GROUP, **ANONYMOUS)
    for message in messages:
        for row in message["call"]["reply_markup"]["inline_keyboard"]:
            results = await desk.press(message, row[0]["text"], ANN)
            assert list(results) == ["answerCallbackQuery"]
            assert "doesn't work for you" in results["answerCallbackQuery"]["text"]
    assert await sql(state) == before
    assert await sql("SELECT count(*) FROM access") == [0]


async def test_menus_follow_the_role(bot, telegram):
    await until(lambda: menu(telegram) and menu(telegram, ADMIN))
    assert "persona" in menu(telegram)
    assert set(menu(telegram, ADMIN)) - set(menu(telegram)) >= {"newpersona", "ban"}
    await restart(bot, admins=frozenset({BOB}))
    await until(lambda: "deleteMyCommands" in dict(telegram.calls))
    assert dict(telegram.calls)["deleteMyCommands"]["scope"]["chat_id"] == ADMIN


async def test_a_ban_stops_turns_but_not_a_persons_rights_over_their_data(bot, telegram, sql):
    said = telegram.write(ANN, "Just chatting", GROUP)
    assert f"{ANN} is banned" in await bot.ask(ADMIN, "/ban", GROUP, reply_to_message=said)
    assert "is an admin" in await bot.ask(ADMIN, f"/ban {ADMIN}")
    assert "can't tell" in await bot.ask(ADMIN, "/ban @nobody")
    assert "closed" in await bot.ask(ANN, "Hello")
    assert "closed" not in await bot.ask(ANN, "/forgetme confirm")
    assert f"Banned:\n{ANN}" in await bot.ask(ADMIN, "/ban")
    assert bot.prompts == []
    await bot.ask(ADMIN, f"/allow {ANN}")
    assert await bot.ask(ANN, "Hello") == "You said: Hello"


async def test_an_allowlist_admits_the_people_and_groups_on_it_and_stores_no_stranger(bot, sql):
    await bot.ask(ADMIN, "/allowlist ON")
    assert f"/allow {ANN}" in await bot.ask(ANN, "Hello")
    assert await sql("SELECT id FROM person") == [ADMIN]
    await bot.ask(ADMIN, f"/allow {ANN}")
    await bot.ask(ADMIN, "/allow here", GROUP)
    assert await bot.ask(ANN, "Hello") == "You said: Hello"
    assert await bot.ask(BOB, "@loopback_bot Hi", GROUP) == "You said: Hi"
    assert "private" in await bot.ask(BOB, "Hello")


async def test_the_rate_limit_is_each_users_own_and_is_announced_once(bot, telegram):
    await restart(bot, messages_per_hour=2)
    for user in (ANN, ANN, BOB, ADMIN, ADMIN, ADMIN):
        assert "AI playing" in await bot.ask(user, "/start")
    assert "60 min" in await bot.ask(ANN, "Hello")
    telegram.write(ANN, "/start")
    assert "research" in await bot.ask(ANN, "/consent")
    assert bot.prompts == []


def test_an_allowance_is_renewed_when_its_period_ends():
    now = 0
    allowance = Quota(2, 60, lambda: now)
    assert [allowance.spend(ANN) for _ in range(3)] == [0, 0, 60]
    now = 45
    assert (allowance.spend(BOB), allowance.spend(ANN)) == (0, 15)
    now = 60
    assert allowance.spend(ANN) == 0
