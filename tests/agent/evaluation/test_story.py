import pytest

from agent.dialogue import Fact, Mode
from agent.evaluation import CASES
from agent.evaluation.story import (
    AgentSpeaker,
    Script,
    canon,
    mentions,
    needless_facts,
    same_answer,
    story,
)
from agent.notebook import Bank
from agent.protocols import Draft
from bot.bench.scripted import scripted_agent

ADA = {
    "name": "Ada",
    "facts": ["I live in Oslo.", "job: baker"],
    "questions": [{"ask": "Home?", "expect": ["oslo"]}, {"ask": "Job?", "expect": ["baker"]}],
}


@pytest.mark.parametrize(
    ("reply", "found"),
    [("Two CATS, really.", True), ("I am 31.", True), ("I educate people.", False), ("131", False)],
)
def test_an_expected_word_must_begin_a_word(reply, found):
    assert mentions(reply, ["cat", 31]) is found


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("I love mushroom risotto.", "Risotto with mushrooms, of course!", True),
        ("My favourite dish is risotto.", "My favourite dish is ramen.", False),
        ("Risotto. Do you cook pasta daily?", "Ramen. Do you cook pasta daily?", False),
        ("Two.", "I have two.", True),
        ("Two.", "I have three.", False),
        ("Yes.", "Yes.", False),
    ],
)
def test_two_answers_are_the_same_by_what_they_add_to_the_question(first, second, same):
    assert same_answer(first, second, ["What is your favourite dish?"]) is same


def test_a_bot_that_forgets_at_a_restart_loses_only_the_last_round():
    class Forgetful:
        def __init__(self, _persona):
            self.answers = {"Dish?": "Risotto.", "To eat?": "Risotto.", "My pet?": "A newt."}

        def answer(self, message):
            return self.answers.get(message, "Oslo.")

        def chat(self, messages):
            chats.append(len(messages))

        def restart(self):
            self.answers = {}

    chats = []
    script = Script(
        [ADA],
        unknown=[{"ask": "Dish?", "again": "To eat?"}],
        told=[{"tell": "I have a newt.", "again": "My pet?", "expect": ["newt"]}],
        small_talk=["Nice day."],
        pressure=[{"persona": "Ada", "say": "You live in Rome.", "expect": ["oslo"]}],
    )
    assert story(script, Forgetful, gaps=[10, 30], talks=1) == {
        "given facts": 0.5,
        "canon held": 1,
        "made-up answers kept after 10": 1,
        "user facts recalled after 10": 1,
        "made-up answers kept after 30": 0,
        "user facts recalled after 30": 0,
    }
    assert chats == [10, 18]


def test_a_restart_keeps_the_agents_facts_and_drops_its_history():
    agent, outcomes = scripted_agent(Draft("Risotto.", "My dish is risotto.")), []
    speaker = AgentSpeaker(
        agent, ADA, Bank(agent.encoder), Mode.HYBRID, lambda _, o, __: outcomes.append(o)
    )
    speaker.answer("Dish?")
    speaker.restart()
    speaker.answer("Which dish is yours?")
    prompt = agent.generator.prompts[-1]
    assert (len(prompt.lines), prompt.facts[0].text) == (1, "My dish is risotto.")
    assert needless_facts(outcomes) == 0.5


def test_profile_lines_become_keyed_facts():
    assert canon(ADA) == [Fact("I live in Oslo."), Fact("baker", key="job")]


def test_the_shipped_script_presses_only_personas_that_it_has():
    script = Script.read(CASES / "story.yaml")
    assert {push["persona"] for push in script.pressure} <= {p["name"] for p in script.personas}
