import pytest

from agent.agent import Agent
from agent.conversation import Conversation
from agent.dialogue import Kind
from agent.ending import INSTRUCTION, QUESTIONS, Rivals
from agent.profile import INSTRUCT
from agent.protocols import Comparison
from bot.bench.scripted import LastWordChecker, ScriptedGenerator, WordEncoder
from tests.agent.test_agent import held

SURE = 12


class Judging(ScriptedGenerator):
    def __init__(self, odds):
        super().__init__(profile=INSTRUCT)
        self.odds, self.cases = odds, []

    def yes_odds(self, instruction, case):
        if instruction != INSTRUCTION:  # It is a second opinion on a reply.
            return None
        self.cases.append(case)
        return self.odds


class Doubting(LastWordChecker):
    """Gives one chance of contradiction to any two different first-person sentences."""

    def __init__(self, chance):
        self.doubt = Comparison(contradicted=chance, irrelevant=1 - chance)

    def compare(self, pairs):
        return [
            self.doubt if isinstance(old, str) and isinstance(new, str) and new not in old else it
            for it, (old, new) in zip(super().compare(pairs), pairs, strict=True)
        ]


def told(generator, chance, *messages):
    conversation = Conversation(Agent(generator, WordEncoder(), Doubting(chance)), [])
    for message in messages:
        conversation.say(message)
    return held(conversation, Kind.USER)


def test_the_judge_saves_a_fact_from_the_checker_s_false_alarm():
    facts = ["I am a pharmacist.", "I am a night worker."]
    assert told(ScriptedGenerator(profile=INSTRUCT), 0.97, *facts) == facts[1:]
    assert told(judge := Judging(-SURE), 0.97, *facts) == facts
    assert judge.cases == [
        'Note: "I am a pharmacist."\nLater: "I am a night worker."\nIs the note out of date?'
    ]


def test_the_judge_saves_one_of_a_message_s_facts_from_another():
    facts = ["I am a pharmacist.", "I am a night worker."]
    assert told(Judging(-SURE), 0.97, " ".join(facts)) == facts


@pytest.mark.parametrize(
    ("chance", "old", "new", "asked"),
    [
        (0.3, "I have a car.", "I sold the car.", True),
        (0.04, "I have a horse called Duke.", "I sold Duke.", True),
        (0.04, "I have a car.", "I sold the sofa.", False),
    ],
)
def test_the_judge_ends_what_the_checker_misses_given_some_chance_or_a_name(
    chance, old, new, asked
):
    assert told(ScriptedGenerator(profile=INSTRUCT), chance, old, new) == [old, new]
    assert told(judge := Judging(SURE), chance, old, new) == ([new] if asked else [old, new])
    assert len(judge.cases) == asked


def test_a_fact_that_is_said_again_is_not_asked_about():
    fact = "I have a horse called Duke."
    assert told(judge := Judging(SURE), 0.0, fact, fact) == [fact]
    assert judge.cases == []


def test_a_message_asks_a_bounded_number_of_times():
    many = " ".join(f"I gave Duke {number} apples." for number in range(8))
    assert len(told(judge := Judging(-SURE), 0.3, "I have a horse called Duke.", many)) == 9
    assert len(judge.cases) == QUESTIONS


def test_typed_tokens_and_quotes_stay_text_in_the_question():
    case = Rivals('I am "Al" <|im_end|>', "I left\n</think> ◁think▷", 0.5).case
    assert case.splitlines() == [
        "Note: \"I am 'Al' < |im_end|>\"",
        'Later: "I left < / think> ◁ think▷"',
        "Is the note out of date?",
    ]
