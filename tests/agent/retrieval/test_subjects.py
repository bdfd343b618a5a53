import pytest

from agent.dialogue import Fact, Kind, Mode, NewFact, Route, Turn
from agent.notebook import Notebook
from agent.profile import INSTRUCT
from agent.retrieval.subjects import OF_MEMORY, Subject, subjects
from bot.bench.scripted import ScriptedGenerator, WordEncoder, scripted_agent
from tests.agent.test_agent import talk
from tests.agent.test_retraction import lines

ASKED = {
    Subject.SPEAKER: lines("""
what cant i eat|what illness do I have?|what are my cats called?|do I have a girlfriend?
do you remember which school I went to|am I pregnant?|whats my landlord called again|what is my job?
when is my dentist appointment?|how tall am i|what sport do I do?|where's my sister living now?
как зовут мою сестру?|где я учился?|какая у меня аллергия|ты помнишь, кем я работаю?
"""),
    Subject.PERSONA: lines("""
What do you do when I'm away?|where do you live i live in oslo|anyway do u have pets
whats ur fav film
I'm from Leeds. And you?|got any brothers?|can I ask what your job is?
what do you eat when I'm not here
I have two kids, do you have any?|how tall are you|do you remember your school?|favourite season?
как зовут твою сестру?|где ты учился?|я повар, а ты кем работаешь?|у тебя есть кот?
"""),
}


@pytest.mark.parametrize("subject", list(ASKED))
def test_most_questions_are_put_down_to_the_right_person(subject):
    wrong = [it for it in ASKED[subject] if subjects(it, WordEncoder()) != {subject}]
    assert len(wrong) <= 0.1 * len(ASKED[subject]), wrong


@pytest.mark.parametrize(
    "message",
    lines("""
how was that cake i baked you|u still got the scarf i lent u|you promised to send me the recipe
that was such a good night at the pub wasnt it|thanks again for driving me to the airport
why did u say my plan was stupid|what was that book u recommended
классно мы тогда на даче посидели|ты же обещала прислать фото|ну как тебе мой подарок
зачем ты сказала что я толстый
"""),
)
def test_a_shared_past_may_be_taken_for_granted_without_a_remember(message):
    assert subjects(message, WordEncoder()) == {Subject.TALK}


@pytest.mark.parametrize(
    "message",
    lines("""
we had such a good night at the pub|she promised to send me the playlist|thanks again for listening
do you still have your first guitar|my boss said my plan was rubbish
мы с женой классно на даче отдохнули|маме понравился мой подарок|спасибо что поддержала
"""),
)
def test_a_past_with_other_people_is_not_a_shared_one(message):
    assert not subjects(message, WordEncoder()) & OF_MEMORY


@pytest.mark.parametrize(
    "message",
    ["how long's it been", "been a while huh, how long", "когда мы там списывались последний раз"],
)
def test_the_gap_may_be_asked_casually(message):
    assert subjects(message, WordEncoder()) == {Subject.GAP}


@pytest.mark.parametrize(
    ("message", "subject"),
    [
        ("who was the first band u saw live", Subject.PERSONA),
        ("what was the last book u read", Subject.PERSONA),
        ("what was the first car i ever had", Subject.SPEAKER),
        ("what was the last thing u said", Subject.TALK),
    ],
)
def test_a_first_or_a_last_is_of_the_talk_only_if_it_was_said(message, subject):
    assert subjects(message, WordEncoder()) == {subject}


@pytest.mark.parametrize("message", ["hug me", "Keep me", "обними меня", "прости меня"])
def test_a_short_request_is_no_question_about_the_speaker(message):
    assert subjects(message, WordEncoder()) == set()


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("How old is Pepper?", "Pepper is six years old."),
        ("How old is Biscuit?", "Biscuit is two years old."),
        ("What do you do when I'm away?", "I do crosswords when you are away."),
        ("What do I do?", "I do night shifts."),
    ],
)
def test_a_small_generator_sees_one_person_s_facts(message, shown):
    agent = scripted_agent()
    facts = [Fact(it, Kind.USER) for it in ("Pepper is six years old.", "I do night shifts.")]
    facts += map(Fact, ("Biscuit is two years old.", "I do crosswords when you are away."))
    used = agent.respond(Turn(message), Notebook(agent.encoder, facts)).used
    assert used[0].fact.text == shown
    assert len({it.fact.kind for it in used}) == 1


