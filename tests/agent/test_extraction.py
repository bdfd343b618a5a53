import pytest

from agent.consistency.filter import Filter
from agent.consistency.questions import ending, lead_up
from agent.dialogue import Fact, Kind, Line
from agent.extraction import Extractor
from agent.news import compared
from agent.notebook import Notebook
from agent.profile import INSTRUCT, TUNED, marker_profile
from agent.protocols import Comparison, Draft, Prompt, answering, question_of, words_of
from agent.statements import statements
from bot.bench.scripted import LastWordChecker, ScriptedGenerator, WordEncoder, scripted_agent
from tests.agent.test_agent import held, talk


@pytest.mark.parametrize("profile", [None, INSTRUCT])
def test_a_claim_that_the_words_do_not_bear_out_is_stored_for_nobody(profile, monkeypatch):
    monkeypatch.setattr(ScriptedGenerator, "claims", lambda *_: ["I have a sister."])
    conversation, _ = talk(
        Draft("I wish I had a sister too.", claims=("I have a sister.",)), profile=profile
    )
    assert conversation.say("I wish I had a sister.").added == []


def test_the_speaker_s_own_sentence_stands_in_for_a_small_generator_s_wrong_note(monkeypatch):
    monkeypatch.setattr(ScriptedGenerator, "claims", lambda *_: ["My son has died."])
    conversation, _ = talk("Oh no.")
    conversation.say("Sorry. My dog died last night. I'm so tired. Do you have pets?")
    [fact] = held(conversation, Kind.USER)
    assert fact.startswith("My dog died")


class TwoReadings:
    def __init__(self, first, second):
        self.claims, self.claims_again = lambda _: first, lambda _: second


class Supporting(LastWordChecker):
    """Bears out a claim as far as a table says. A key may name the question that it needs."""

    def __init__(self, support):
        self._support = support

    def compare(self, pairs):
        table = self._support
        keys = [((question_of(said), claim), claim) for said, claim in pairs]
        exact = super().compare(pairs)
        return [
            Comparison(restated=table.get(asked, table.get(claim, 0))) if asked[0] else it
            for (asked, claim), it in zip(keys, exact, strict=True)
        ]


SAILS, ROWS, SWIMS = "I have a boat.", "I work as a coach.", "I live in Hull."
BOTH = f"{SAILS} {ROWS} I am 40."


@pytest.mark.parametrize(
    ("first", "second", "support", "kept"),
    [
        ([SAILS], [ROWS], {SAILS: 0.85, ROWS: 1}, [SAILS]),
        ([SAILS], [ROWS], {SAILS: 0.6, ROWS: 1}, [ROWS]),
        ([SWIMS], [ROWS], {ROWS: 1}, [ROWS]),
        (["I ski.", SAILS, ROWS], [BOTH], {SAILS: 1, ROWS: 1, BOTH: 1}, [SAILS, ROWS]),
        (["I ski.", SAILS], [BOTH], {SAILS: 1, BOTH: 1}, [BOTH]),
        ([SWIMS], [ROWS], {ROWS: 0.6}, []),
        ([SWIMS, SAILS], [], {SAILS: 0.6}, []),
        ([SWIMS, SAILS], [SAILS, ROWS], {SAILS: 1, ROWS: 1}, [SAILS, ROWS]),
        ([SWIMS, f"{SWIMS} Truly."], [], {f"{SWIMS} Truly.": 1}, []),
        ([SWIMS], ["I am so tired today."], {"I am so tired today.": 1}, []),
        ([SWIMS], ["She works as a coach."], {"She works as a coach.": 1}, []),
    ],
)
def test_a_doubtful_note_brings_a_second_reading(first, second, support, kept):
    extractor = Extractor(
        TwoReadings(first, second), TUNED, Filter(Supporting(support), WordEncoder())
    )
    assert extractor.facts(Prompt([Line("Any news?", by_bot=True), Line("lots")])) == kept


@pytest.mark.parametrize(
    ("first", "said", "kept"),
    [
        ([SAILS], "I have a boat and I work as a coach", [SAILS, ROWS]),
        ([SAILS], "I have a boat", [SAILS]),
        ([], "yeah right, I work as a coach", []),
        ([], "I work as a coach", [ROWS]),
    ],
)
def test_a_message_is_read_again_if_it_tells_much_or_is_plain_and_gave_no_note(first, said, kept):
    checker = Supporting({SAILS: 1, ROWS: 1})
    extractor = Extractor(TwoReadings(first, [ROWS]), TUNED, Filter(checker, WordEncoder()))
    assert extractor.facts(Prompt([Line("Any news?", by_bot=True), Line(said)])) == kept


