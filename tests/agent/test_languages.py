from datetime import UTC, datetime

import pytest

from agent.character import Character
from agent.dialogue import Fact, Kind
from agent.profile import marker_profile
from tests.agent.test_agent import talk

NOW = datetime(2027, 1, 6, 15, 4, tzinfo=UTC)


@pytest.mark.parametrize(
    ("language", "fixed", "message", "opening"),
    [
        ("ru", True, "what time is it", "Сейчас 15:04"),
        ("en", True, "который час?", "It's 15:04"),
        ("en", False, "который час?", "Сейчас 15:04"),
        ("de", True, "который час?", "Сейчас 15:04"),
        ("ru", True, "forget everything about me", "Пока ничего не удалено"),
        ("en", True, "забудь всё обо мне", "I haven't deleted"),
        ("ru", False, "forget everything about me", "I haven't deleted"),
        ("de", True, "forget everything about me", "I haven't deleted"),
        ("en", True, "где я живу?", "You told me"),
        ("en", False, "где я живу?", "С твоих слов"),
    ],
)
def test_ready_made_answers_keep_to_a_fixed_language_that_they_have(
    language, fixed, message, opening
):
    conversation, _ = talk(
        facts=[Fact("Я живу в Туле.", Kind.USER)],
        profile=marker_profile(),
        character=Character("Ada", language, fixed_language=fixed),
    )
    assert conversation.say(message, NOW).reply.startswith(opening)
