"""A slow generator's reply is sent before the message's facts are drawn."""

import threading
from dataclasses import replace

import pytest

from agent.agent import Agent
from agent.protocols import ModelError
from bot.telegram import serving
from tests.bot.telegram.chatting import settled, tables_holding
from tests.bot.telegram.conftest import ADMIN, ANN, RunningBot, until

FACTS = "SELECT text FROM fact WHERE kind = 'user' AND retired_at IS NULL ORDER BY id"


class SlowBot(RunningBot):
    """Its notes on a user wait for `release`, and fail as often as `failures` says."""

    def __init__(self, telegram, database):
        super().__init__(telegram, database)
        self.settings = self.settings.model_copy(update={"admins": {ADMIN, ANN}})
        self.noting, self.release, self.failures = threading.Event(), threading.Event(), 0
        generator = self.agent.generator
        generator.profile = replace(generator.profile, notes_slowly=True, misreads_users=False)
        self._claims, generator.claims = generator.claims, self._slowly
        self.agent = Agent(generator, self.agent.encoder, self.agent.filter.checker)

    def _slowly(self, prompt):
        if not prompt.lines[-1].by_bot:
            self.noting.set()
            self.release.wait(20)
            if (left := self.failures) > 0:
                self.failures = left - 1
                raise ModelError("It broke.")
        return self._claims(prompt)

    async def tell(self, text):
        self.script.append("Oh, really.")
        assert await self.ask(ANN, text) == "Oh, really."
        await until(self.noting.is_set)


@pytest.fixture
async def slow(telegram, database):
    bot = SlowBot(telegram, database)
    bot.start()
    yield bot
    bot.release.set()
    await bot.stop()


async def test_the_reply_comes_first_and_the_next_turn_has_its_facts(slow, telegram, sql):
    await slow.tell("I live in Oslo.")
    assert await sql(FACTS) == []
    telegram.write(ANN, "I live in Bergen.")
    await until(lambda: not telegram.pending)
    assert len(slow.prompts) == 1
    slow.release.set()
    await telegram.read(ANN)
    await settled(sql)
    assert await sql(FACTS) == ["I live in Bergen."]
    assert "retired (user): I live in Oslo." in await slow.ask(ANN, "/why")


@pytest.mark.parametrize("command", ["/memory", "/why"])
async def test_a_command_that_shows_the_facts_waits_for_them(slow, telegram, command):
    await slow.tell("I have asthma.")
    telegram.write(ANN, command)
    assert "/reset" in await slow.ask(ANN, "/help")
    slow.release.set()
    assert "I have asthma." in (await telegram.read(ANN))["text"]


@pytest.mark.parametrize("undoing", ["/undo", "/reset", "just kidding"])
async def test_facts_that_are_still_being_drawn_can_be_taken_back(slow, telegram, sql, undoing):
    await slow.tell("I have asthma.")
    telegram.write(ANN, undoing)
    await until(lambda: not telegram.pending)
    slow.release.set()
    await telegram.read(ANN)
    await settled(sql)
    assert await sql("SELECT retired_at IS NOT NULL FROM fact WHERE kind = 'user'") == [True]


async def test_a_retried_turn_has_its_facts_once(slow, sql):
    slow.release.set()
    await slow.tell("I have asthma.")
    await slow.ask(ANN, "/retry")
    await settled(sql)
    assert await sql(FACTS) == ["I have asthma."]


async def test_erasure_does_not_wait_and_nothing_is_stored_after_it(slow, sql):
    await slow.tell("I have asthma.")
    await slow.ask(ANN, "/forgetme confirm")
    slow.release.set()
    await slow.stop()
    assert await tables_holding(sql, "asthma") == set()


async def test_after_a_restart_the_facts_go_to_the_persona_that_was_told(
    slow, telegram, database, sql, monkeypatch
):
    monkeypatch.setattr(serving, "_TURN_GRACE", 0.1)
    await slow.tell("I have asthma.")
    await slow.ask(ANN, "/assign Theo")
    await slow.stop()
    slow.release.set()
    again = SlowBot(telegram, database)
    again.release.set()
    again.start()
    await settled(sql)
    await again.stop()
    assert await sql(FACTS) == ["I have asthma."]
    assert await sql("SELECT count(*) FROM assignment") == [1]
    assert await sql("SELECT conversation_id FROM fact WHERE kind = 'user'") == await sql(
        "SELECT conversation_id FROM turn"
    )
    assert not telegram.unread(ANN)


@pytest.mark.parametrize(("failures", "facts"), [(2, ["I have asthma."]), (3, [])])
async def test_notes_that_fail_are_tried_again_and_bring_no_apology(
    slow, telegram, sql, failures, facts
):
    slow.failures = failures
    slow.release.set()
    await slow.tell("I have asthma.")
    await settled(sql)
    assert await sql(FACTS) == facts
    assert await slow.ask(ANN, "Next") == "You said: Next"
