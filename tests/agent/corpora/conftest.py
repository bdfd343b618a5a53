import json

import pytest


@pytest.fixture
def saved(tmp_path):
    """`saved(row, …)` writes a file with a line for each row, as JSON unless it is a string."""

    def save(*rows):
        path = tmp_path / "corpus"
        lines = (row if isinstance(row, str) else json.dumps(row) for row in rows)
        path.write_text("\n".join(lines) + "\n", "utf-8")
        return path

    return save
