import pytest

from agent.consistency.filter import Label
from agent.consistency.trees import Tree
from agent.corpora import CorpusError, Pair, read_pairs
from agent.corpora.pairs import Triple, read_triples
from agent.corpora.records import WRITTEN
from agent.corpora.treebanks import read_treebank
from agent.protocols import Answer

ROW, SWIM = "I row.", "I never go near water."
HEADER = "ID\tResponse\tProfile\tConsistency_Label\tAnnotated_Attributes\tResponse_Seg"
HEADER += "\tResponse_Dependency"
PROFILE = {"loc": "云南 大理", "gender": "male"}
TRIPLES = ",ground_head,ground_reln,ground_tail,ground_sentence"


def dnli(label):
    return {"sentence1": ROW, "sentence2": SWIM, "label": label}


def compact(label, profile=PROFILE):
    return f"{profile} <SEP> 我住海边\t{label}\t1\t属性\t0\t我 住 海边\t2 0 2"


def word(number, form, head):
    return f"{number}\t{form}\t_\t_\t_\t_\t{head}\t_\t_\t_"


def test_dnli_reads_the_same_as_lines_and_as_the_originals_array(saved):
    rows = [dnli("positive"), dnli(" Negative"), dnli("neutral")]
    labels = (Label.ENTAILED, Label.CONTRADICTED, Label.IRRELEVANT)
    expected = [Pair(ROW, SWIM, label) for label in labels]
    assert read_pairs(saved(*rows)) == expected
    assert read_pairs(saved(rows)) == expected


def test_kvpis_labels_are_irrelevant_entailed_and_contradicted_in_that_order(saved):
    pairs = read_pairs(saved(*map(compact, (0, 1, 2.0))))
    assert [pair.label for pair in pairs] == [Label.IRRELEVANT, Label.ENTAILED, Label.CONTRADICTED]
    assert pairs[0].parse == (("我", "住", "海边"), (2, 0, 2))


def test_a_kvpi_profile_may_have_quotes_or_not(saved):
    pairs = read_pairs(saved(compact(0), compact(0, "{loc: 云南 大理, gender: male,}")))
    assert [pair.premise for pair in pairs] == [PROFILE, PROFILE]


def test_kvpis_table_keeps_quotes_and_wide_spaces_and_ignores_the_annotation(saved):
    row = f"1\t\"好\u3000\t{PROFILE}\t2\t{{'loc': '海边'}}\t\" 好 \u3000\t2 0 2"
    pair = Pair(PROFILE, '"好', Label.CONTRADICTED, parse=(('"', "好", "\u3000"), (2, 0, 2)))
    assert read_pairs(saved(HEADER, row, row)) == [pair, pair]


def test_decode_pairs_tell_only_whether_they_contradict(saved):
    rows = [{"earlier": ROW, "last": SWIM, "label": label} for label in (1, 0, "0", True)]
    assert [pair.label for pair in read_pairs(saved(*rows))] == [
        Label.CONTRADICTED,
        None,
        None,
        Label.CONTRADICTED,
    ]


def test_decodes_dialogues_pair_the_last_turn_with_its_own_speakers(saved):
    texts = ["Hi", "Hello", ROW, "Nice", SWIM]
    turns = [{"agent_id": i % 2, "text": text} for i, text in enumerate(texts)]
    rows = [
        {"turns": turns, "is_contradiction": bool(found), "aggregated_contradiction_indices": found}
        for found in ([2, 4], [])
    ]
    assert read_pairs(saved(*rows)) == [
        Pair(ROW, SWIM, Label.CONTRADICTED),
        Pair("Hi", SWIM, None),
        Pair(ROW, SWIM, None),
    ]


def test_circas_plain_answers_are_paired_with_their_questions_statement(saved):
    row = {"question": "Do you row?", "statement": ROW, "answer": SWIM}
    rows = [row | {"means": means} for means in ("Yes", "No", "Yes, subject to some conditions")]
    header = "id\tquestion-X\tcanquestion-X\tanswer-Y\tgoldstandard2"
    table = read_pairs(saved(header, *("\t".join(["1", *row.values()]) for row in rows)))
    answer = Answer("Do you row?", SWIM)
    assert read_pairs(saved(*rows)) == table
    assert table == [
        Pair(ROW, answer, Label.ENTAILED),
        Pair(ROW, answer, Label.CONTRADICTED),
    ]


