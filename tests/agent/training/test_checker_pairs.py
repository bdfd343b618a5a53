from random import Random

from agent.consistency.filter import Label
from agent.corpora import Dialogue, Pair, Utterance
from agent.corpora.pairs import Triple
from agent.corpora.patterns import Patterns, patterns
from agent.corpora.scenes import read_scenes
from agent.protocols import Answer
from agent.training.answers import topic_answers, varied_answers
from agent.training.denials import denials_of, from_denials
from agent.training.inferences import from_patterns
from agent.training.pairs import Noise
from agent.training.sources import dialogue_sources, from_notes, from_sources, noted_turns
from agent.training.triples import from_triples

NO = Answer("Do you eat fish?", "I am a vegan.")


def test_a_denial_contradicts_its_statement_agrees_with_the_opposite_and_leaves_others_alone():
    skiing = Pair("I ski.", Answer("Do you ski?", "Each winter."), Label.ENTAILED)
    pairs = [Pair("I eat fish.", NO, Label.CONTRADICTED), skiing] * 200
    labels = {(p.premise, p.label) for p in varied_answers(pairs, Random(0)) if p.text == NO}
    assert labels == {
        ("I eat fish.", Label.CONTRADICTED),
        ("I don't eat fish.", Label.ENTAILED),
        ("I ski.", None),
    }


def test_every_topic_pair_has_an_answer_on_one_side_and_restates_only_when_it_entails():
    pairs = list(topic_answers(500, Random(0)))
    assert all(isinstance(p.premise, Answer) != isinstance(p.text, Answer) for p in pairs)
    assert {p.label for p in pairs if p.restated} == {Label.ENTAILED}


def test_only_a_fact_that_the_exchange_states_is_borne_out():
    lines = (
        Utterance(0, "I keep bees.", ("I keep bees.",)),
        Utterance(1, "My sister is 31.", ("My sister is 31.", "My sister is called Maud.")),
    )
    sources = list(dialogue_sources([Dialogue(lines, claims_known=True)])) * 100
    pairs = list(from_sources(sources, 200, Random(0)))
    assert {p.text for p in pairs if p.restated} == {"My sister is 31."}
    false = {p.text for p in pairs if not p.restated}
    assert {"I keep bees.", "My sister is 32.", "My brother is 31."} <= false
    assert "My sister is 31." not in false


def test_noise_adds_nothing_to_a_text_that_is_said_to_restate():
    talk = Dialogue((Utterance(0, "Hello there."), Utterance(1, "What a day.")))
    noise, pair = Noise([talk], Random(0)), Pair(NO, "I eat no meat.", Label.ENTAILED, True)
    assert {noise(pair).text.lower().rstrip(".") for _ in range(100)} == {"i eat no meat"}


def test_a_variable_has_one_value_on_both_sides_and_its_second_has_another():
    written = Patterns([], {"pet": ["cat~cats", "dog~dogs"]})
    both = ["$pet.1 are {fun/fun}.", "A $pet? => $pet2."]
    assert {tuple(written.fill(both, Random(seed))) for seed in range(20)} == {
        ("Cats are fun.", "A cat? => Dog."),
        ("Dogs are fun.", "A dog? => Cat."),
    }


def test_every_written_pattern_can_be_filled_in():
    written, random = patterns(), Random(0)
    for block in written.blocks:
        assert "F" in block
        assert block.keys() <= set("FAcdirx")
        for text in written.fill([it for line in block.values() for it in line], random):
            assert not set(text) & set("${}~|"), text


def test_patterns_give_contradictions_sound_texts_and_both_kinds_of_claim():
    kinds = {(pair.label, pair.restated) for pair in from_patterns(300, Random(0))}
    assert kinds == {(Label.CONTRADICTED, None), (None, None), (None, True), (None, False)}


def test_a_line_contradicts_only_the_denial_of_what_it_plainly_states():
    lines = (
        Utterance(0, "Oh, I love jazz.", ("I like jazz.",)),
        Utterance(1, "Pizza, you?", ("I like pizza.",)),
    )
    pairs = list(from_denials([Dialogue(lines, claims_known=True)] * 50, 200, Random(0)))
    blocked, sound = (
        {side for p in pairs if p.label is label for side in (p.premise, p.text)} - {lines[0].text}
        for label in (Label.CONTRADICTED, None)
    )
    assert blocked == set(denials_of("I like jazz.")) >= {"I hate jazz."}
    assert {it for it in sound if it.startswith("I ")} <= {"I like jazz."}
    assert len(sound) > 1


def test_a_denial_is_often_put_in_the_words_of_a_person_who_said_so():
    lines = (
        Utterance(0, "Oh, I love jazz.", ("I like jazz.",)),
        Utterance(1, "Sorry, I just hate jazz!", ("I hate jazz.",)),
    )
    pairs = from_denials([Dialogue(lines, claims_known=True)] * 50, 200, Random(0))
    labels = {p.label for p in pairs if {p.premise, p.text} == {it.text for it in lines}}
    assert labels == {Label.CONTRADICTED}


def test_patterns_are_drawn_from_the_named_files_with_the_lists_of_all():
    assert {pair.restated for pair in from_patterns(200, Random(0), "endings*")} == {None}
    assert {pair.restated for pair in from_patterns(200, Random(0), "*claims")} == {True, False}


def test_notes_are_held_against_the_message_and_its_lead_up_as_in_a_turn(tmp_path):
    scene = "U: my wife is Ann\nB: What does she do?\nor: a vet | Ann is a vet.\nnot: I am a vet.\n"
    (tmp_path / "notes.txt").write_text(scene)
    [turns] = read_scenes(tmp_path / "notes.txt")
    said = Answer("my wife is Ann | What does she do?", "a vet")
    assert [(p.premise, p.text, p.restated) for p in from_notes(turns, Random(0))] == [
        (said, "I am a vet.", False),
        (said, "Ann is a vet.", True),
    ]


def test_the_notes_that_thresholds_are_fitted_on_are_not_trained_on():
    trained, held = (
        {tuple(line.text for line in turn.prompt.lines) for turn in noted_turns(held_out=held_out)}
        for held_out in (False, True)
    )
    assert len(trained) > len(held) > 200
    assert not trained & held


def test_triples_contradict_by_a_count_a_sole_value_or_a_dislike_and_not_by_a_second_liking():
    rows = [
        ("have_pet", "2 dog", "i have two dogs"),
        ("have_pet", "3 dog", "i walk my 3 dogs"),
        ("have_pet", "4 cat", "i have 4 cats"),
        ("has_profession", "nurse", "i am a nurse"),
        ("has_profession", "pilot", "i am a pilot"),
        ("has_profession", "baker", "i get up early"),
        ("like_food", "taco", "i love tacos"),
        ("like_food", "soup", "i love soup"),
        ("dislike", "taco", "i hate tacos"),
    ]
    pairs = from_triples([Triple("i", *row) for row in rows], 200, Random(0))
    assert {(*sorted([p.premise, p.text]), p.label) for p in pairs} == {
        ("i have two dogs", "i walk my 3 dogs", Label.CONTRADICTED),
        ("i am a nurse", "i am a pilot", Label.CONTRADICTED),
        ("i hate tacos", "i love tacos", Label.CONTRADICTED),
        ("i love soup", "i love tacos", Label.IRRELEVANT),
    }