@pytest.mark.parametrize(
    ("first", "said", "kept"),
    [
        ([SAILS], "I have a boat, I work as a coach", [SAILS, "I work as a coach"]),
        ([SAILS], "I have a boat, she works as a coach", [SAILS]),
        ([SAILS], "I have a boat, I am so tired today", [SAILS]),
        ([], "I am so tired today, I work as a coach", []),
    ],
)
def test_a_lasting_clause_that_both_readings_pass_over_is_kept_as_typed(first, said, kept):
    checker = Supporting(dict.fromkeys([SAILS, *said.split(", ")], 1))
    extractor = Extractor(TwoReadings(first, []), TUNED, Filter(checker, WordEncoder()))
    assert extractor.facts(Prompt([Line("Any news?", by_bot=True), Line(said)])) == kept


def test_text_to_translate_gets_no_second_reading():
    checker = Supporting({ROWS: 1})
    extractor = Extractor(TwoReadings([SWIMS], [ROWS]), TUNED, Filter(checker, WordEncoder()))
    said = Line("translate into Dutch: I work as a coach")
    assert extractor.facts(Prompt([Line("Any news?", by_bot=True), said])) == []


def test_a_note_may_owe_a_name_to_an_earlier_fact():
    known, note = Fact("My nan is Iris.", Kind.USER), "My nan Iris has moved."
    checker = Supporting({(known.text, note): 1})
    extractor = Extractor(TwoReadings([note], []), TUNED, Filter(checker, WordEncoder()))
    prompt = Prompt([Line("Any news?", by_bot=True), Line("nan has moved")], background=[known])
    assert extractor.facts(prompt) == [note]


def test_a_note_that_repeats_an_earlier_fact_casts_no_doubt_on_the_others():
    known = Fact("My nan is Iris.", Kind.USER)
    note = f"I have moved. {known.text}"
    extractor = Extractor(
        TwoReadings([known.text, note], []), TUNED, Filter(Supporting({note: 1}), WordEncoder())
    )
    prompt = Prompt([Line("Any news?", by_bot=True), Line("lots")], background=[known])
    assert extractor.facts(prompt) == [note]


def test_the_note_taker_sees_the_earlier_facts_that_share_a_main_word(monkeypatch):
    facts = [Fact(it, Kind.USER) for it in ("I have a rabbit called Clove.", "I have a van.")]
    conversation, generator = talk(facts=[*facts, Fact("I like clove tea.")], profile=TUNED)
    seen = []
    monkeypatch.setattr(generator, "claims", lambda prompt: seen.append(prompt) or [])
    conversation.say("i have bad news, clove died")
    [noted] = [it for it in seen if not it.lines[-1].by_bot]
    assert [fact.text for fact in noted.background] == [facts[0].text]


def test_a_made_up_fact_that_the_reply_does_not_tell_is_not_stored():
    conversation, _ = talk(Draft("No idea when that would be.", "My birthday is in May."))
    assert conversation.say("when is sams picnic").added == []


def test_a_long_message_is_read_from_its_first_sentence_to_its_last():
    conversation, _ = talk("Wow.", profile=INSTRUCT)
    conversation.say(f"I keep bees. {'It rained and rained all day. ' * 130}My van is old.")
    assert held(conversation, Kind.USER) == ["I keep bees.", "My van is old."]


def test_claims_are_drawn_only_from_the_reply_that_has_passed(monkeypatch):
    conversation, generator = talk("I live in Oslo.", "I sell maps.", profile=INSTRUCT)
    read, claims = [], generator.claims
    monkeypatch.setattr(generator, "claims", lambda prompt: read.append(prompt) or claims(prompt))
    conversation.say("Well?")
    assert [prompt.lines[-1].text for prompt in read] == ["Well?", "I sell maps."]
    assert read[-1] == generator.prompts[-1].followed_by("I sell maps.")


def test_a_claim_is_dated_before_it_is_compared():
    conversation, _ = talk()
    conversation.say("I fly tomorrow.")
    assert conversation.say("I fly tomorrow.").added == []