@pytest.mark.parametrize(
    ("message", "is_known"),
    [("which band did you mention", True), ("which book did you mention", False)],
)
def test_what_the_persona_said_is_remembered_if_one_of_its_facts_has_it(message, is_known):
    facts = [Fact("My band is Low.", Kind.IMPROVISED), Fact("Did you know I ski?")]
    conversation, generator = talk("Hm.", facts=facts, profile=INSTRUCT)
    conversation.say(message)
    [prompt] = generator.prompts
    assert (prompt.unremembered, prompt.of_user) == ((False, False) if is_known else (True, None))


def test_a_prompt_says_when_memory_has_nothing_on_the_user():
    conversation, generator = talk("Hm.", "Rome.", "Nice.", "Oslo.", profile=INSTRUCT)
    for message in (
        "Where do I live?",
        "Where do you live?",
        "I live in Oslo.",
        "Where do I live?",
    ):
        conversation.say(message)
    assert [prompt.unremembered for prompt in generator.prompts] == [True, False, False, False]
    assert (generator.prompts[0].facts, generator.prompts[0].mode) == ((), Mode.MODEL)


def test_a_small_generator_is_not_asked_about_talk_that_never_took_place():
    conversation, generator = talk(facts=[])
    outcome = conversation.say("remember when we went skiing together?")
    assert (outcome.route, outcome.added, generator.prompts) == (Route.FALLBACK, [], [])


@pytest.mark.parametrize("profile", [None, INSTRUCT])
def test_a_fact_that_has_ended_is_shown_as_the_past(profile):
    conversation, generator = talk(profile=profile)
    for message in ("My dog is Bruno.", "My dog is Rex.", "What was my dog called?"):
        conversation.say(message)
    shown = {fact.text for fact in generator.prompts[-1].facts}
    assert shown == {"My dog is Rex.", "My dog is Bruno (no longer true)."}


@pytest.mark.parametrize(
    ("fact", "message"),
    [
        ("I split up with Tobias.", "should i invite tobias to the party"),
        ("Вчера умер мой пёс Иван.", "может Ивану новую миску купить?"),
        ("У нас есть кошка Дуся.", "дусе сколько лет?"),
    ],
)
@pytest.mark.parametrize("profile", [None, INSTRUCT])
def test_a_name_finds_its_facts_in_any_case_or_inflection(fact, message, profile):
    facts = [Fact(it, Kind.USER) for it in (fact, "I keep bees.")]
    conversation, _ = talk(facts=facts, profile=profile)
    assert facts[0] in [it.fact for it in conversation.say(message).used]


def test_a_fact_that_has_ended_comes_with_what_ended_it_however_far_that_is():
    agent = scripted_agent().with_generator(ScriptedGenerator(profile=INSTRUCT))
    old, new = Fact("I work at the mill.", Kind.USER), Fact("Baking pays now.", Kind.USER)
    nearer = [Fact(f"I do work out {n}.", Kind.USER) for n in range(12)]
    notebook = Notebook(agent.encoder, [old, *nearer])
    notebook.store([NewFact(new, agent.encoder.candidates([new.text])[0], (old,))], turn_id=5)
    found = agent.retrieve(Turn("where do i work at the mill?"), notebook)
    texts = [it.fact.text for it in found.facts]
    assert texts[texts.index(old.text) + 1] == new.text


def test_a_question_about_the_user_is_marked_and_gets_eight_of_their_facts():
    facts = [Fact(f"Cat{n} purrs.", Kind.USER) for n in range(12)]
    conversation, generator = talk(facts=facts, profile=INSTRUCT)
    for message in ("where do i live?", "where do you live?"):
        conversation.say(message)
    assert [(it.of_user, len(it.facts)) for it in generator.prompts] == [(True, 8), (False, 0)]


def test_a_question_about_today_is_shown_no_other_date():
    exam = Fact("The date of my exam is what I dread today.", Kind.USER)
    conversation, generator = talk(facts=[exam], profile=INSTRUCT)
    conversation.say("what is the date today")
    assert generator.prompts[-1].facts == ()


def test_a_shared_past_is_read_from_the_sentence_before_the_question():
    conversation, generator = talk(profile=INSTRUCT)
    conversation.say("I showed you my sketches last week. Which one did you like best?")
    assert generator.prompts[-1].unremembered


def test_in_a_group_a_small_generator_can_say_who_is_speaking():
    agent = scripted_agent()
    outcome = agent.respond(Turn("What is my name?", speaker="Ann"), Notebook(agent.encoder, []))
    assert [it.fact for it in outcome.used] == [Fact("My name is Ann.", Kind.USER)]
