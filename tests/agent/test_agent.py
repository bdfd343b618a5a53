import pytest

from agent.agent import ATTEMPTS, Agent
from agent.character import Character
from agent.conversation import Conversation
from agent.dialogue import Fact, Kind, Line, Mode, Route, System, Turn
from agent.drafts import SAFE_LINES
from agent.extraction import MOST_CLAIMS
from agent.history import MAX_EXCHANGES
from agent.notebook import Bank, Notebook
from agent.profile import INSTRUCT, TUNED
from agent.protocols import Answer, Comparison, Draft, Search
from bot.bench.scripted import LastWordChecker, ScriptedGenerator, WordEncoder, scripted_agent

CANON = ["I live in Rome.", "I work as a nurse."]


def talk(*script, facts=CANON, bank=(), profile=None, **options):
    agent = Agent(ScriptedGenerator(*script, profile=profile), WordEncoder(), LastWordChecker())
    conversation = Conversation(agent, facts, bank=Bank(agent.encoder, bank), **options)
    return conversation, agent.generator


def held(conversation, kind):
    return [fact.text for fact in conversation.notebook.active if fact.kind is kind]


def test_a_close_bank_line_is_sent_and_nothing_is_generated():
    conversation, generator = talk(bank=["Good morning!"])
    outcome = conversation.say("good morning")
    assert (outcome.reply, outcome.route) == ("Good morning!", Route.RETRIEVED)
    assert generator.prompts == []


def test_a_distant_bank_line_gives_way_to_the_generator():
    conversation, _ = talk("Sunny.", bank=["Good morning!"])
    assert conversation.say("nice weather").route is Route.GENERATED


def test_a_question_that_memory_answers_gets_no_bank_line():
    conversation, _ = talk("In Rome.", bank=["Where do you live?"])
    outcome = conversation.say("Where do you live?")
    assert (outcome.reply, outcome.bank_score) == ("In Rome.", None)


@pytest.mark.parametrize("message", ["I had lunch.", "Nice weather."])
def test_the_bank_is_searched_with_the_persona_whomever_the_message_is_about(message, monkeypatch):
    asked, queries = [], WordEncoder.queries

    def recording(encoder, texts, search):
        asked.extend(texts if search is Search.REPLY else [])
        return queries(encoder, texts, search)

    monkeypatch.setattr(WordEncoder, "queries", recording)
    conversation, generator = talk(facts=["Bees hum."], bank=["Good morning!"])
    conversation.say(message)
    assert ["Bees hum." in query for query in asked] == [True]
    assert not generator.prompts[0].facts


def test_a_bank_line_is_checked_and_its_claims_are_remembered():
    conversation, _ = talk(facts=[], bank=["My car is red.", "My car is blue."])
    assert conversation.say("my car is red?").route is Route.RETRIEVED
    assert held(conversation, Kind.IMPROVISED) == ["My car is red."]
    agent = scripted_agent("No.", fact_threshold=20)
    notebook = Notebook(
        agent.encoder, [Fact("My car is red.")], Bank(agent.encoder, ["My car is blue."])
    )
    outcome = agent.respond(Turn("my car is blue?"), notebook)
    assert (outcome.reply, outcome.rejected[0].against) == ("No.", "My car is red.")


def test_only_facts_over_the_threshold_reach_the_generator():
    conversation, generator = talk()
    outcome = conversation.say("Where do you live?")
    conversation.say("Nice weather!")
    assert [str(used.fact) for used in outcome.used] == ["I live in Rome."]
    assert [len(prompt.facts) for prompt in generator.prompts] == [1, 0]


@pytest.mark.parametrize("mode", list(Mode))
def test_what_a_reply_makes_up_is_usable_in_the_next_turn(mode):
    draft = Draft("My cat is Tom. I have a tabby.", "My cat is Tom.", claims=("I have a tabby.",))
    conversation, generator = talk(draft, mode=mode)
    conversation.say("Pets?")
    conversation.say("Your cat?")
    assert held(conversation, Kind.IMPROVISED) == ["My cat is Tom.", "I have a tabby."]
    assert generator.prompts[0].mode is mode
    assert Fact("My cat is Tom.", Kind.IMPROVISED) in generator.prompts[1].facts


@pytest.mark.parametrize(
    "lie",
    [
        Draft("Up north.", written="I live in Oslo."),
        Draft("Hello there. I live in Oslo. And you?", written="I have a boat."),
    ],
)
def test_a_contradiction_is_dropped_and_the_known_fact_is_used(lie):
    conversation, generator = talk(lie, "Rome.")
    outcome = conversation.say("Which city?")
    assert (outcome.reply, outcome.added) == ("Rome.", [])
    assert [rejection.against for rejection in outcome.rejected] == ["I live in Rome."]
    retry = generator.prompts[1]
    assert (retry.facts[0].text, retry.mode) == ("I live in Rome.", Mode.MODEL)


