import os
import pwd
import signal
from pathlib import Path

import asyncpg
import pytest

from memory.database import open_database
from memory.embedded import EmbeddedServer
from memory.errors import DatabaseError
from memory.launchers import AccountLauncher


async def ask(server, query):
    connection = await asyncpg.connect(server.url())
    try:
        return await connection.fetchval(query)
    finally:
        await connection.close()


def pid_file(home):
    return home / "postgres/data/postmaster.pid"


@pytest.mark.parametrize("route", ["chosen", "account"])
async def test_it_is_private_in_an_awkward_home_and_the_last_one_out_stops_it(tmp_path, route):
    if route == "account" and os.geteuid() != 0:
        pytest.skip("only root can run Postgres as another user")
    launcher = AccountLauncher(pwd.getpwnam("nobody")) if route == "account" else None
    tmp_path.chmod(0o700)
    home = tmp_path / "мои данные, 100% 'mine'" / ("long " * 30).strip()
    first, second = EmbeddedServer(home, launcher), EmbeddedServer(home, launcher)
    try:
        first.attach()
        second.attach()
        first.detach()
        assert await ask(second, "SELECT lower('ЁЖ')") == "ёж"
        assert await ask(second, "SHOW listen_addresses") == ""
        assert await ask(second, "SHOW fsync") == "on"
        sockets = Path(pid_file(home).read_text().splitlines()[4])
        assert {folder.stat().st_mode & 0o777 for folder in (tmp_path, home, sockets)} == {0o700}
    finally:
        first.detach()
        second.detach()
    assert not pid_file(home).exists()
    assert not sockets.exists()


async def test_a_killed_server_comes_back_with_its_data(tmp_path_factory):
    home = tmp_path_factory.mktemp("a b")
    async with open_database(None, home) as database:
        async with database.transaction() as stores:
            await stores.options.set("kept", 1)
        os.kill(int(pid_file(home).read_text().split()[0]), signal.SIGKILL)
        await database.engine.dispose()
        async with database.transaction() as stores:
            assert await stores.options.get("kept") == 1
    assert not pid_file(home).exists()


def test_a_home_that_is_a_file_is_explained(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(DatabaseError, match="file"):
        EmbeddedServer(tmp_path / "file").attach()
