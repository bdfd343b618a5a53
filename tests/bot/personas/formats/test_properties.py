import json

from hypothesis import given, settings
from hypothesis import strategies as st

from bot.personas import PersonaError, parse_text, read_personas, write_persona
from bot.personas.credentials import is_configuration
from bot.personas.formats.cards.writer import write_card, write_picture
from bot.personas.sheet import tidy, tidy_key
from memory.sheet import Example, ReplyLength, Sheet
from tests.bot.personas.formats.cards import card, charx, chunk, encoded, png

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)

PIECES = [
    *"\n\t :;,.-#*\"'[]{}()+=?|&\0\ud800",
    *("1. ", ": ", "```", "name", "fact", "greeting", "language", "profile", "key", "value"),
    *("style", "example", " => ", "user: ", "Mira: ", "<START>"),
    *("I ", "She ", "her ", "is ", "Mira", "Likes", "{{char}}", "{{user}}", "Она ", "любит", "ru"),
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join)
lines = texts.map(tidy).filter(lambda line: line and not is_configuration(line))
entries = st.tuples(texts.map(tidy_key).filter(bool), lines).filter(
    lambda entry: not is_configuration(": ".join(entry))
)
sheets = st.builds(
    Sheet,
    name=st.just("Mira"),
    language=st.sampled_from(["en", "ru", "de"]),
    greeting=st.lists(lines, max_size=2).map("\n".join),
    profile=st.lists(entries, max_size=3).map(dict),
    facts=st.lists(lines, min_size=1, max_size=4, unique_by=str.casefold),
    style=st.lists(lines, max_size=2).map("\n".join),
    scenario=st.just("") | lines,
    examples=st.lists(st.builds(Example, st.just("") | lines, lines), max_size=2, unique=True),
    reply_length=st.none() | st.sampled_from(ReplyLength),
    fixed_language=st.booleans(),
    other_greetings=st.lists(lines, max_size=2, unique=True),
)
keys = st.sampled_from(
    ["name", "facts", "profile", "data", "personas", "entries", "content", "examples"]
)
trees = st.recursive(
    st.none() | st.booleans() | st.integers() | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys | texts, inner, max_size=3),
    max_leaves=8,
)


def assert_read_or_refused(filename, data, name=None):
    """Whatever is read can be stored in Postgres, and exported and read again."""
    try:
        sheets = read_personas(filename, data, name).sheets
    except PersonaError:
        return
    for sheet in sheets:
        text = write_persona(sheet)
        assert b"\0" not in text.encode()
        assert parse_text(sheet.name, text) == sheet


@seeded
@given(sheets)
def test_a_written_persona_reads_back_the_same(sheet):
    assert read_personas("Mira.txt", write_persona(sheet).encode()).sheets == [sheet]


@seeded
@given(sheets, st.sampled_from([write_card, write_picture]))
def test_a_written_card_reads_back_the_same(sheet, write):
    assert read_personas("any name", write(sheet)).sheets == [sheet]


@seeded
@given(st.sampled_from(["txt", "yaml", "json", "csv"]), st.sampled_from(["", "name,fact\n"]), texts)
def test_any_text_is_read_or_refused(suffix, header, text):
    assert_read_or_refused(f"a.{suffix}", (header + text).encode(errors="replace"))


@seeded
@given(trees)
def test_any_document_is_read_or_refused(tree):
    assert_read_or_refused("a.json", json.dumps(tree).encode())


@seeded
@given(texts, texts, trees)
def test_any_card_is_read_or_refused(description, personality, junk):
    document = card(
        description=description, personality=personality, first_mes=junk, character_book=junk
    )
    assert_read_or_refused("a.json", json.dumps(document).encode())


@seeded
@given(texts, texts, trees)
def test_any_lorebook_is_read_or_refused(title, content, junk):
    book = {"entries": [{"comment": title, "content": content}, junk]}
    assert_read_or_refused("a.json", json.dumps(book).encode(), "Mira")


@seeded
@given(st.integers(0, 300), st.binary(max_size=8))
def test_any_damaged_archive_is_read_or_refused(position, damage):
    whole = charx({"card.json": json.dumps(card(description="She sings."))})
    assert_read_or_refused("a.charx", whole[:position] + damage + whole[position + len(damage) :])


@seeded
@given(st.integers(0, 200), st.binary(max_size=8))
def test_any_damaged_picture_is_read_or_refused(position, damage):
    whole = png(chunk(b"tEXt", b"chara\0" + encoded(card(description="She sings."))))
    assert_read_or_refused("a.png", whole[:position] + damage + whole[position + len(damage) :])
