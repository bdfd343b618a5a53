import traceback

import pytest

from agent import deadline
from agent.conversation import Conversation
from agent.dialogue import Route
from agent.generation import openai_client
from agent.generation.chat import ChatResponse
from agent.generation.openai_client import Server
from agent.generation.reasoning import WithoutReasoning
from agent.loading import Sources, load_generator
from agent.protocols import ModelError, ModelUnavailableError, Sampling
from bot.bench.scripted import scripted_agent
from tests.agent.generation import providers
from tests.agent.generation.openai_server import Reply
from tests.agent.generation.providers import error

SECRET = "I hid it under the zucchini"
SAMPLED = Sampling(temperature=0.8, seed=3)
GREEDY = Sampling()


def ask(client, said=SECRET, sampling=GREEDY, history=()):
    lines = [("system", "You are Ann."), *history, ("user", said)]
    return client.answer([{"role": r, "content": c} for r, c in lines], sampling, 50)


def failure(server, reply):
    server.rule = lambda body: reply
    with pytest.raises(ModelError) as caught:
        ask(Server(server.url, key="sesame"))
    return caught.value


class TestTheAddress:
    @pytest.mark.parametrize("path", ["", "/", "/v1", "/v1/", "/v1/chat/completions"])
    def test_may_end_in_any_usual_way(self, server, path):
        ask(Server(server.url + path, key=" k\n"))
        [request] = server.requests
        assert request["path"] == "/v1/chat/completions"
        assert (request["model"], request["key"]) == ("only", "Bearer k")

    @pytest.mark.parametrize("end", ["", "/", "/chat/completions"])
    def test_keeps_azure_s_query(self, server, end):
        ask(Server(f"{server.url}/openai/deployments/ann{end}?api-version=2024-10-21", key="k"))
        [request] = server.requests
        assert request["path"] == "/openai/deployments/ann/chat/completions?api-version=2024-10-21"
        assert request["azure_key"] == "k"

    def test_needs_a_scheme(self):
        with pytest.raises(ModelError, match="must look like http"):
            Server("localhost:8080")

    def test_needs_a_key_that_fits_a_header(self, server):
        with pytest.raises(ModelError, match="GENERATOR_KEY holds"):
            Server(server.url, key="“sesame”")


class TestTheModel:
    def test_must_be_named_only_if_there_are_several(self, server):
        server.models = ["a", "b", "two\nlines"]
        with pytest.raises(ModelError, match=r"\(a, b\): set INCHARACTER_GENERATOR_MODEL"):
            ask(Server(server.url))
        ask(Server(server.url, "b"))
        assert server.requests[-1]["model"] == "b"

    @pytest.mark.parametrize("none", [[], None])
    def test_is_looked_up_again_while_the_server_lists_none(self, server, none):
        client = Server(server.url)
        for server.models in (none, ["loaded"]):
            ask(client)
        assert [request["model"] for request in server.requests] == ["default", "loaded"]

    def test_is_looked_up_again_once_the_server_has_another(self, server):
        client = Server(server.url)
        ask(client)
        server.models, server.script = ["new"], [error(404, "The model `only` does not exist.")]
        with pytest.raises(ModelError, match="no such model"):
            ask(client)
        ask(client)
        assert server.requests[-1]["model"] == "new"


USUAL = {"max_tokens": 50, "temperature": 0.8, "top_p": 0.9, "seed": 3, "reasoning_effort": "none"}