def test_news_of_someone_ends_the_fact_that_names_them_among_many_nearer_ones(monkeypatch):
    agent, dog = scripted_agent(), Fact("I have a dog called Bruno.", Kind.USER)
    nearer = [Fact(f"My plant{i} died.", Kind.USER) for i in range(9)]
    ends = Comparison(contradicted=1.0, irrelevant=0.0)
    monkeypatch.setattr(
        agent.filter.checker,
        "compare",
        lambda pairs: [ends if premise == dog.text else Comparison() for premise, _ in pairs],
    )
    notebook = Notebook(agent.encoder, [dog, *nearer])
    assert compared("Bruno died.", notebook, agent.filter, agent.encoder) == ([dog], False)


def test_the_part_of_a_sentence_that_a_small_generator_passes_over_is_kept(monkeypatch):
    monkeypatch.setattr(ScriptedGenerator, "claims", lambda *_: ["I live in Perth"])
    conversation, _ = talk("Oh?")
    monkeypatch.setattr(
        LastWordChecker,
        "compare",
        lambda _, pairs: [
            Comparison(restated=float(str(text) in str(said))) for said, text in pairs
        ],
    )
    conversation.say("I live in Perth and I have two sons")
    assert held(conversation, Kind.USER) == ["I live in Perth", "I have two sons"]


@pytest.mark.parametrize(
    "parts",
    [
        ["I fix boats", "and", "my aunt is a judge"],
        ["I am from Split", "but", "we live in Graz"],
        ["я пекарь", "а", "моя дочь учится в Риге"],
        ["my cousin and I own a bar"],
        ["Lena and I split up"],
        ["I grow beans and peas"],
    ],
)
def test_a_sentence_is_split_only_where_another_statement_begins(parts):
    assert statements(" ".join(parts)) == parts[::2]


def test_a_clause_about_someone_else_is_kept_with_the_words_that_say_who(monkeypatch):
    monkeypatch.setattr(ScriptedGenerator, "claims", lambda *_: ["I have a son"])
    monkeypatch.setattr(
        Filter, "support", lambda _, cases: [float(claim in str(said)) for said, claim in cases]
    )
    conversation, _ = talk("Oh?")
    conversation.say("I have a son, he is a dentist")
    assert held(conversation, Kind.USER) == ["I have a son", "I have a son, he is a dentist"]


def test_a_small_generator_s_note_on_what_will_pass_is_not_stored():
    conversation, _ = talk("Oh?", profile=marker_profile())
    conversation.say("I keep bees. I am so tired today.")
    assert held(conversation, Kind.USER) == ["I keep bees."]


def test_a_claim_is_held_against_the_message_that_says_who_she_is(monkeypatch):
    conversation, _ = talk("How is Leeds?", "Nice.", profile=INSTRUCT)
    conversation.say("me and my wife Ann live in Leeds")
    asked = []
    monkeypatch.setattr(Filter, "support", lambda _, cases: asked.extend(cases) or [0] * len(cases))
    monkeypatch.setattr(ScriptedGenerator, "claims", lambda *_: ["My wife Ann is a vet."])
    conversation.say("shes a vet")
    assert asked[0][0] == answering(
        "me and my wife Ann live in Leeds | How is Leeds?", "shes a vet"
    )


@pytest.mark.parametrize(
    ("profile", "frame", "said"),
    [
        (None, "Let's pretend.", "Let's pretend. I am a pilot."),
        (INSTRUCT, "Translate this.", f"Hi! Translate this. {'It rains. ' * 55}I am a pilot."),
    ],
)
def test_the_checker_sees_the_sentence_that_frames_a_claim(profile, frame, said, monkeypatch):
    asked = []
    monkeypatch.setattr(Filter, "support", lambda _, cases: asked.extend(cases) or [1] * len(cases))
    monkeypatch.setattr(ScriptedGenerator, "claims", lambda *_: ["I am a pilot."])
    talk("Nice.", profile=profile)[0].say(said)
    assert frame in next(words_of(said) for said, _ in asked if "pilot" in words_of(said))


def test_a_long_reply_leaves_room_for_the_message_before_it():
    reply = Line(f"{'What a lovely name. ' * 20}What does she do?", by_bot=True)
    shown = ending(lead_up([Line("my wife is Ann"), reply, Line("shes a vet")]))
    assert (shown.startswith("my wife is Ann | "), shown.endswith("she do?")) == (True, True)
