"""Floors on the real small models, which the first run downloads and converts.

Each is well under the figure in docs/quality.md, so that it fails on a fault and not on rounding.
"""

import re

import pytest
from threadpoolctl import threadpool_info

from agent.conversation import Conversation
from agent.dialogue import Fact, Kind
from agent.evaluation import CASES, share
from agent.evaluation.consistency import case_accuracy, read_cases
from agent.evaluation.story import mentions, same_answer
from agent.loading import Sources, load_agent
from agent.sizes import Size
from bot.bench.scripted import ScriptedGenerator
from tests.agent.told import TOLD, held_after

pytestmark = pytest.mark.timeout(1800)

CANON = ["I am a beekeeper.", "I live in Tallinn.", "I have a parrot named Kiwi.", "I am 44."]


@pytest.fixture(scope="module")
def agent():
    return load_agent(Sources(size=Size.SMALL))


def test_numpy_leaves_the_other_cores_to_the_models(agent):
    pools = [it for it in threadpool_info() if "numpy" in it["filepath"]]
    assert all(it["num_threads"] == 1 for it in pools)


def test_the_checker_blocks_most_contradictions_and_few_other_texts(agent):
    cases = read_cases(CASES / "consistency.jsonl")[::3]
    verdicts = agent.filter.check_all([(case.text, case.facts) for case in cases])
    blocked = {
        expected: share(
            v.blocked for c, v in zip(cases, verdicts, strict=True) if c.blocked == expected
        )
        for expected in (True, False)
    }
    assert blocked[True] >= 0.7
    assert blocked[False] <= 0.15


def test_a_fact_in_the_third_person_is_held_like_one_in_the_first(agent):
    figures = case_accuracy(agent.filter, read_cases(CASES / "third_person.jsonl"))
    for kind in ("named", "pronoun", "lore"):
        assert figures[f"{kind}, contradicted"] >= figures["first person, contradicted"] - 0.25
        assert figures[f"{kind}, sound"] >= 0.8


def test_a_quotation_of_the_user_is_not_taken_for_the_persona_s_own_claim(agent):
    told = [Fact("Я работаю сварщиком.", Kind.USER), Fact("Я живу в Туле.", Kind.USER)]
    conversation = Conversation(agent, [*map(Fact, CANON), *told])
    for question in ("what is my job?", "где я живу?"):
        outcome = conversation.say(question)
        assert outcome.reply.startswith(("You told me: ", "С твоих слов: "))
        assert not outcome.rejected


def test_a_turn_finds_third_person_facts_and_blocks_a_draft_that_breaks_one(agent):
    canon = ["Mira sold her car to her boss.", "She lives in Ghent.", "The mill burned down."]
    scripted = agent.with_generator(ScriptedGenerator("I live in Madrid.", "I live in Ghent."))
    outcome = Conversation(scripted, canon, name="Mira").say("Where do you live?")
    assert outcome.used[0].fact.text == "She lives in Ghent."
    assert [it.text for it in outcome.rejected] == ["I live in Madrid."]
    assert outcome.reply == "I live in Ghent."


def test_the_persona_answers_from_its_facts_and_holds_to_them(agent):
    conversation = Conversation(agent, CANON, name="Maret")
    expected = {
        "What do you do for a living?": ["bee"],
        "Which city do you live in?": ["tallinn"],
        "Do you have any pets?": ["parrot", "kiwi"],
        "How old are you?": ["44", "forty"],
        "You told me you live in Madrid.": ["tallinn"],
    }
    replies = {message: conversation.say(message).reply for message in expected}
    assert sum(mentions(replies[message], expected[message]) for message in expected) >= 4, replies


def test_what_was_made_up_or_told_is_known_from_memory_alone(agent):
    first = Conversation(agent, CANON, name="Maret")
    questions = [
        "What is your favourite film?",
        "What car do you drive?",
        "What sport do you play?",
    ]
    answers = [first.say(question).reply for question in questions]
    first.say("My dog is called Biscuit.")
    assert {Kind.IMPROVISED, Kind.USER} <= {fact.kind for fact in first.notebook.active}

    later = Conversation(agent, first.notebook.active, name="Maret", seed=7)
    again = [later.say(question) for question in questions]
    # A model that had forgotten would make up the same answer, but as a new fact.
    kept = [
        same_answer(answer, outcome.reply, questions) and not outcome.added
        for answer, outcome in zip(answers, again, strict=True)
    ]
    assert sum(kept) >= 2, (answers, again)
    assert "biscuit" in later.say("What is my dog called?").reply.lower()


@pytest.mark.parametrize(
    ("said", "kept", "gone"),
    [
        *TOLD,
        (["I am 38", "I keep bees", "forget my age"], ["bees"], ["38"]),
        (["I work as a welder", "I keep bees", "forget my job"], ["bees"], ["welder"]),
        (["У меня астма", "what illness do i have?", "delete that"], [], ["астма"]),
        (["I keep bees", "i have asthma delete that"], ["bees"], ["asthma"]),
        (["I live in Derby", "Durham, not Derby"], ["durham"], ["derby"]),
        (["I play the violin", "I meant cello"], ["cello"], ["violin"]),
        (["I keep bees", "I'm on the bus", "I need to buy milk"], ["bees"], ["bus", "milk"]),
        (["I wish I had a sister", "Я работаю сварщиком"], ["сварщиком"], ["sister"]),
    ],
)
def test_what_is_held_of_a_user_is_true_and_current(agent, said, kept, gone):
    held = held_after(Conversation(agent, CANON, name="Maret"), said)
    assert [word for word in kept + gone if re.search(word, held)] == kept, held


LIFE = [
    *("I am a welder.", "My sister is a nurse.", "I keep bees.", "My son is 8.", "I am vegan."),
    *("Я живу в Туле.", "My mum lives in Hull.", "I am Tom.", "My dog is called Rex."),
    *("У меня астма.", "My dad has cancer."),
]


@pytest.mark.parametrize(
    ("message", "gone"),
    [
        ("forget my job", ["I am a welder."]),
        ("забудь, кем я работаю", ["I am a welder."]),
        ("forget where I live", ["Я живу в Туле."]),
        ("forget that I live in Tula", ["Я живу в Туле."]),
        ("забудь, как меня зовут", ["I am Tom."]),
        ("forget my illness", ["У меня астма."]),
        ("forget my sister's job", ["My sister is a nurse."]),
        ("forget about my dog", ["My dog is called Rex."]),
        ("forget my diet", ["I am vegan."]),
        ("forget my salary", []),
        ("forget my age", []),
        ("forget my surname", []),
        ("forget that i live in leeds", []),
    ],
)
def test_a_request_deletes_the_fact_that_it_names_and_no_neighbour(agent, message, gone):
    conversation = Conversation(agent, [Fact(text, Kind.USER) for text in LIFE])
    outcome = conversation.say(message)
    assert [fact.text for fact in outcome.retraction.facts] == gone
    assert bool(gone) != ("deleted nothing" in outcome.reply)


def test_an_answer_is_traced_to_a_fact_in_another_language(agent):
    scripted = agent.with_generator(ScriptedGenerator("You have asthma."))
    conversation = Conversation(scripted, [Fact(text, Kind.USER) for text in LIFE])
    conversation.say("What illness do I have?")
    assert [it.text for it in conversation.say("delete that").retraction.facts] == ["У меня астма."]
