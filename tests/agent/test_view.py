from random import Random

import pytest

from agent.dialogue import Line
from agent.generation.instruct.briefing import Briefing
from agent.generation.instruct.text import estimated_tokens
from agent.history import PastTurn, history
from agent.profile import INSTRUCT, marker_profile
from agent.protocols import Prompt
from agent.view import out_of_view
from tests.agent.test_agent import talk

PROFILES = pytest.mark.parametrize("profile", [INSTRUCT, marker_profile()], ids=["large", "small"])


@PROFILES
def test_short_exchanges_in_the_window_are_not_searched(profile):
    for total in range(20):
        turns = [PastTurn("ok", "Right.")] * total
        shown = len(profile.window.of(turns, total))
        assert out_of_view(turns, total, profile, "hm") == total - shown


@PROFILES
def test_every_exchange_is_whole_in_the_prompt_or_is_searched(profile):
    random, briefing = Random(0), Briefing(profile, estimated_tokens)

    def text(label):
        return label + " word" * random.choice([0, 0, 0, 5, 20, 60, 200])

    for total in [*range(20)] * 10:
        turns = [PastTurn(text(f"m{i}"), text(f"r{i}")) for i in range(total)]
        message, quoted = text("now"), random.choice([None, Line(text("quoted"))])
        lines = [*history(turns, total, profile.window, quoted=quoted), Line(message)]
        shown = {line.text for line in briefing.lines(Prompt(lines))}
        for turn in turns[out_of_view(turns, total, profile, message, quoted) :]:
            assert {turn.message, turn.reply} <= shown


@PROFILES
def test_what_long_messages_have_pushed_out_of_the_prompt_is_recalled(profile):
    conversation, _ = talk(profile=profile)
    for message in ("The examiner was Mr Zorblax.", "Rain again. " * 70, "Wind again. " * 70):
        conversation.say(message)
    [episode] = conversation.say("what was the examiner called?").episodes
    assert episode.message == "The examiner was Mr Zorblax."
