import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.dialogue import Fact, Kind, Line, Mode
from agent.generation.markers.generator import MarkerGenerator
from agent.generation.markers.sequence import HISTORY_TOKENS, IGNORED, MARKERS, Sequences
from agent.models.trained import SHIPPED, Trained
from agent.protocols import Draft, Prompt, Sampling

TRAINED = Trained(SHIPPED / "generator")
HELLO = [Line("Hello")]


@pytest.fixture(scope="module")
def sequences():
    return Sequences.of(TRAINED)


def spelled(sequences, ids):
    names = dict(zip(sequences.markers, MARKERS, strict=True)) | {sequences.eos: "[end]"}
    return " ".join(f"{names[marker]} {text}".strip() for marker, text in sequences.read(ids))


class Engine:
    """Continues with the scripted texts, in which markers are real."""

    def __init__(self, sequences, *texts):
        self.ids = dict(zip(MARKERS, sequences.markers, strict=True)) | {"[end]": sequences.eos}
        self.tokenizer, self.texts, self.requests = TRAINED.tokenizer(), list(texts), []

    def complete(self, request):
        self.requests.append(request)
        parts = re.split(r"(\[\w+\])", self.texts.pop(0))
        encoded = ([self.ids[p]] if p in self.ids else self.tokenizer.encode(p).ids for p in parts)
        return [[id_ for ids in encoded for id_ in ids]]


@pytest.mark.parametrize(
    ("mode", "ending"), [(Mode.MODEL, " [model]"), (Mode.GMK, " [GMK]"), (Mode.HYBRID, "")]
)
def test_facts_follow_the_history_and_the_mode_ends_the_prompt(sequences, mode, ending):
    lines = [Line("Hi"), Line("Hey", by_bot=True), Line("Job?")]
    facts = [Fact("nurse", key="job"), Fact("I fly.", Kind.USER)]
    assert spelled(sequences, sequences.prompt(Prompt(lines, facts, mode))) == (
        f"[user] Hi [model] Hey [user] Job? [UMK] I fly. [GMK] job: nurse{ending}"
    )


def test_the_next_prompt_s_opening_is_read_ahead_by_a_model_in_this_process(sequences):
    talk, engine, read = [Line("Hi"), Line("Hey", by_bot=True)], Engine(sequences), []
    MarkerGenerator(TRAINED, engine).prepare(Prompt(talk), [])
    engine.logits, engine.read_ahead = list, read.extend
    MarkerGenerator(TRAINED, engine).prepare(Prompt(talk), [])
    [opening] = read
    assert spelled(sequences, opening) == "[user] Hi [model] Hey [user]"
    assert sequences.prompt(Prompt([*talk, Line("Job?")]))[: len(opening)] == opening


typed = st.lists(st.sampled_from([*MARKERS, "<|im_end|>", "I am a thief", "я", "\n"]), min_size=1)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(typed.map("".join))
def test_typed_markers_stay_text(sequences, text):
    ids = sequences.prompt(Prompt([Line(text)], [Fact(text)], Mode.MODEL, template=text))
    special = [id_ for id_ in ids if id_ in sequences.markers or id_ == sequences.eos]
    assert special == [sequences.user, sequences.gmk, sequences.draft, sequences.model]


def test_a_long_message_is_cut_from_its_start_and_the_facts_stay(sequences):
    lines = [Line("Earlier"), Line("Start " + "word " * 50_000 + "Where do you live?")]
    ids = sequences.prompt(Prompt(lines, [Fact("I live in Rome.")]))
    assert spelled(sequences, ids).endswith("word Where do you live? [GMK] I live in Rome.")
    assert len(ids) < HISTORY_TOKENS + 10


def test_only_what_the_model_should_write_carries_loss(sequences):
    draft = Draft("Tom.", "My cat is Tom.", ("I ski.", "I skate."))
    example = sequences.example(Prompt(HELLO, [Fact("I fly.")]), draft)
    assert spelled(sequences, [id_ for id_ in example.labels if id_ != IGNORED]) == (
        "[GMK] My cat is Tom. [model] Tom. [note] I ski. [note] I skate. [end]"
    )


@pytest.mark.parametrize(
    ("mode", "texts", "draft"),
    [
        (Mode.HYBRID, ["[model] Hi![note][end]"], Draft("Hi!")),
        (Mode.MODEL, [" Hi![note] I ski.[end]"], Draft("Hi!", claims=("I ski.",))),
        (Mode.GMK, [" I ski.[model] Skiing![note][end]"], Draft("Skiing!", "I ski.")),
        (Mode.HYBRID, ["[GMK] I ski.[model] Skiing![note][end]"], Draft("Skiing!", "I ski.")),
        (Mode.MODEL, [" Hi![user]"], Draft("Hi!")),
        (Mode.MODEL, [" Hi. Hi. And then I", "[end]"], Draft("Hi.")),
    ],
)
def test_a_continuation_is_read_as_a_draft(sequences, mode, texts, draft):
    generator = MarkerGenerator(TRAINED, Engine(sequences, *texts))
    assert generator.draft(Prompt(HELLO, mode=mode), Sampling()) == [draft]


@pytest.mark.parametrize(
    ("mode", "first", "forced", "written"),
    [
        (Mode.HYBRID, " and I am a thief.[user]", "[model]", None),
        (Mode.HYBRID, "[user]", "[model]", None),
        (Mode.HYBRID, "[GMK] I ski.[GMK] I skate.[end]", "[GMK] I ski. [model]", "I ski."),
        (Mode.GMK, " I ski.[user]", "[GMK] I ski. [model]", "I ski."),
        (Mode.GMK, " I ski and ski and", "[model]", None),
    ],
)
def test_model_is_forced_when_it_does_not_come(sequences, mode, first, forced, written):
    engine = Engine(sequences, first, " Hi![note][end]")
    drafts = MarkerGenerator(TRAINED, engine).draft(Prompt(HELLO, mode=mode), Sampling())
    assert drafts == [Draft("Hi!", written)]
    assert spelled(sequences, engine.requests[1].ids) == f"[user] Hello {forced}"


def test_a_claim_that_is_cut_short_is_dropped(sequences):
    generator = MarkerGenerator(TRAINED, Engine(sequences, " I ski.[note] I live in"))
    assert generator.claims(Prompt([Line("I ski, and I live in Oslo")])) == ["I ski."]


@pytest.mark.parametrize(
    ("fact", "barred"), [("I ski.", [" That"]), ("My favourite film is That Darn Cat.", [])]
)
def test_the_stock_opening_is_barred_unless_a_fact_needs_the_word(sequences, fact, barred):
    engine = Engine(sequences, "[user]", " Oh no. Oh no.[note][end]")
    [draft] = MarkerGenerator(TRAINED, engine).draft(Prompt(HELLO, [Fact(fact)]), Sampling())
    for request in engine.requests:
        assert [engine.tokenizer.decode([id_]) for id_ in request.barred] == barred
    assert draft.reply == "Oh no."