class TestADialect:
    @pytest.mark.parametrize(
        ("provider", "differences"),
        [
            (providers.gemini, {"seed": None, "reasoning_effort": "low"}),
            (providers.mistral, {"seed": None, "reasoning_effort": None}),
            (providers.claude, {"top_p": None}),
            (providers.gemma_on_vllm, {}),
            (providers.gemma_on_llama_cpp, {}),
            (providers.gemma_on_openrouter, {}),
            (providers.openai_chat, {"reasoning_effort": None}),
            (providers.ollama, {}),
            (providers.terse_gateway, {"seed": None, "top_p": None, "reasoning_effort": None}),
            (
                providers.openai_reasoning,
                dict.fromkeys(["max_tokens", "temperature", "top_p"])
                | {"max_completion_tokens": 50, "reasoning_effort": "low"},
            ),
        ],
    )
    def test_is_learnt_once_and_gives_up_no_more_than_it_must(self, server, provider, differences):
        server.rule, server.script = provider, ["Hi."] * 4
        client = Server(server.url)
        assert [ask(client, sampling=s).text for s in (GREEDY, SAMPLED)] == ["Hi."] * 2
        server.requests.clear()
        assert [ask(client, sampling=s).text for s in (GREEDY, SAMPLED)] == ["Hi."] * 2
        _, last = server.requests
        expected = USUAL | differences
        assert {name: last.get(name) for name in expected} == expected

    def test_without_a_system_role_keeps_the_instructions(self, server):
        server.rule = providers.gemma_on_vllm
        ask(Server(server.url), "Pets?", history=[("user", "Hi"), ("assistant", "Hello")])
        assert [(m["role"], m["content"]) for m in server.requests[-1]["messages"]] == [
            ("user", "You are Ann.\n\nHi"),
            ("assistant", "Hello"),
            ("user", "Pets?"),
        ]

    @pytest.mark.parametrize("refusals", [1, 9])
    def test_isn_t_changed_by_words_that_the_server_quotes_from_a_user(self, server, refusals):
        client, said = Server(server.url), "seed temperature max_completion_tokens system role"
        ask(client)
        server.script = [error(400, f"Can't read: {said}")] * refusals
        try:
            ask(client, said)
        except ModelError:
            server.script.clear()
        ask(client, sampling=SAMPLED)
        assert server.requests[-1].items() >= USUAL.items()
        assert server.requests[-1]["messages"][0]["role"] == "system"


MODERATION = [
    error(403, "x requires moderation", code=403, metadata={"flagged_input": SECRET}),
    error(200, "Your input was flagged", code=403),
    error(400, "The response was filtered", code="content_filter", param="prompt"),
    error(400, "Invalid prompt: it was flagged as violating our usage policy"),
    error(400, "Content Exists Risk"),
]


class TestModeration:
    @pytest.mark.parametrize(
        "reply", [*MODERATION, Reply(None, "content_filter"), Reply("First, you", "content_filter")]
    )
    def test_gives_an_empty_answer_and_changes_nothing(self, server, reply):
        server.script = [reply, "Hi."]
        client = WithoutReasoning(Server(server.url))
        assert [ask(client), ask(client)] == [ChatResponse(""), ChatResponse("Hi.")]
        assert [request["max_tokens"] for request in server.requests] == [50, 50]

    def test_of_an_earlier_line_doesn_t_silence_the_conversation(self, server):
        server.rule = lambda body: MODERATION[0] if SECRET in str(body) else Reply("Hi.")
        history = [("user", SECRET), ("assistant", "Hm.")]
        assert ask(Server(server.url), "Hello", history=history).text == "Hi."

    def test_is_asked_once_in_a_turn(self, server):
        server.rule, client = lambda body: MODERATION[0], Server(server.url)
        for turns in (1, 2):
            with deadline.within(60):
                assert {ask(client).text for _ in range(3)} == {""}
            assert len(server.requests) == turns