def test_a_reply_may_not_contradict_the_fact_written_for_it():
    conversation, _ = talk(Draft("My cat is Max.", "My cat is Tom."), "No cat.")
    assert conversation.say("Pets?").reply == "No cat."


def test_after_the_last_attempt_a_safe_line_is_sent():
    conversation, generator = talk(*(f"I live in Oslo{i}." for i in range(9)))
    outcome = conversation.say("Where do you live?")
    assert (outcome.route, outcome.added, outcome.used) == (Route.FALLBACK, [], [])
    assert outcome.reply in SAFE_LINES["en"]
    assert len(generator.prompts) == len(outcome.rejected) == ATTEMPTS


def test_with_the_filter_off_a_contradiction_is_sent_and_scored():
    agent = Agent(
        ScriptedGenerator("I live in Oslo."), WordEncoder(), LastWordChecker(), filtered=False
    )
    outcome = Conversation(agent, CANON).say("Where?")
    assert (outcome.reply, outcome.contradiction) == ("I live in Oslo.", 1)


def test_a_claim_that_the_generator_did_not_note_is_remembered():
    conversation, _ = talk("Good question. My cat is Tom.")
    conversation.say("Pets?")
    assert held(conversation, Kind.IMPROVISED) == ["My cat is Tom."]


def test_all_that_a_prompted_model_s_reply_claims_is_remembered_beside_what_was_known():
    conversation, _ = talk("I live in Rome. My shoes are red.", profile=INSTRUCT)
    conversation.say("Guess what. I sell maps.")
    assert held(conversation, Kind.USER) == ["I sell maps."]
    assert held(conversation, Kind.IMPROVISED) == ["My shoes are red."]


def test_a_prompted_model_always_sees_who_it_is_and_both_people_s_facts():
    character = Character("Mira", style="Brisk.")
    conversation, generator = talk(profile=INSTRUCT, character=character)
    conversation.say("My dog is Pepper.")
    conversation.say("How old is Pepper?")
    prompt = generator.prompts[-1]
    assert (prompt.character, [fact.text for fact in prompt.opening]) == (character, CANON)
    assert Fact("My dog is Pepper.", Kind.USER) in prompt.facts


def test_a_persona_with_a_style_sends_no_stock_line():
    conversation, _ = talk("Ahoy!", bank=["Good morning!"], character=Character(style="A pirate."))
    assert conversation.say("good morning").reply == "Ahoy!"


@pytest.mark.parametrize(
    ("profile", "fixed", "languages"),
    [
        (INSTRUCT, False, ["en", "ru", "ru", "en", "de"]),
        (INSTRUCT, True, ["en"] * 5),
        (None, False, ["en"] * 5),
    ],
)
def test_the_reply_is_in_the_language_last_clearly_written_in(profile, fixed, languages):
    conversation, generator = talk(profile=profile, character=Character(fixed_language=fixed))
    said = ("hi", "привет, как дела?", "ok", "what are you doing today?", "Wie geht es dir heute?")
    for message in said:
        conversation.say(message)
    assert [prompt.language for prompt in generator.prompts] == languages


def test_a_safe_line_follows_the_user_s_language():
    conversation, _ = talk(*[""] * ATTEMPTS, profile=INSTRUCT)
    assert conversation.say("Где ты живёшь?").reply in SAFE_LINES["ru"]


@pytest.mark.parametrize(
    "flood", ["😀" * 2048, ". " * 2048, " ".join(f"I own item{i}." for i in range(300))]
)
def test_what_one_message_can_cost_the_models_is_bounded(flood, monkeypatch):
    agent, pairs, read = scripted_agent("Oh?"), [], []
    compare, claims = agent.filter.checker.compare, agent.generator.claims
    monkeypatch.setattr(agent.filter.checker, "compare", lambda p: pairs.extend(p) or compare(p))
    monkeypatch.setattr(agent.generator, "claims", lambda *a: read.append(a[0]) or claims(*a))
    outcome = Conversation(agent, CANON).say(flood)
    assert len(outcome.added) <= MOST_CLAIMS
    assert len(pairs) <= 12 * MOST_CLAIMS
    assert sum(len(prompt.lines[-1].text) for prompt in read) <= (
        4096 if "item" in flood else len("Oh?")
    )


def test_a_restated_fact_adds_no_row():
    conversation, _ = talk(Draft("Rome!", "i live in rome"))
    assert conversation.say("Where?").added == []


