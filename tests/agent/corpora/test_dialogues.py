import pytest

from agent.corpora import CorpusError, Dialogue, Utterance, read_dialogues
from agent.corpora.records import WRITTEN
from agent.dialogue import Line

HEADER = "persona_1_profile\tpersona_2_profile\tdialogue"
CELLS = (
    "<span class=participant_1>Я пасечник.<br />Пью чай.<br /></span>",
    "<span class=participant_2>Играю на гобое.<br /></span>",
    "<span class=participant_2>Пользователь 2: Привет!</span><br />"
    "<span class=participant_2>Пользователь 2: Кто ты?</span><br />"
    "<span class=participant_1>Пользователь 1: Пасечник,<br />мёд &amp; воск &lt;3</span><br />",
)
BEEKEEPER = Dialogue(
    (Utterance(1, "Привет!\nКто ты?"), Utterance(0, "Пасечник, мёд & воск <3", ("Я пасечник.",))),
    (("Я пасечник.", "Пью чай."), ("Играю на гобое.",)),
)
PARLAI = (
    "1 your persona: i keep bees.",
    "2 partner's persona: i play the oboe.",
    "3 do you play the oboe ?\tno , bees are my hobby .\t\twrong one|no , bees are my hobby .",
    "1 your persona: i row.",
    "2 __SILENCE__\thello",
)


def toloka(**turn):
    return {"persons": [["Я пасечник."], []], "dialog": [{"person": 0, "text": "Да"} | turn]}


def test_tolokas_html_gives_plain_turns_with_a_speakers_messages_joined(saved):
    assert read_dialogues(saved(HEADER, "\t".join(CELLS))) == [BEEKEEPER]


@pytest.mark.parametrize(
    "lines",
    [
        ("\ufeff" + HEADER + "\r", "\t\t\r", "\t".join(CELLS) + "\r"),
        ("Toloka, a sample", "", HEADER.upper(), "\t".join(CELLS)),
        ("dialogue\tpersona_2_profile\tpersona_1_profile", "\t".join(reversed(CELLS))),
        (HEADER.replace("\t", ";"), ";".join(f'"{cell}"' for cell in CELLS)),
        ("," + HEADER.replace("\t", ","), ",".join(f'"{cell}"' for cell in (0, *CELLS))),
        (HEADER, "\t".join(CELLS).replace("ё", "е\u0308")),
        (HEADER, '{}\t{}\t"{}"'.format(*CELLS).replace("Пасечник,<br />", "Пасечник,\n")),
    ],
    ids=["windows", "title", "reordered", "semicolons", "data frame", "macos", "broken cell"],
)
def test_a_table_saved_another_way_reads_the_same(saved, lines):
    assert read_dialogues(saved(*lines)) == [BEEKEEPER]


def test_tolokas_json_keeps_its_links_and_drops_those_past_the_persona(saved):
    [dialogue] = read_dialogues(saved(toloka(gk=[0.0, 5, -1])))
    assert dialogue.utterances == (Utterance(0, "Да", ("Я пасечник.",)),)


def test_convai2_gives_your_persona_to_the_one_who_replies(saved):
    bees, rowing = read_dialogues(saved(*PARLAI))
    assert bees.personas == (("i play the oboe.",), ("i keep bees.",))
    # A keyword in a question makes no link.
    assert bees.utterances == (
        Utterance(0, "do you play the oboe ?"),
        Utterance(1, "no , bees are my hobby .", ("i keep bees.",)),
    )
    assert rowing == Dialogue((Utterance(1, "hello"),), ((), ("i row.",)))


def test_msc_gives_each_turn_the_facts_that_it_reveals(saved):
    turns = [
        {"id": "bot_0", "text": "Any news?"},
        {"id": "bot_1", "text": "Moved, got a cat.", "persona_text": "I moved. I have a cat."},
    ]
    [dialogue] = read_dialogues(saved({"dialog": turns}))
    [(lines, reply)] = dialogue.replies()
    assert (lines, reply.text) == ([Line("Any news?")], "Moved, got a cat.")
    assert dialogue.claims_known
    assert dialogue.facts_of(1) == ["I moved.", "I have a cat."]


def test_a_written_dialogue_tells_the_bots_facts_from_the_users(saved):
    lines = ("P: I row.", "U: I sing | I sing.", "B: A duet? | I row. | user: I sing.", "", "U: Hi")
    first, second = read_dialogues(saved(*lines))
    assert first.utterances[1] == Utterance(1, "A duet?", ("I row.",), ("I sing.",))
    assert (first.personas, second.personas) == (((), ("I row.",)), ((), ()))


def test_every_dialogue_that_ships_has_a_reply():
    paths = sorted((WRITTEN / "dialogues").glob("*.txt"))
    assert paths
    assert all(list(dialogue.replies()) for path in paths for dialogue in read_dialogues(path))


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ((toloka(), "", '{"persons": '), "line 3: not JSON"),
        ((toloka(), "[1]"), "line 2: not a JSON object"),
        (([toloka(), {}],), "item 2: missing or unknown 'dialog'"),
        ((toloka(text=None),), "line 1: expected text, found None"),
        ((toloka(person=-1),), 'line 1: "person" must be 0 or 1'),
        ((toloka() | {"persons": ["Я пою.", "Я сплю."]},), "line 1: expected a list of texts"),
        ((HEADER, "", "a\tb\tno spans"), 'line 3: the "dialogue" column holds no message'),
        ((HEADER, "a\tb"), "line 2: missing or unknown 'dialogue'"),
        ((HEADER, 'a\tb\t"' + "x" * 2**24), "line 2: field larger than"),
        ((*PARLAI, "3 hello"), "line 6: no tab between"),
        ((*PARLAI, "hello\thi"), "line 6: the line doesn't open with its number"),
        (("U: Hi", "X: Hello"), "line 2: missing or unknown 'X:'"),
        (("", "Dear diary"), "line 2: not MSC"),
    ],
)
def test_a_bad_row_is_named_by_file_and_line(saved, rows, message):
    path = saved(*rows)
    with pytest.raises(CorpusError) as caught:
        read_dialogues(path)
    assert str(caught.value).startswith(f"{path}, {message}")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\n \n", "is empty"),
        (b"[]", "is empty"),
        (HEADER.encode(), "has no rows"),
        ("U: Привет".encode("cp1251"), "save it as UTF-8"),
    ],
)
def test_a_file_with_nothing_to_read_says_why(tmp_path, content, message):
    (tmp_path / "corpus").write_bytes(content)
    with pytest.raises(CorpusError, match=message):
        read_dialogues(tmp_path / "corpus")
