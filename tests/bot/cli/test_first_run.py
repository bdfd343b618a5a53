import asyncio
import json

import pytest

from bot.bench.botapi import TOKEN
from bot.errors import OperatorError
from bot.settings import Settings
from bot.telegram.client import connect


@pytest.mark.parametrize(
    ("token", "advice"), [(None, "isn't set"), ("abc", "isn't a bot token"), ("1:x", "accept")]
)
async def test_a_bad_token_is_explained(telegram, token, advice):
    with pytest.raises(OperatorError, match=advice):
        async with connect(Settings(token=token, telegram_api=telegram.url)):
            pass


async def test_an_unreachable_database_is_one_line_without_the_password(commands, tmp_path):
    url = f"postgresql://me:hunter2@/chats?host={tmp_path}"
    status, out, err = await commands.run("chat", DATABASE_URL=url)
    assert (status, out) == (1, "")
    [line] = err.splitlines()
    assert "database" in line
    assert "hunter2" not in line


async def test_doctor_reports_every_part_and_fails_if_one_does(commands, database, tmp_path):
    status, out, err = await commands.run(
        "doctor", scripted=False, TOKEN=TOKEN, DATABASE_URL=database.url, GENERATOR=str(tmp_path)
    )
    assert [line.split()[:2] for line in out.splitlines()] == [
        ["ok", "Telegram:"],
        ["ok", "Database:"],
        ["FAILED", "Models:"],
    ]
    assert status == 1
    assert "Traceback" not in err


async def test_serve_outlives_kill_9_shares_its_database_and_leaves_none_running(
    commands, telegram, tmp_path
):
    pid_file = tmp_path / "home/postgres/data/postmaster.pid"
    serve = await commands.start("serve", TOKEN=TOKEN)
    telegram.write(5, "/start")
    await telegram.read(5, 90)
    serve.kill()
    await serve.wait()
    telegram.write(5, "Anyone there?")
    serve = await commands.start("serve", TOKEN=TOKEN)
    status, out, _ = await commands.run("chat", "--jsonl", typed="Meanwhile\n")
    assert (status, json.loads(out)["reply"]) == (0, "You said: Meanwhile")
    while (await telegram.read(5, 90))["text"] != "You said: Anyone there?":
        pass  # The kill may have come between sending the welcome and recording that.
    assert pid_file.exists()
    serve.terminate()
    _, err = await asyncio.wait_for(serve.communicate(), 30)
    assert serve.returncode == 0
    assert b"Traceback" not in err
    assert not pid_file.exists()