def test_a_recent_line_is_repeated_only_for_want_of_another():
    conversation, _ = talk("How nice.", "How nice!", "Lovely.", *["Lovely."] * ATTEMPTS)
    assert [conversation.say(text).reply for text in "abc"] == ["How nice.", "Lovely.", "Lovely."]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Oh, the kiln! It cracked in May.", "It cracked."),
        ("The kiln cracked.", "The kiln cracked."),
    ],
)
def test_a_recalled_reply_of_several_sentences_is_not_recited(first, second):
    between = [f"Right{'o' * n}." for n in range(MAX_EXCHANGES + 1)]
    conversation, _ = talk(first, *between, first, "It cracked.")
    for message in ("Tell me of the kiln.", *["Rain again."] * len(between)):
        conversation.say(message)
    outcome = conversation.say("what did we say about the kiln?")
    assert ([it.reply for it in outcome.episodes], outcome.reply) == ([first], second)


def test_a_reply_that_was_turned_down_is_avoided():
    agent = scripted_agent("Fine.", "Grand.")
    turn = Turn("How are you?", avoid=["Fine."])
    assert agent.respond(turn, Notebook(agent.encoder, [])).reply == "Grand."


def test_the_users_newer_fact_stands_and_a_second_pet_retires_nothing():
    conversation, generator = talk()
    for message in ("I live in Bergen.", "I have a cat.", "I have a dog.", "I live in Oslo."):
        conversation.say(message)
    assert held(conversation, Kind.USER) == ["I have a cat.", "I have a dog.", "I live in Oslo."]
    assert held(conversation, Kind.CANON) == CANON
    assert "I live in Bergen." not in [fact.text for fact in generator.prompts[-1].facts]


@pytest.mark.parametrize("last", ["Bergen", "Paris"])
def test_of_rival_facts_in_one_message_only_the_last_is_active(last):
    conversation, _ = talk()
    conversation.say("I live in Bergen.")
    conversation.say(f"I live in Oslo. I live in {last}.")
    assert held(conversation, Kind.USER) == [f"I live in {last}."]


def test_a_user_is_remembered_in_a_language_that_the_generator_does_not_write():
    conversation, _ = talk()
    conversation.say("Я живу в Бергене. А ты где?")
    assert held(conversation, Kind.USER) == ["Я живу в Бергене."]


def test_a_persona_in_such_a_language_answers_with_its_facts_and_the_bank():
    conversation, generator = talk(facts=["Я живу в Туле."], bank=["Привет!"], language="ru")
    assert conversation.say("Ты в Туле?").reply == "Я живу в Туле."
    assert conversation.say("Добрый день").reply == "Привет!"
    assert generator.prompts == []


@pytest.mark.parametrize(
    ("name", "facts", "given"),
    [
        ("Mira", [], ["name: Mira"]),
        ("Mira", ["My name is Anna."], ["My name is Anna."]),
        ("nurse_2", [], []),
    ],
)
def test_a_persona_answers_to_its_name_unless_its_facts_give_another(name, facts, given):
    conversation, generator = talk(facts=facts, name=name)
    conversation.say("Your name?")
    assert [str(fact) for fact in generator.prompts[0].facts] == given


@pytest.mark.parametrize(
    ("system", "route", "facts", "template"),
    [
        (System.PLAIN, Route.GENERATED, 0, None),
        (System.RETRIEVE_REFINE, Route.RETRIEVED, None, None),
        (System.PERSONIFIER, Route.GENERATED, 2, "Good morning!"),
        (System.GENERATE_RETRIEVE, Route.GENERATED, 2, None),
        (System.RETRIEVE_REFINE_KG, Route.RETRIEVED, None, None),
    ],
)
def test_each_system_uses_its_own_parts(system, route, facts, template):
    conversation, generator = talk(bank=["Good morning!"], system=system)
    assert conversation.say("good morning").route is route
    assert [(len(p.facts), p.template) for p in generator.prompts] == (
        [] if facts is None else [(facts, template)]
    )


def test_generate_and_retrieve_sends_the_beam_that_the_retriever_prefers():
    agent = scripted_agent()
    agent.generator.draft = lambda prompt, sampling: [Draft("Maybe."), Draft("Tea, please.")]
    turn = Turn("Tea?", [Line("Hi")], system=System.GENERATE_RETRIEVE)
    assert agent.respond(turn, Notebook(agent.encoder, [])).reply == "Tea, please."


