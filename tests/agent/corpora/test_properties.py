import csv
import html
import io
import json

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from agent.corpora import CorpusError, read_dialogues, read_pairs
from agent.corpora.pairs import read_triples
from agent.corpora.treebanks import read_treebank
from tests.agent.corpora import test_dialogues, test_pairs

seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=150,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
pieces = st.sampled_from([*"aЯ猫\"';,&<>|", "<br />", "</span>", "&amp;", "Пользователь 1:", "o k"])
texts = st.lists(pieces, min_size=1, max_size=5).map("".join)
personas = st.lists(texts, min_size=1, max_size=3)
turns = st.lists(st.tuples(st.integers(0, 1), texts), min_size=1, max_size=6)

SAMPLES = [
    (read_dialogues, test_dialogues.HEADER + "\n" + "\t".join(test_dialogues.CELLS)),
    (read_dialogues, "\n".join(test_dialogues.PARLAI)),
    (read_dialogues, json.dumps(test_dialogues.toloka(gk=[0]))),
    (read_dialogues, '{"dialog": [{"id": "bot_0", "text": "Hi", "persona_text": "I row."}]}'),
    (read_dialogues, "P: I row.\nU: Hi\nB: Hello | I row."),
    (read_pairs, json.dumps([test_pairs.dnli("neutral")], indent=1)),
    (read_pairs, test_pairs.compact(1)),
    (read_pairs, "K: job: cook\nc: I am a pilot."),
    (read_triples, test_pairs.TRIPLES + "\n0,i,has,oars,i row"),
    (read_treebank, test_pairs.word(1, "Hi", 0)),
]


@seeded
@given(personas, personas, turns, st.sampled_from("\t;,"))
def test_a_dialogue_is_the_same_in_both_of_tolokas_layouts(saved, first, second, said, separator):
    def span(speaker, inside):
        return f"<span class=participant_{speaker + 1}>{inside}</span>"

    profiles = [
        span(who, "".join(html.escape(fact) + "<br />" for fact in facts))
        for who, facts in enumerate((first, second))
    ]
    talk = (span(who, f"Пользователь {who + 1}: {html.escape(text)}") for who, text in said)
    table = io.StringIO()
    rows = [test_dialogues.HEADER.split(), [*profiles, "<br />".join(talk)]]
    csv.writer(table, delimiter=separator).writerows(rows)
    row = {"persons": [first, second], "dialog": [{"person": p, "text": t} for p, t in said]}

    assert read_dialogues(saved(table.getvalue())) == read_dialogues(saved(row))


@settings(seeded, max_examples=500)
@given(st.sampled_from(SAMPLES), st.data())
def test_a_damaged_file_is_read_or_refused_in_one_line_that_names_it(saved, sample, data):
    read, text = sample
    start = data.draw(st.integers(0, len(text)))
    end = data.draw(st.integers(start, min(len(text), start + 12)))
    path = saved(text[:start] + data.draw(st.text('\t\n\0 "[]{}:,10²x', max_size=3)) + text[end:])
    try:
        records, refusal = read(path), ""
    except CorpusError as error:
        records, refusal = [], str(error)
    assert "\n" not in refusal
    assert refusal.startswith(str(path)) if refusal else isinstance(records, list)
