from agent.consistency.filter import Filter, Label
from agent.consistency.related import RELATED_IN_A_CROWD
from agent.dialogue import Fact
from agent.evidence import Evidence
from agent.protocols import Answer
from bot.bench.scripted import LastWordChecker, WordEncoder


class CountingChecker(LastWordChecker):
    def __init__(self):
        self.pairs = []

    def compare(self, pairs):
        self.pairs += pairs
        return super().compare(pairs)


def check(text, facts, checker=None):
    return Filter(checker or LastWordChecker(), WordEncoder()).check(text, facts)


def test_one_contradicted_fact_outweighs_an_entailed_one_and_is_named():
    verdict = check("I like tea. I live in Oslo.", [Fact("I like tea."), Fact("I live in Rome.")])
    assert (verdict.label, verdict.blocked) == (Label.CONTRADICTED, True)
    assert verdict.against == Fact("I live in Rome.")


def test_nothing_to_compare_is_irrelevant():
    for verdict in (check("I like tea.", []), check(" ", [Fact("I like tea.")])):
        assert (verdict.label, verdict.blocked, verdict.against) == (Label.IRRELEVANT, False, None)


def test_a_profile_is_read_whole_and_the_verdict_names_the_entry():
    checker, profile = CountingChecker(), [Fact("30", key="age"), Fact("Leo", key="sign")]
    assert str(check("My sign is Aries.", profile, checker).against) == "sign: Leo"
    assert checker.pairs[0][0] == {"age": "30", "sign": "Leo"}


def test_of_ten_thousand_facts_only_the_related_are_compared():
    checker = CountingChecker()
    facts = [Fact(f"Shelf {i} holds jar {i}.") for i in range(10_000)] + [Fact("I live in Rome.")]
    assert check("I live in Oslo.", facts, checker).against == facts[-1]
    assert len(checker.pairs) == RELATED_IN_A_CROWD


def test_a_contradiction_deep_in_a_long_text_counts():
    chatter = "What a lovely day it has been so far. " * 60
    assert check(f"{chatter}I live in Oslo. {chatter}", [Fact("I live in Rome.")]).blocked


def test_a_bare_answer_is_compared_with_the_facts_that_its_question_is_about():
    checker, married = CountingChecker(), Fact("I am not married.")
    facts = [*(Fact(f"Shelf {i} holds jar {i}.") for i in range(50)), married]
    Filter(checker, WordEncoder()).check("Yes.", facts, "Hello. Are you married?")
    assert (married.text, Answer("Hello. Are you married?", "Yes.")) in checker.pairs


def test_a_claim_is_borne_out_by_any_part_of_a_long_message_and_by_no_silence():
    filter_ = Filter(LastWordChecker(), WordEncoder())
    said = "What a lovely day it has been so far. " * 40 + "I have a cat."
    claims = ["I have a cat.", "I have a son."]
    assert Evidence(filter_, said, "Any news?").bears_out(claims) == claims[:1]
    assert Evidence(filter_, " ").bears_out(claims) == []


def test_a_doubted_claim_needs_more_support(monkeypatch):
    monkeypatch.setattr(Filter, "support", lambda *_: [0.6, 0.95])
    filter_, claims = Filter(LastWordChecker(), WordEncoder()), ["I ski.", "I skate."]
    assert Evidence(filter_, "Both.").bears_out(claims) == claims
    assert Evidence(filter_, "Both.").bears_out(claims, surely=True) == claims[1:]
