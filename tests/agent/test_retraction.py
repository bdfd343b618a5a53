import pytest

from agent.dialogue import Kind
from agent.profile import INSTRUCT
from agent.retraction import Act, Request
from agent.wording import WordingModel
from bot.bench.scripted import WordEncoder
from tests.agent.test_agent import held, talk


def read(message):
    return Request.read(message, WordEncoder())


def lines(text):
    return text.strip().replace("\n", "|").split("|")


TAKING_BACK = lines("""
haha jk|im joking obviously|lol I was only kidding|nah just messing with ya|ok that was a lie
Sorry, that was my flatmate typing, none of that is true|oops, ignore that last one|Just joking :)
wait no, scratch that|only kidding!|I was kidding about the horse|i lied about being a doctor
just kidding, I'm 38|not really lol I made that up|sorry, my daughter typed that|that's a joke btw
да ладно, я пошутил|шучу-шучу|это я так пошутила|ой, это сестра писала|про кота я соврал
""")
FORGETTING = lines("""
Please forget that I have asthma|forget what I said about my brother|forget that i live in hull
can you please forget what I told you about my interview|forget my date of birth
I'd like you to forget that I take antidepressants|delete what I said about Ines, please
pls forget I ever mentioned my ex|Could you erase what I told you about my finances?
remove my address from your memory|please forget about my sister|forget everything about my job
забудь, что у меня астма|пожалуйста, забудь всё, что я говорил о брате
удали то, что я писала про мужа
забудь про мой развод|сотри из памяти мой адрес|можешь забыть, где я живу?
""")
NEITHER = lines("""
forget my worries, how are things with you|forget my diet, I want cake
forget it, doesn't matter|ah forget it|don't forget|don't forget that I have asthma|I forget
i forget what I had for lunch|are you kidding|are u kidding me rn|you're joking!
I'm not kidding, it's huge
did you forget what I said about my brother?|I'll never forget my first dog
forget tennis, golf is the best
I want to forget about my ex|please remember that I have asthma
I forgot that I have a dentist appointment
my brother was joking about it|tell me a dad joke|that was my first car|I made that table myself
I lied down for a bit|how do I delete my instagram|you'll forget me|never mind, it's fine
I am 150 years old lol
не забудь, что у меня астма|забудь, это неважно|ты что, шутишь?|я забыл, что говорил про брата
ты забыла мой адрес?|я вообще не шучу|хочу забыть этот день|брат пошутил про кота
""")


def test_most_requests_are_recognised():
    taken = [it for it in TAKING_BACK if read(it).act in (Act.TAKE_BACK, Act.TAKE_BACK_ABOUT)]
    assert len(taken) >= 0.85 * len(TAKING_BACK)
    assert sum(read(it).act is Act.FORGET for it in FORGETTING) >= 0.85 * len(FORGETTING)


@pytest.mark.parametrize(
    "message",
    [
        "забудь это пожалуйста",
        "забудь, пожалуйста, это",
        "Пожалуйста, забудь это",
        "можешь это забыть?",
        "не надо это запоминать",
        "forget this please",
        "pls delete this",
        "yeah can u delete that",
        "yep forget that pls",
        "ага, удали это",
        "i regret telling you that, please erase it",
        "зря я это написала, сотри из памяти",
    ],
)
def test_a_plain_request_to_forget_is_one_wherever_its_please_stands(message):
    assert read(message).act is Act.FORGET_LAST


@pytest.mark.parametrize(
    "message",
    lines("""
nah im only messing|lol im winding u up|im having u on|lmao no im kidding :D|omg no i was joking 😅
да шучу я))|да ладно, прикалываюсь|ахах не, это шутка была|пхах не, я пошутил|да я ж шучу
"""),
)
def test_particles_laughter_and_smileys_do_not_hide_taking_back(message):
    assert read(message).act is Act.TAKE_BACK


@pytest.mark.parametrize(
    "message",
    lines("""
r u winding me up lol|my boss was joking|nah hes just messing|im messing with the wifi
im just playing minecraft|nah im serious|haha no not really
I was just dreaming about my holiday|Я - пекарь|Нет, я - новичок
да ладно, ты прикалываешься?|сестра пошутила))|да не шучу я|да нет, не прикалываюсь
"""),
)
def test_another_s_joke_a_denial_or_a_plain_no_takes_nothing_back(message):
    assert read(message).act is None


def test_what_only_sounds_like_a_request_changes_nothing():
    assert [it for it in NEITHER if read(it).act] == []


