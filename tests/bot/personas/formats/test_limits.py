import json
import zlib

import pytest

from bot.personas import PersonaError, limits, read_personas
from tests.bot.personas.formats.cards import card, charx, chunk, png, read_card
from tests.timing import costs_under


def alias_bomb():
    levels = [f"l{n}: &l{n} [{', '.join([f'*l{n - 1}'] * 9)}]" for n in range(1, 12)]
    return "\n".join(["l0: &l0 [lol]", *levels]).encode()


def lines(count):
    return "".join(f"I own {number} hats.\n" for number in range(count)).encode()


TOO_MUCH = {
    "huge.png": (lambda: png() + bytes(limits.MAX_FILE_BYTES), "20 MB"),
    "huge.txt": (lambda: b"a" * (limits.MAX_TEXT_BYTES + 1), "4 MB"),
    "long.txt": (lambda: b"a" * limits.MAX_TEXT_BYTES, "1,000 characters"),
    "lines.txt": (lambda: b"a\n" * 1_000_000, "100,000 lines"),
    "facts.txt": (lambda: lines(limits.MAX_FACTS + 1), "20,000 facts"),
    "aliases.yaml": (alias_bomb, "expands"),
    "echo.yaml": (lambda: b"a: &a " + b"x" * 10**6 + b"\nb: [" + b"*a," * 9000 + b"]", "expands"),
    "cycle.yaml": (lambda: b"&a [*a]", "nested"),
    "deep.yaml": (lambda: b"[" * 1_000_000, "nest"),
    "deep.json": (lambda: b"[" * 1_000_000, "nested"),
    "cells.csv": (lambda: b"," * 2_000_000, "cells"),
    "crowd.tsv": (lambda: b"fact 1\tfact 2\n" + b"a\tb\n" * 5001, "5,000 personas"),
    "zip.png": (
        lambda: png(chunk(b"zTXt", b"chara\0\0" + zlib.compress(bytes(30_000_000)))),
        "4 MB",
    ),
    "bomb.charx": (lambda: charx({"card.json": bytes(50_000_000)}), "4 MB"),
    "files.charx": (lambda: charx(dict.fromkeys(map(str, range(10_001)), "")), "10,000 files"),
    "lore.json": (
        lambda: json.dumps({"entries": [{"content": "a " * 300_000}]}).encode(),
        "500,000",
    ),
    "chunks.png": (lambda: png(chunk(b"junk", b"") * 200_000), "chunks"),
    "prose.json": (lambda: json.dumps(card(description="a " * 300_000)).encode(), "500,000"),
    "name.json": (lambda: json.dumps(card(name="a" * 10**6)).encode(), "64 characters"),
}


@pytest.mark.parametrize("filename", TOO_MUCH)
def test_input_past_a_limit_is_refused_quickly(filename):
    make, cause = TOO_MUCH[filename]
    data = make()
    with costs_under(8), pytest.raises(PersonaError, match=cause):
        read_personas(filename, data, "Mira")


@pytest.mark.parametrize("piece", ["a", "a(", "a(b ", "[", ", only", "{{char}} ", "<a", "!["])
def test_repetitive_card_text_takes_little_time(piece):
    text = piece * (100_000 // len(piece))
    with costs_under(2):
        imported = read_card(description=text, first_mes=text)
    assert imported.left_out


def test_a_persona_at_the_limit_is_read_whole():
    (sheet,) = read_personas("hats.txt", lines(limits.MAX_FACTS)).sheets
    assert len(sheet.facts) == limits.MAX_FACTS
