import asyncio
import socket

import pytest

from bot.bench.botapi import Fault
from bot.errors import OperatorError
from bot.telegram.inbound.webhook import SECRET_HEADER, UPDATE_BYTES
from tests.bot.telegram.conftest import ANN, until


@pytest.fixture
async def hooked(start, telegram, port):
    bot = start(webhook_url=f"http://127.0.0.1:{port}/hook", webhook_listen=str(port))
    await until(lambda: "setWebhook" in dict(telegram.calls))
    bot.secret = {SECRET_HEADER: dict(telegram.calls)["setWebhook"]["secret_token"]}
    return bot


def update(telegram, text):
    telegram.write(ANN, text)
    return telegram.pending.pop()


async def status(request):
    async with request as response:
        return response.status


async def test_the_webhook_needs_its_secret_and_takes_an_update_once(hooked, telegram, http):
    forged, real, last = (update(telegram, text) for text in ("Forged", "Real", "/help"))
    assert await status(http.post("/hook", json=forged)) == 401
    assert await status(http.post("/hook", json=forged, headers={SECRET_HEADER: "я"})) == 401
    for _ in range(2):
        assert await status(http.post("/hook", json=real, headers=hooked.secret)) == 200
    assert (await telegram.read(ANN))["text"] == "You said: Real"
    await status(http.post("/hook", json=last, headers=hooked.secret))
    assert "/reset" in (await telegram.read(ANN))["text"]
    assert len(hooked.prompts) == 1


async def test_the_webhook_acknowledges_only_what_is_stored_or_unreadable(
    hooked, telegram, http, sql
):
    def post(**body):
        return status(http.post("/hook", headers=hooked.secret, **body))

    assert [await post(data=body) for body in (b"\xff{", b"[1]", b"[" * 10**5)] == [200] * 3
    assert await post(data=" " * (UPDATE_BYTES + 1)) == 413
    await sql("ALTER TABLE inbox ADD CONSTRAINT shut CHECK (false) NOT VALID")
    assert await post(json=update(telegram, "Keep me")) == 503


async def test_a_worker_waits_while_others_set_the_webhook(start, telegram, port):
    telegram.faults["setWebhook"] += [Fault(429, parameters={"retry_after": 1}), Fault(409)]
    bot = start(webhook_url=f"http://127.0.0.1:{port}/hook", webhook_listen=str(port))
    await until(lambda: "setWebhook" in dict(telegram.calls))
    assert not bot.task.done()


async def test_going_back_to_polling_removes_the_bots_own_webhook(hooked, start, telegram):
    await hooked.stop()
    assert await start().ask(ANN, "Hello") == "You said: Hello"
    assert "deleteWebhook" in dict(telegram.calls)


async def test_a_port_that_is_taken_is_explained(start, port):
    with socket.create_server(("127.0.0.1", port)), pytest.raises(OperatorError, match="in use"):
        await asyncio.wait_for(start(monitor_listen=str(port)).task, 20)


async def test_health_and_metrics_follow_the_bot(start, telegram, http, port, caplog):
    caplog.set_level("INFO", "bot")
    bot = start(monitor_listen=str(port))
    await until(lambda: "Serving as" in caplog.text)
    await bot.ask(ANN, "A secret")
    assert await status(http.get("/health")) == 200
    metrics = await (await http.get("/metrics")).text()
    assert 'incharacter_turn_seconds_count{route="generated"}' in metrics
    assert 'incharacter_queue_size{queue="inbox"} 0.0' in metrics
    assert "incharacter_leader 1.0" in metrics
    telegram.faults["getUpdates"] += [Fault(409)] * 100
    telegram.write(ANN, "Ends the long poll")
    await until(lambda: "answers 409" in caplog.text)
    response = await http.get("/health")
    assert response.status == 503
    assert "409" in await response.text()
