import asyncio
from time import monotonic

import pytest

from bot.bench.botapi import Fault
from bot.telegram.outbound import rate_limits
from bot.telegram.outbound.responder import Responder
from memory.tables.queues import Outgoing
from tests.bot.telegram.conftest import ANN, BOB, GROUP, RunningBot, until


@pytest.fixture
def clock(monkeypatch):
    """Sleeping moves it on, and takes no time."""

    class Clock:
        now = 0.0

        async def sleep(self, seconds):
            self.now += seconds

    clock = Clock()
    clock.Lock = asyncio.Lock
    monkeypatch.setattr(rate_limits, "monotonic", lambda: clock.now)
    monkeypatch.setattr(rate_limits, "asyncio", clock)
    return clock


def to(chat, person=None, turn_id=None):
    person = person or abs(chat)
    return Outgoing(telegram_chat_id=chat, person_id=person, turn_id=turn_id, method="", payload={})


def busiest(times, seconds):
    return max(sum(start <= time < start + seconds for time in times) for start in times)


@pytest.mark.parametrize("turn_id", [None, 1], ids=["commands", "replies"])
async def test_a_member_who_sends_all_they_may_never_makes_another_wait(clock, turn_id):
    rates, sent = rate_limits.RateLimiter(30), 0
    while clock.now < 200:
        clock.now += rates.member_wait(to(GROUP, ANN, turn_id)) + 0.001
        await rates.take(to(GROUP, ANN, turn_id))
        sent += 1
        assert not rates.throttled()
        assert not rates.member_wait(to(GROUP, BOB, 1))
    assert sent >= 30


async def test_one_person_takes_at_most_half_of_the_overall_rate(clock):
    rates = rate_limits.RateLimiter(30)
    for number in range(31):
        await rates.take(to(GROUP - number, ANN))
    assert clock.now >= 2


@pytest.mark.parametrize(
    ("chats", "seconds", "most"),
    [([ANN] * 50, 3, 3), ([GROUP] * 50, 60, 20), (range(1, 99), 1, 30)],
)
async def test_each_of_telegrams_rates_is_reached_and_never_passed(clock, chats, seconds, most):
    rates, times = rate_limits.RateLimiter(30), []
    for chat in chats:
        await rates.take(to(chat))
        times.append(clock.now)
    assert busiest(times, seconds) == most


async def test_a_chat_is_throttled_after_its_share_and_is_then_forgotten(clock):
    rates = rate_limits.RateLimiter(30)
    for chat in [ANN, ANN, ANN, BOB]:
        await rates.take(to(chat))
    assert rates.throttled() == {ANN}
    clock.now += 4
    assert rates.throttled() == set()
    await rates.take(to(BOB))
    assert list(rates._chats._sent) == [BOB]


async def test_two_workers_keep_one_rate_and_a_long_text_holds_up_no_other_chat(
    telegram, database, monkeypatch
):
    monkeypatch.delenv("INCHARACTER_SENDS_PER_SECOND")
    arrivals = []
    telegram.on_message = lambda message: arrivals.append((monotonic(), message["chat"]["id"]))
    bots = [RunningBot(telegram, database) for _ in range(2)]
    for bot in bots:
        bot.start()
        await bot.ask(50, "Ready?")
    words = [f"word{number}" for number in range(2000)]
    start = monotonic()
    async with database.transaction() as stores:
        await Responder(stores, ANN)(" ".join(words))
        await Responder(stores, BOB)("Short")
    parts = [(await telegram.read(ANN))["text"] for _ in range(5)]
    await asyncio.gather(*(bot.stop() for bot in bots))
    assert " ".join(parts).split() == words
    assert [time for time, chat in arrivals if chat == ANN][3] - start >= 3
    assert [chat for _, chat in arrivals][-2:] == [ANN, ANN]


async def test_retry_after_holds_back_its_own_chat_alone(bot, telegram):
    telegram.faults["sendMessage"].append(Fault(429, parameters={"retry_after": 600}))
    telegram.write(ANN, "one")
    await until(lambda: not telegram.faults["sendMessage"])
    assert await bot.ask(BOB, "two") == "You said: two"
    assert not telegram.unread(ANN)


async def test_a_reply_is_sent_again_once_retry_after_is_over(bot, telegram):
    await bot.ask(BOB, "Ready?")
    telegram.faults["sendMessage"].append(Fault(429, parameters={"retry_after": 3}))
    start = monotonic()
    assert await bot.ask(ANN, "one") == "You said: one"
    assert monotonic() - start >= 3