@pytest.mark.parametrize(
    ("message", "act", "rest"),
    [
        ("I am 150 jk", None, ""),
        ("I am 150, just kidding", None, ""),
        ("I keep bees. I am 150. Just kidding!", None, "I keep bees."),
        ("Oh wait. Just kidding. I am 38.", Act.TAKE_BACK, "I am 38."),
        ("Mara, just kidding", Act.TAKE_BACK, ""),
        ("jk its Kate", Act.TAKE_BACK, "jk its Kate"),
        ("jk im 38", Act.TAKE_BACK, "jk im 38"),
        ("no wait, I was joking, I have no cat", Act.TAKE_BACK, "I have no cat"),
        ("just kidding, I am 38", Act.TAKE_BACK, "I am 38"),
        ("Forget my address. I keep bees.", Act.FORGET, "I keep bees."),
    ],
)
def test_a_joke_means_the_words_before_it_and_the_rest_is_still_read(message, act, rest):
    request = Request.read(message, WordEncoder(), "Mara")
    assert (request.act, request.rest) == (act, rest)


@pytest.mark.parametrize(
    ("then", "age"),
    [
        (["just kidding"], 38),
        (["yes", "forget that"], 38),
        (["jk", "jk"], 38),
        (["Just kidding. My age is 39."], 39),
        (["Nice weather today", "just kidding"], 150),
        (["Nice weather today", "I was joking about my age"], 38),
        (["I was joking about the yacht"], 150),
    ],
)
def test_taking_back_restores_what_was_replaced(then, age):
    conversation, _ = talk()
    for message in ("My age is 38.", "My age is 150.", *then):
        conversation.say(message)
    assert held(conversation, Kind.USER) == [f"My age is {age}."]


@pytest.mark.parametrize(
    "request_", ["forget who I am", "please forget that man", "forget my name"]
)
def test_a_request_that_names_nothing_stored_does_not_fall_on_the_last_message(request_):
    conversation, _ = talk(facts=[])
    conversation.say("Our goat is at the vet. I keep bees on the roof of a shed.")
    before = held(conversation, Kind.USER)
    conversation.say(request_)
    assert before
    assert held(conversation, Kind.USER) == before


def test_a_request_to_forget_deletes_its_subject_alone_and_says_so():
    conversation, generator = talk(profile=INSTRUCT)
    for message in ("My brother is ill.", "I keep bees.", "Saw that brother of mine in court"):
        conversation.say(message)
    assert "deleted nothing" in conversation.say("forget what I said about the lawsuit").reply
    assert "/forgetme" in conversation.say("forget everything about me").reply
    assert "forgotten" in conversation.say("forget what I said about my brother").reply
    assert held(conversation, Kind.USER) == ["I keep bees."]
    conversation.say("Hello")
    assert "brother" not in repr(generator.prompts[-1])


@pytest.mark.parametrize(
    ("message", "subjects"),
    [
        ("forget my address and phone number please", ["address", "phone number"]),
        ("Forget my age. Also forget that I have asthma.", ["age", "asthma"]),
        ("forget my age and delete my address", ["age", "address"]),
        ("forget what I said about Tom and Anna", ["tom", "anna"]),
        ("forget that I smoke and that I have asthma", ["smoke", "asthma"]),
        ("забудь мой возраст и мой адрес", ["возраст", "адрес"]),
        ("forget that I work at Marks and Spencer", ["work marks spencer"]),
        ("please forget my address, my son is nosy", ["address"]),
    ],
)
def test_a_list_names_each_of_its_items(message, subjects):
    request = read(message)
    assert [" ".join(it.subject) for it in (request, *request.further)] == subjects


def test_a_request_does_not_store_what_its_own_message_has_just_told():
    conversation, _ = talk()
    conversation.say("My age is 38. Forget my age. I keep bees.")
    assert held(conversation, Kind.USER) == ["I keep bees."]


@pytest.mark.parametrize(
    ("message", "act"),
    [
        ("i have asthma delete that", Act.FORGET_OWN),
        ("my sister is pregnant dont save that", Act.FORGET_OWN),
        ("I have asthma. Forget that.", Act.FORGET_OWN),
        ("that was stupid delete that", Act.FORGET_LAST),
        ("my wife made me delete that", None),
        ("i wrote a poem but i might delete it", None),
        ("i am a nurse dont forget that", None),
        ("я написал стих но хочу удалить это", None),
    ],
)
def test_a_request_needs_no_punctuation_after_a_whole_statement(message, act):
    assert read(message).act is act


@pytest.mark.parametrize(
    ("message", "labels"),
    [
        ("please forget what I said about my job", ("occupation", "workplace")),
        ("забудь, где я работаю", ("workplace",)),
        ("forget my last name", ("full name",)),
        ("forget my sister's job", None),
        ("forget my job interview", None),
        ("forget that I live alone", None),
    ],
)
def test_a_request_names_a_detail_only_if_it_names_no_more(message, labels):
    request = read(message)
    assert request.act is Act.FORGET
    assert (request.detail and request.detail.labels) == labels


def test_every_name_of_a_detail_stands_for_labels_that_have_examples():
    named = {
        it for labels, _ in WordingModel("detail_names.txt").written for it in labels.split(", ")
    }
    assert named < {label for label, _ in WordingModel("details.txt").written}
