"""`python -m tests.memory.released` dumps the sample at the newest schema, as REVISION.sql.

Run it for each release that has a new migration. A released dump is never made again.
"""

import asyncio
import re
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from memory.database import open_database
from memory.embedded import installation
from tests.memory.released.sample import contents, fill


async def dump(home):
    async with open_database(None, home) as database:
        await fill(database)
        empty = [table for table, rows in (await contents(database)).items() if not rows]
        assert not empty, f"Give these tables a row in sample.py: {empty}"
        command = [installation() / "bin/pg_dump", "--inserts", "--no-owner", database.url]
        sql = subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout
    revision = re.search(r"alembic_version VALUES \('(\w+)'\)", sql)[1]
    path = Path(__file__).with_name(f"{revision}.sql")
    # Comments, blank lines and psql's own commands.
    path.write_text(re.sub(r"(?m)^(--.*|\\(un)?restrict .*|)\n", "", sql), encoding="utf-8")
    print(path)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        asyncio.run(dump(Path(folder)))