class TestAFailure:
    @pytest.mark.parametrize(
        ("reply", "passes", "message"),
        [
            (error(500, SECRET), True, "500: it is failing"),
            (Reply(status=502, body=f"<html>{SECRET}"), True, "502"),
            (error(429, f"moderation {SECRET}"), True, "rate limit"),
            (error(429, SECRET, code="insufficient_quota"), True, "credit"),
            (error(402, SECRET), True, "credit"),
            (error(200, SECRET, code=502), True, "502"),
            (Reply(body={"error": SECRET}), True, "failing"),
            (Reply(body=[{"error": {"code": 429, "message": SECRET}}]), True, "rate limit"),
            (Reply(SECRET, "error"), True, "failing"),
            (Reply(body={"choices": [{"text": "A", "error": {"message": SECRET}}]}), True, "502"),
            (Reply(body="\n \n"), True, "failing"),
            (error(400, f"sesame {SECRET}", code=SECRET, param=SECRET), False, "400: it refuses"),
            (error(400, f"maximum context length: max_tokens {SECRET}"), False, "context"),
            (error(400, "API key not valid: sesame"), False, "GENERATOR_KEY"),
            (error(401, "sesame"), False, "GENERATOR_KEY"),
            (error(403, SECRET), False, "GENERATOR_KEY"),
            (error(404, SECRET), False, "GENERATOR_URL"),
            (Reply(status=301, body=SECRET), False, "GENERATOR_URL"),
            (Reply(body=f"<html>{SECRET}"), False, "other than a completion"),
            (Reply(body={"choices": [SECRET]}), False, "other than a completion"),
        ],
    )
    def test_names_its_cause_in_none_of_the_server_s_words(self, server, reply, passes, message):
        raised = failure(server, reply)
        assert message in str(raised)
        assert isinstance(raised, ModelUnavailableError) == passes
        shown = repr(raised) + "".join(traceback.format_exception(raised))
        assert "zucchini" not in shown
        assert "sesame" not in str(raised) + raised.said
        assert len(server.requests) <= 2

    def test_that_passes_at_once_costs_nothing(self, server):
        server.script = [Reply(status=503), "Hi."]
        assert ask(Server(server.url)).text == "Hi."

    def test_of_a_stopped_server_is_an_outage(self, server):
        server.__exit__()
        with pytest.raises(ModelUnavailableError, match="can't be reached"):
            ask(Server(server.url))

    def test_with_retry_after_is_left_alone_for_that_long(self, server):
        server.script = [Reply(status=429, headers={"Retry-After": 60})]
        client = Server(server.url)
        for _ in range(2):
            with pytest.raises(ModelUnavailableError, match=r"asks for \d+ s more"):
                ask(client)
        assert len(server.requests) == 1

    @pytest.mark.parametrize("slow", [Reply(delay=60), Reply(spaces=1200)])
    def test_to_answer_in_time_isn_t_tried_again(self, server, monkeypatch, slow):
        monkeypatch.setattr(openai_client, "TIMEOUT", 0.7)
        assert "in time" in str(failure(server, slow))
        assert len(server.requests) <= 1  # On a busy machine, even the first may not be read yet.

    def test_to_finish_reasoning_counts_as_a_cut_off(self, server):
        server.script = [error(400, "max_tokens or model output limit was reached"), "Hi."]
        assert ask(WithoutReasoning(Server(server.url))).text == "Hi."


def test_a_turn_that_is_out_of_time_stops_waiting_and_sends_no_more(server):
    server.script, client = [Reply(delay=60)], Server(server.url, "only")
    with deadline.within(5):
        with pytest.raises(ModelUnavailableError):
            ask(client)
        with pytest.raises(deadline.DeadlineError):
            ask(client)
    assert len(server.requests) == 1


def test_an_answer_holds_nothing_that_can_t_be_stored(server):
    server.script = ["Hi\0 😀\ud83d"]
    assert ask(Server(server.url)).text == "Hi 😀"


class TestAWholeTurn:
    def respond(self, server, times=1):
        agent = scripted_agent().with_generator(load_generator(Sources(generator_url=server.url)))
        conversation = Conversation(agent, ["I keep bees."], name="Ann")
        for _ in range(times):
            server.requests.clear()
            outcome = conversation.say("Tell me a story")
        return outcome

    def test_that_moderation_refuses_ends_in_the_safe_line(self, server):
        server.rule = lambda body: MODERATION[0]
        assert self.respond(server).route is Route.FALLBACK

    @pytest.mark.parametrize("provider", [providers.openai_reasoning, providers.gemma_on_vllm])
    def test_is_refused_no_more_after_the_first(self, server, provider):
        """The bot's own prompts must hold no word that keeps a change from being learnt."""
        server.rule = lambda body: provider(body) or Reply("Once upon a time.")
        assert self.respond(server, times=2).route is Route.GENERATED
        assert not any(map(provider, server.requests))