@pytest.mark.parametrize(
    ("written", "is_sent"), [("Your job is optician.", True), ("Your job is teacher.", False)]
)
def test_an_answer_from_a_far_fact_about_the_user_must_take_something_from_it(written, is_sent):
    agent = scripted_agent(fact_threshold=20)
    agent.generator.draft = lambda prompt, sampling: [Draft(written)]
    facts = [Fact("I am an optician.", Kind.USER), Fact("I am a nurse.")]
    outcome = agent.respond(Turn("What's my job?"), Notebook(agent.encoder, facts))
    assert [used.fact for used in outcome.used] == facts[:is_sent]
    assert outcome.reply == (written if is_sent else "I don't remember that coming up. Tell me?")


@pytest.mark.parametrize("reply", ["Married.", "I am not married."])
def test_every_reply_is_checked_with_its_question_however_short_or_familiar(reply, monkeypatch):
    agent, asked = scripted_agent(reply), Answer("Married or single?", reply)
    blocking = Comparison(contradicted=1.0, irrelevant=0.0, restated=1.0)
    monkeypatch.setattr(
        agent.filter.checker,
        "compare",
        lambda pairs: [blocking if text == asked else Comparison() for _, text in pairs],
    )
    facts = [Fact("I am not married."), Fact("I have a cat.")]
    outcome = agent.respond(Turn(asked.question), Notebook(agent.encoder, facts))
    assert [it.text for it in outcome.rejected] == [reply]
    assert outcome.reply != reply


@pytest.mark.parametrize(("news", "retired"), [("My tooth hurts.", False), ("I am a vet.", True)])
def test_a_verdict_retires_only_a_fact_on_the_same_matter(news, retired, monkeypatch):
    agent, job = scripted_agent(), Fact("I am an optician.", Kind.USER)
    verdict = Comparison(contradicted=1.0, irrelevant=0.0, restated=1.0)
    monkeypatch.setattr(agent.filter.checker, "compare", lambda pairs: [verdict] * len(pairs))
    added = agent.respond(Turn(news), Notebook(agent.encoder, [job])).added
    assert any(job in new.replaces for new in added) == retired


@pytest.mark.parametrize("profile", [TUNED, INSTRUCT])
def test_a_generator_that_minds_age_is_given_it_however_long_ago_it_was_said(profile):
    age = Fact("I am 15 years old.", Kind.USER)
    others = [Fact(f"I like {it}.", Kind.USER) for it in ("plums", "chess", "dates")]
    conversation, generator = talk("No.", profile=profile)
    conversation.notebook = conversation.notebook.including([*others, age])
    conversation.say("fancy a date")
    assert list(generator.prompts[0].age[:1]) == [age] * (profile is TUNED)


@pytest.mark.parametrize(
    ("profile", "reply_first", "forwarded", "unnoted"),
    [
        (TUNED, True, False, True),
        (TUNED, False, False, False),
        (TUNED, True, True, False),
        (INSTRUCT, True, False, False),
    ],
)
def test_only_slow_notes_are_left_for_after_the_reply(profile, reply_first, forwarded, unnoted):
    agent = Agent(ScriptedGenerator("I ski.", profile=profile), WordEncoder(), LastWordChecker())
    turn, memory = Turn("I keep bees.", forwarded=forwarded), Notebook(agent.encoder, [])
    outcome = agent.respond(turn, memory, reply_first=reply_first)
    assert outcome.unnoted is unnoted
    assert len(outcome.added) == (0 if unnoted else 2 - forwarded)


def test_a_sent_reply_gives_the_facts_that_are_new_and_contradict_nothing():
    reply = "I like jam. I like tea. I live in Oslo."
    agent = Agent(ScriptedGenerator(profile=TUNED), WordEncoder(), LastWordChecker())
    memory = Notebook(agent.encoder, [Fact("I live in Bergen.")])
    stored = [Fact("I like jam.", Kind.IMPROVISED)]
    learnt = agent.learn(Turn("I keep bees."), memory, reply=reply, stored=stored)
    assert [new.fact for new in learnt.added] == [
        Fact("I keep bees.", Kind.USER),
        Fact("I like tea.", Kind.IMPROVISED),
    ]


def test_a_generator_is_told_how_the_next_turn_will_open():
    class Preparing(ScriptedGenerator):
        def prepare(self, prompt, instructions):
            prepared.append([line.text for line in prompt.lines])

    prepared, earlier = [], [Line("one"), Line("Two.", by_bot=True), Line("three")]
    agent = Agent(Preparing("Five.", "Five."), WordEncoder(), LastWordChecker())
    for staying in (None, earlier[2:]):
        agent.respond(Turn("four", earlier, staying=staying), Notebook(agent.encoder, []))
    assert prepared == [["three", "four", "Five."]]
