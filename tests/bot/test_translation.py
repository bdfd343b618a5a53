import re
from collections import Counter
from pathlib import Path
from string import Formatter

import pytest
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po

import bot
from bot.translation import LOCALES, catalogues

LANGUAGES = sorted(path.stem for path in LOCALES.glob("*.po"))


@pytest.fixture(scope="module")
def in_source():
    return {found[2] for found in extract_from_dir(Path(bot.__file__).parent)}


def placeholders(text):
    return Counter(name for _, name, _, _ in Formatter().parse(text) if name is not None)


def names(text):
    """Commands and settings, which are typed the same in any language."""
    return set(re.findall(r"(?<![\w/])/[a-z]+|INCHARACTER_\w+", text))


def test_the_interface_is_also_in_russian():
    assert "ru" in catalogues()


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_string_has_a_translation_with_the_same_placeholders(language, in_source):
    translations = {text: catalogues()[language].gettext(text) for text in in_source}
    assert [text for text, translated in translations.items() if translated == text] == []
    for text, translated in translations.items():
        assert placeholders(translated) == placeholders(text), text
        assert names(translated) == names(text), text


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_translation_is_left_over(language, in_source):
    with (LOCALES / f"{language}.po").open("rb") as file:
        assert {message.id for message in read_po(file) if message.id} - in_source == set()