@pytest.mark.parametrize("cell", ['I "swim".', '"I ""swim""."'])
def test_circas_quotation_marks_are_read_alike_from_the_original_and_a_spreadsheet(saved, cell):
    header = "question-X\tcanquestion-X\tanswer-Y\tgoldstandard2"
    [pair] = read_pairs(saved(header, f"Do you row?\t{ROW}\t{cell}\tNo"))
    assert pair.text == Answer("Do you row?", 'I "swim".')


def test_either_side_of_a_written_pair_may_answer_a_question(saved):
    assert read_pairs(saved("F: Sport? => rowing", f"r: {ROW}", "c: You row? => No.")) == [
        Pair(Answer("Sport?", "rowing"), ROW, Label.ENTAILED, True),
        Pair(Answer("Sport?", "rowing"), Answer("You row?", "No."), Label.CONTRADICTED, False),
    ]


def test_an_operators_row_gives_a_pair_for_each_premise(saved):
    row = {"text": "Hi", "facts": [ROW], "profile": {"age": 31}, "label": "Irrelevant"}
    assert [pair.premise for pair in read_pairs(saved(row))] == [ROW, {"age": "31"}]


def test_written_pairs_share_the_premise_of_their_block(saved):
    lines = (f"F: {ROW}", f"c: {SWIM}", "r: I go rowing.", "", "K: job: cook; age: 31", "i: Hi")
    assert read_pairs(saved(*lines)) == [
        Pair(ROW, SWIM, Label.CONTRADICTED, restated=False),
        Pair(ROW, "I go rowing.", Label.ENTAILED, restated=True),
        Pair({"job": "cook", "age": "31"}, "Hi", Label.IRRELEVANT, restated=False),
    ]


def test_every_pair_that_ships_has_both_sides():
    pairs = [pair for path in (WRITTEN / "pairs").glob("*.txt") for pair in read_pairs(path)]
    assert pairs
    assert all(pair.premise and pair.text for pair in pairs)


@pytest.mark.parametrize(
    "lines",
    [
        (TRIPLES, '0,i,has_hobby,rowing,"i row , daily ."'),
        ("sep=;", TRIPLES.replace(",", "; ").title(), "0; i; has_hobby; rowing; i row , daily ."),
    ],
)
def test_triples_are_read_by_their_columns_names(saved, lines):
    assert read_triples(saved(*lines)) == [Triple("i", "has_hobby", "rowing", "i row , daily .")]


def test_a_treebank_leaves_out_comments_ranges_and_empty_nodes(saved):
    first = (word("1-2", "I'm", "_"), word(1, "I", 2), word(2, "'m", 0), word(2.1, "x", "_"))
    trees = read_treebank(saved("# text = I'm", *first, "", word(1, "Hi", 0)))
    assert trees == [Tree(("I", "'m"), (2, 0)), Tree(("Hi",), (0,))]


@pytest.mark.parametrize(
    ("read", "rows", "message"),
    [
        (read_pairs, (dnli("neutral"), dnli("maybe")), ", line 2: missing or unknown 'maybe'"),
        (read_pairs, (dnli("neutral") | {"sentence2": 3},), ", line 1: expected text"),
        (read_pairs, ("", "[", "", '{"a": }]'), ", line 4: not JSON"),
        (read_pairs, (compact(0), compact(3)), ", line 2: missing or unknown '3'"),
        (read_pairs, (compact(0), "total\t1"), ', line 2: expected "profile <SEP> text"'),
        (read_pairs, (HEADER, "1\t好\t\t0\t\t好\t0"), ", line 2: no profile"),
        (read_pairs, ({"text": "Hi", "facts": ROW, "label": "entailed"},), ", line 1: expected a"),
        (read_pairs, ({"text": "Hi", "label": "entailed"},), ", line 1: it needs a list"),
        (
            read_pairs,
            ({"text": "Hi", "facts": [ROW, SWIM], "label": "contradicted"},),
            ", line 1: give only the one fact",
        ),
        (read_pairs, (f"F: {ROW}", "x: Hi"), ", line 2: missing or unknown 'x'"),
        (read_triples, (TRIPLES, "0,i,has_hobby"), ", line 2: missing or unknown 'ground_tail'"),
        (read_triples, ("a,b", "1,2"), " has no header with the columns ground_head"),
        (read_treebank, (word(1, "Hi", 0), "2\tthere"), ", line 2: the word has no head"),
        (read_treebank, ("Dear diary",), " holds no sentence"),
    ],
)
def test_a_bad_row_is_named_by_file_and_line(saved, read, rows, message):
    path = saved(*rows)
    with pytest.raises(CorpusError) as caught:
        read(path)
    assert str(caught.value).startswith(f"{path}{message}")
