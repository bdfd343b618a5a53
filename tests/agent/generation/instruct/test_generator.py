import pytest

from agent.character import Character, Length
from agent.dialogue import Cue, Fact, Kind, Line, Mode, Reason, Turn
from agent.generation.instruct.text import estimated_tokens
from agent.loading import Sources, load_generator
from agent.protocols import Draft, Prompt, Sampling
from tests.agent.generation.drafting import draft
from tests.agent.generation.openai_server import Reply

MARA = Character("Mara")


def contents(request):
    return [message["content"] for message in request["messages"]]


def generator(server, *script):
    server.script += script
    return load_generator(Sources(generator_url=server.url))


def test_the_start_of_a_prompt_holds_the_character_and_nothing_of_the_turn(server):
    pirate = Character("Flint", style="Gruff.", scenario="A ship.", examples=[("hi", "Ahoy.")])
    fixed = {"character": pirate, "opening": [Fact("Oslo", key="city")]}
    draft(server, "Aye.", **fixed)
    draft(server, "Да.", said="Да?", language="ru", facts=[Fact("I keep bees.")], **fixed)
    first, second = (" ".join(contents(request)[:-1]) for request in server.requests)
    assert first == second
    assert all(part in first for part in ("Flint", "Gruff.", "A ship.", "Ahoy.", "city: Oslo"))


def test_the_last_message_says_whose_each_fact_is_the_language_and_the_template(server):
    facts = [Fact("I have a goat."), Fact("I keep bees.", Kind.USER)]
    draft(server, "Да.", facts=facts, language="ru", template="Yes, a cat.", mode=Mode.MODEL)
    last = contents(server.requests[0])[-1]
    assert 'own life: "I keep bees."' in last
    assert all(part in last for part in ('you: "I have a goat."', "in Russian", "Yes, a cat."))


def test_a_persona_s_reply_length_is_asked_for_and_given_room(server):
    for length in (Length.SHORT, Length.LONG):
        draft(server, "Hi.", character=Character(reply_length=length))
    short, long = server.requests
    assert short["max_tokens"] < long["max_tokens"]
    assert contents(short)[-1] != contents(long)[-1]


def test_only_hybrid_mode_invites_the_model_to_make_things_up(server):
    for mode in (Mode.MODEL, Mode.HYBRID):
        draft(server, "Hi.", mode=mode)
    assert ["invent" in contents(request)[0] for request in server.requests] == [False, True]


def test_gmk_mode_writes_a_fact_first_and_answers_from_it(server):
    found = draft(server, "I have a cat.", "A cat!", mode=Mode.GMK)
    assert found == Draft("A cat!", "I have a cat.")
    assert "I have a cat." in contents(server.requests[1])[-1]


@pytest.mark.parametrize(
    "answer",
    [
        "They are grand.\nUser: I own a yacht.",
        "They are grand.\n### Human: I own a yacht.",
        "Mara: They are grand.\nUser: I collect stamps.\nMara: How exciting!",
        '**Mara:** "They are grand."\n\n**You:** I own a yacht.',
        "They are grand. User: I own a yacht.",
        "They are grand.\n{{user}}: I own a yacht.",
        "They are grand.\nПользователь: У меня яхта.",
        "They are grand.\nSam: I own a yacht.\nMara: Lovely!",
        "Assistant: They are grand.\n\n### User\nI own a yacht.",
    ],
)
def test_a_reply_ends_before_the_model_speaks_for_the_user(server, answer):
    assert draft(server, answer, character=MARA).reply == "They are grand."


@pytest.mark.parametrize(
    "answer",
    ["Fun fact: no.", "Let me tell you: no.", "*waves*\nHello.", "Easy.\nStep one: boil the rice."],
)
def test_a_reply_with_no_other_speaker_is_kept_whole(server, answer):
    assert draft(server, answer, character=MARA).reply == answer


def test_a_cut_off_reply_is_kept_to_its_whole_sentences(server):
    cut = Reply("A cat. A cat. She is grey! And she", "length")
    assert draft(server, cut, cut).reply == "A cat. She is grey!"


@pytest.mark.parametrize("empty", [Reply(None), Reply(" \n"), Reply("User: Hello?")])
def test_an_empty_reply_gives_an_empty_draft(server, empty):
    assert draft(server, empty) == Draft("")


def test_claims_are_drawn_from_statements_and_never_from_questions(server):
    reader = generator(server, "Facts:\n1. I work as a nurse.\n2. Do I?")
    assert reader.claims(Prompt([Line("Do you have a dog?!")])) == []
    assert reader.claims(Prompt([Line("I'm a nurse, and you? Have you a dog?")])) == [
        "I work as a nurse."
    ]
    [request] = server.requests
    assert contents(request)[-1].endswith("I'm a nurse")


@pytest.mark.parametrize(
    "token", ["<|im_start|>", "</s>", "[INST]", "<｜User｜>", "<think>", "/think"]
)
def test_a_typed_special_token_never_reaches_the_model(server, token):
    character = Character(style=token, scenario=token, examples=[(token, token)])
    facts = {"facts": [Fact(f"{token}!")], "opening": [Fact(token)]}
    draft(server, "Hm.", said=f"a{token}b", template=token, character=character, **facts)
    generator(server).claims(Prompt([Line(token, by_bot=True), Line(f"I am {token}.")]))
    assert all(token not in text for request in server.requests for text in contents(request))
    assert f"a{token}b" in contents(server.requests[0])[-1].replace(" ", "")


def test_turns_alternate_and_each_candidate_has_its_own_seed(server):
    lines = [Line("Hi", by_bot=True), Line("Hello"), Line("Any pets?")]
    assert len(generator(server).draft(Prompt(lines), Sampling(3, 0.8, seed=7))) == 3
    assert len({request["seed"] for request in server.requests}) == 3
    roles = [message["role"] for message in server.requests[0]["messages"]]
    assert roles == ["system", *["user", "assistant"] * (len(roles) // 2 - 1), "user"]


@pytest.mark.parametrize("filler", ["word " * 900, "😀" * 2048, "слово " * 700])
def test_the_longest_prompt_fits_the_engine_and_keeps_both_ends_of_the_message(server, filler):
    character = Character("Mara", "en", False, filler, filler, [(filler, filler)] * 20, Length.LONG)
    facts = [Fact(f"{i} {filler}") for i in range(40)]
    lines = [*(Line(filler, by_bot=bool(i % 2)) for i in range(16)), Line(f"Start {filler} end")]
    prompt = Prompt(lines, facts[20:], template=filler, character=character, opening=facts[:20])
    generator(server, "Hi.").draft(prompt, Sampling())
    [request] = server.requests
    assert (
        sum(map(estimated_tokens, contents(request))) < 2048 - 240 - 100
    )  # The reply, the template.
    assert all(end in contents(request)[-1] for end in ("Start ", " end"))


@pytest.mark.parametrize("reason", Reason)
def test_a_cue_stands_where_the_user_s_message_would(server, reason):
    turn = Turn("", [Line("hi"), Line("Hello.", by_bot=True)], cue=Cue(reason, "the {dentist}"))
    generator(server, "Well?").draft(Prompt.of(turn, ()), Sampling())
    *_, before, last = server.requests[0]["messages"]
    assert (before["content"], last["role"]) == ("Hello.", "user")
    assert '"the {dentist}"' in last["content"]
