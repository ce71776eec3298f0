"""The providers' real SDKs, against a loopback server that speaks their formats."""

import asyncio
import json
import socket
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from annotation.core.errors import ModelError
from annotation.core.prompt import Prompt
from annotation.core.waiting import wait
from annotation.llm.gateway import Gateway, HaltedError, Limits, NoAnswerError
from annotation.llm.names import parse_model
from annotation.llm.wire import Call, Place, Usage
from tests.support import all_calls
from tests.vendor_server import KEYS, Response, completion, error

MODELS = {
    "anthropic": "anthropic/claude-opus-5-5",
    "google": "google/gemini-3.5-flash",
    "openai": "openai/gpt-6.1-sol",
    "openrouter": "openrouter/x-ai/grok-4.7@xai",
    "local": "local/small",
}
SCHEMA = {"type": "object", "properties": {"a": {"type": "integer", "enum": [0, 1]}}}
PROMPT = Prompt("Shared words.", "Own words.", json.dumps(SCHEMA))

every_provider = pytest.mark.parametrize("provider", MODELS)


@pytest.fixture
def ask(study, vendor):
    """Make calls at once, to a server that gives these responses first and then says hello."""

    def ask(provider, *responses, settings="", calls=1, **limits):
        queue = list(responses)

        def script(request):
            response = queue.pop(0) if queue else completion(request, "Hello.")
            return response(request) if callable(response) else response

        async def go():
            model = parse_model(MODELS[provider] + settings)
            async with Gateway(study.calls, Limits(**limits)) as ask.gateway:
                asked = (Call(str(n), Place(), model.name, PROMPT) for n in range(calls))
                return await asyncio.gather(*(ask.gateway.ask(model, call) for call in asked))

        vendor.script = script
        return wait(go())[0]

    return ask


@every_provider
def test_a_reply_is_stored_with_its_prompt_usage_and_model(ask, study, vendor, provider):
    reply = ask(provider, lambda request: completion(request, "Hello.", thinking="Hmm."))
    [request], [stored] = vendor.requests, all_calls(study)
    assert (request.provider, request.system, request.user) == (
        provider,
        PROMPT.system,
        PROMPT.user,
    )
    assert (reply.ending, reply.text, reply.thinking) == ("complete", "Hello.", "Hmm.")
    read = 5 if provider == "local" else 1000
    assert reply.usage == Usage(input=read, output=300, cache_read=min(read, 600), thinking=100)
    assert reply.answered_by == f"{parse_model(MODELS[provider]).id}-dated"
    assert (stored.reply, stored.call.prompt) == (reply, PROMPT)
    assert vendor.url.endswith(stored.server)
    assert reply.cost is None if provider == "local" else 0 < reply.cost < stored.worst_cost


@every_provider
def test_each_provider_gets_its_own_structured_output_and_only_its_own_key(
    ask, vendor, provider, monkeypatch
):
    monkeypatch.setenv("OPENAI_ORG_ID", "org-private")
    ask(provider)
    [request] = vendor.requests
    body, headers = request.body, str(request.headers)
    if provider == "anthropic":
        assert body["output_config"]["format"] == {"type": "json_schema", "schema": SCHEMA}
        assert body["system"][0]["cache_control"] == {"type": "ephemeral"}
    elif provider == "google":
        assert body["generationConfig"]["responseJsonSchema"] == SCHEMA
    else:
        assert body["response_format"]["json_schema"]["schema"] == SCHEMA
    own = [] if provider == "local" else [f"loopback-{provider.replace('google', 'gemini')}-key"]
    assert [key for key in KEYS.values() if key in headers] == own
    assert ("org-private" in headers) == (provider == "openai")


def test_openrouter_is_pinned_and_its_host_and_charge_are_recorded(ask, vendor):
    def charged(request):
        response = completion(request, "Hello.")
        response.body["usage"]["cost"] = 0.125
        return response

    reply = ask("openrouter", charged)
    pin = {"only": ["xai"], "allow_fallbacks": False, "require_parameters": True}
    assert vendor.requests[0].body["provider"] == pin
    assert (reply.host, reply.cost) == ("Some host", 0.125)


def host_charging(rate):
    """An OpenRouter host with one rate for a million tokens, which writes the longest reply."""

    def respond(request):
        if rate > min(request.body["provider"].get("max_price", {"": rate}).values()):
            return error("openrouter", 404, "No endpoints found that satisfy the max price")
        response = completion(request, "Hello.")
        response.body["usage"]["cost"] = rate * (1000 + request.body["max_tokens"]) / 1e6
        return response

    return [respond] * 40


@pytest.mark.parametrize(
    ("rate", "answered", "why"),
    [(1, True, "Raise the cap"), (3, True, "Raise the cap"), (3.1, False, "No host .* 3 times")],
)
def test_a_host_dearer_than_the_known_price_cannot_pass_the_cap(ask, study, rate, answered, why):
    prices = {"openrouter/x-ai/grok-4.7": {"input": 1, "output": 1}}
    with pytest.raises(HaltedError, match=why):
        ask("openrouter", *host_charging(rate), calls=40, max_cost=0.2, prices=prices)
    spent = sum(call.reply.cost for call in all_calls(study) if call.reply)
    assert (0.1 if answered else 0) <= spent <= (0.2 if answered else 0)


def test_without_a_cap_any_host_may_answer(ask):
    assert ask("openrouter", *host_charging(500)).text == "Hello."


def test_odd_fields_beside_a_reply_do_not_lose_it(ask, vendor):
    def odd(request):
        response = completion(request, "Hello.")
        response.body["usage"]["cost"] = None
        response.body["model"] = ["a", "list"]
        return response

    assert ask("local", odd).text == "Hello."
    assert len(vendor.requests) == 1


def refusal(request):
    response = completion(request, "")
    response.body["choices"][0]["message"]["refusal"] = "I cannot help."
    return response


@pytest.mark.parametrize(
    ("provider", "response", "ending"),
    [
        *[(p, lambda r: completion(r, ""), "empty") for p in MODELS],
        *[(p, lambda r: completion(r, "", thinking="Hmm."), "empty") for p in MODELS],
        ("anthropic", lambda r: completion(r, "Half", "max_tokens"), "cut"),
        ("anthropic", lambda r: completion(r, "{", "schema_enforcement_failed"), "cut"),
        ("anthropic", lambda r: completion(r, "Half", "model_context_window_exceeded"), "cut"),
        ("anthropic", lambda r: completion(r, "No.", "refusal"), "refused"),
        ("google", lambda r: completion(r, "", "MAX_TOKENS", thinking="Hmm."), "cut"),
        ("google", lambda r: completion(r, "Half", "CONTINUATION"), "cut"),
        ("google", lambda r: completion(r, "Half", "SAFETY"), "refused"),
        ("google", Response({"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}}), "refused"),
        ("openai", lambda r: completion(r, "Half", "length"), "cut"),
        ("openai", lambda r: completion(r, "", "content_filter"), "refused"),
        ("openai", refusal, "refused"),
        ("openrouter", error("openrouter", 403, "Your input was flagged by moderation"), "refused"),
        ("openrouter", error("openrouter", 403, "Request blocked: injection patterns"), "refused"),
        (
            "openrouter",
            error("openrouter", 400, "No", metadata={"error_type": "refusal"}),
            "refused",
        ),
        ("local", lambda r: completion(r, "<think>On and on"), "empty"),
    ],
)
def test_a_bad_reply_is_named_and_not_sent_again_unasked(ask, vendor, provider, response, ending):
    assert ask(provider, response).ending == ending
    assert len(vendor.requests) == 1


@pytest.mark.parametrize("text", ["<think>Hmm.</think>Hello.", "Hmm.</think>Hello."])
def test_thinking_inside_the_text_is_set_apart(ask, text):
    reply = ask("local", lambda request: completion(request, text))
    assert reply.text == "Hello."
    assert "Hmm." in reply.thinking


def slow(request):
    response = completion(request, "Too late.")
    response.delay = 60
    return response


@every_provider
def test_passing_faults_are_retried_by_us_and_each_is_recorded(ask, study, vendor, provider):
    ask(provider)
    groups = [
        [error(provider, 429, "Slow down"), error(provider, 529, "Overloaded")],
        [Response("<h1>Bad gateway</h1>", 502), Response(None, drop=True)],
        [Response("<h1>Sign in to the network</h1>"), Response([1])],
    ]
    for group in groups:
        assert ask(provider, *group).text == "Hello."
    assert ask(provider, slow, timeout=1).text == "Hello."
    calls = all_calls(study)
    assert len(calls) == len(vendor.requests)
    faults = [(call.ending, call.cost) for call in calls if not call.reply]
    assert faults[:7] == [
        ("rate_limit", 0),
        ("overload", 0),
        ("overload", 0),
        *[("lost", None)] * 4,
    ]


def test_openrouter_can_fail_inside_a_200_and_charges_nothing_for_it(ask, study):
    def in_the_choice(code, message):
        def respond(request):
            response = completion(request, "Half", "error")
            response.body["choices"][0]["error"] = {"code": code, "message": message}
            return response

        return respond

    inside = Response({"error": {"code": 502, "message": "Upstream"}, "choices": None})
    assert ask("openrouter", inside, in_the_choice(429, "Slow down")).text == "Hello."
    faults = [(call.ending, call.cost, call.detail) for call in all_calls(study)[:2]]
    assert faults == [
        ("overload", 0, "HTTP 502: Upstream"),
        ("rate_limit", 0, "HTTP 429: Slow down"),
    ]
    with pytest.raises(HaltedError, match="out of credit"):
        ask("openrouter", in_the_choice(402, "Insufficient credits"))


@pytest.mark.parametrize(
    ("provider", "response"),
    [
        *[(p, error(p, 429, "Slow down", {"Retry-After": "0.3"})) for p in MODELS],
        ("openai", error("openai", 429, "Slow down", {"retry-after-ms": "300"})),
        ("openrouter", error("openrouter", 402, "Too much in flight", {"Retry-After": "0.3"})),
        ("google", error("google", 429, "Check your billing", details=[{"retryDelay": "0.3s"}])),
    ],
)
def test_retry_after_holds_back_every_call_to_the_model(ask, vendor, provider, response):
    ask(provider, response, calls=2, concurrency=1)
    first, *later = vendor.arrivals
    assert len(later) == 2
    assert min(later) - first >= 0.29


def test_a_very_long_wait_stops_the_work(ask):
    date = format_datetime(datetime.now(UTC) + timedelta(hours=2), usegmt=True)
    with pytest.raises(HaltedError, match="wait of 120 minutes"):
        ask("openai", error("openai", 429, "Slow down", {"Retry-After": date}))


@every_provider
def test_patience_has_an_end(ask, vendor, provider):
    with pytest.raises(NoAnswerError, match="HTTP 503: Overloaded"):
        ask(provider, *[error(provider, 503, "Overloaded")] * 9, tries=3)
    assert len(vendor.requests) == 3


@every_provider
def test_a_closed_port_is_named_and_costs_nothing(ask, study, provider, monkeypatch):
    variable = {"google": "GOOGLE_GEMINI"}.get(provider, provider.upper()) + "_BASE_URL"
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        server = f"127.0.0.1:{closed.getsockname()[1]}"
        monkeypatch.setenv(variable, f"http://name:secret@{server}")
        with pytest.raises(NoAnswerError, match=f"at {server} gave no reply: no connection"):
            ask(provider)
    assert {(call.ending, call.cost) for call in all_calls(study)} == {("unreachable", 0)}


@pytest.mark.parametrize(
    ("provider", "status", "message", "more", "said"),
    [
        ("anthropic", 401, "invalid key", {}, "refused the key in ANTHROPIC_API_KEY"),
        ("google", 400, "No.", {"details": [{"reason": "API_KEY_INVALID"}]}, "GEMINI_API_KEY"),
        ("openai", 401, "Incorrect API key", {}, "refused the key in OPENAI_API_KEY"),
        ("openrouter", 401, "No auth", {}, "refused the key in OPENROUTER_API_KEY"),
        *[(p, 404, "Not found", {}, "does not know the model") for p in MODELS],
        ("openrouter", 400, "x is not a valid model ID", {}, "does not know the model"),
        ("anthropic", 402, "Pay", {}, "out of credit"),
        ("anthropic", 400, "Your credit balance is too low", {}, "out of credit"),
        ("anthropic", 429, "No", {"details": {"error_code": "x_spend_limit_reached"}}, "credit"),
        ("google", 429, "No", {"details": [{"quotaId": "RequestsPerDayPerProject"}]}, "quota"),
        ("openai", 429, "No", {"type": "insufficient_quota"}, "out of credit"),
        ("openrouter", 402, "Insufficient credits", {}, "out of credit"),
        ("google", 429, "Your prepayment credits are depleted.", {}, "out of credit"),
        ("google", 429, "It has exceeded its monthly spending cap.", {}, "out of credit"),
        ("openrouter", 404, "No endpoints found matching your data policy", {}, "privacy settings"),
        ("openrouter", 404, "No endpoints fit your guardrail and data policy", {}, "data policy"),
        ("openai", 403, "Country not supported", {}, "does not let this account.*Country"),
    ],
)
def test_what_waiting_cannot_mend_stops_at_once(ask, vendor, provider, status, message, more, said):
    with pytest.raises(HaltedError, match=said) as caught:
        ask(provider, error(provider, status, message, **more), calls=3, concurrency=1)
    assert provider in str(caught.value)
    assert len(vendor.requests) == 1


def picky(provider, complaint, *words, status=400):
    """Responses that reject any request with one of these words in it."""

    def respond(request):
        sent = any(word in json.dumps(request.body).lower() for word in words)
        return error(provider, status, complaint) if sent else completion(request, "Hello.")

    return [respond] * 12


@pytest.mark.parametrize(
    ("provider", "complaint", "gone"),
    [
        *[(p, "json_schema is not supported", '"enum"') for p in MODELS],
        *[(p, "max_tokens: 16000 > 8192, which is the maximum", "16000") for p in MODELS],
        ("anthropic", "adaptive thinking is not supported on this model", "adaptive"),
        ("google", "Thinking is not supported by this model", "thoughts"),
        ("openai", "Your organization must be verified to stream this model", '"stream"'),
        ("openai", "Unknown parameter: 'prompt_cache_options'", "prompt_cache"),
    ],
)
def test_what_is_in_no_name_is_dropped_once_and_reported(ask, study, provider, complaint, gone):
    responses = picky(provider, complaint, gone)
    assert ask(provider, *responses, settings="+temperature=0.5+effort=low", calls=3).text
    assert len(ask.gateway.notices) == 1
    sent = {call.parameters for call in all_calls(study)}
    assert [(one.temperature, one.effort) for one in sent] == [(0.5, "low")] * 2


@every_provider
@pytest.mark.parametrize(
    ("setting", "complaint", "word"),
    [
        ("temperature=0.5", "`temperature` is not supported with this model", "temperature"),
        ("effort=low", "This model does not support reasoning effort or thinking", '"low"'),
        ("max_tokens=9000", "max_tokens: 9000 > 8192, which is the maximum", "9000"),
        ("reply=json", "json_schema is not supported", '"enum"'),
    ],
)
def test_a_setting_in_the_name_is_never_dropped(ask, study, provider, setting, complaint, word):
    with pytest.raises(HaltedError, match=f"does not take {setting}"):
        ask(provider, *picky(provider, complaint, word), settings=f"+{setting}")
    assert not any(call.reply for call in all_calls(study))


@pytest.mark.parametrize(
    ("provider", "setting"),
    [
        ("anthropic", "effort=none"),
        ("google", "effort=max"),
        ("openai", "reasoning_tokens=2000"),
        ("local", "inspect=top_p:0.9"),
    ],
)
def test_a_setting_that_a_provider_has_no_word_for_needs_no_call(ask, vendor, provider, setting):
    with pytest.raises(ModelError, match="cannot be called"):
        ask(provider, settings=f"+{setting}")
    assert vendor.requests == []


def test_a_temperature_that_gemini_would_ignore_is_refused(ask, monkeypatch):
    monkeypatch.setitem(MODELS, "google", "google/gemini-4-argon")
    with pytest.raises(ModelError, match="ignores a temperature"):
        ask("google", settings="+temperature=0")


@pytest.mark.parametrize("provider", ["anthropic", "google", "openrouter"])
def test_a_budget_for_thinking_is_sent(ask, vendor, provider):
    ask(provider, settings="+reasoning_tokens=2345")
    assert "2345" in json.dumps(vendor.requests[0].body)


def test_a_host_that_lacks_only_structured_output_keeps_the_settings(ask, vendor):
    no_host = "No endpoints found that can handle the requested parameters."
    settings = "+temperature=0.5+effort=low"
    ask("openrouter", *picky("openrouter", no_host, "json_schema", status=404), settings=settings)
    body = vendor.requests[-1].body
    assert (body["temperature"], body["reasoning"]) == (0.5, {"effort": "low"})
    with pytest.raises(HaltedError, match=r"does not take temperature=0\.5 or effort=low"):
        ask("openrouter", *picky("openrouter", no_host, "effort", status=404), settings=settings)


@every_provider
def test_a_slow_reply_is_waited_for_while_it_keeps_coming(ask, vendor, provider):
    def dribble(request):
        response = completion(request, "Hello. " * 400)
        response.pause = 0.25
        return response

    assert ask(provider, dribble, timeout=2).text == "Hello. " * 400
    assert len(vendor.requests) == 1


@every_provider
def test_a_stream_that_breaks_off_is_no_reply_and_may_have_been_billed(ask, study, provider):
    def broken(request):
        response = completion(request, "Half. " * 400)
        response.edit = lambda events: events[:5]
        return response

    assert ask(provider, broken).text == "Hello."
    assert (all_calls(study)[0].ending, all_calls(study)[0].cost) == ("lost", None)


def test_anthropic_can_fail_in_the_midst_of_a_stream(ask, study):
    def overloaded(request):
        response = completion(request, "Half. " * 400)
        fault = {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}
        response.edit = lambda events: [*events[:5], fault]
        return response

    assert ask("anthropic", overloaded).text == "Hello."
    assert (all_calls(study)[0].ending, all_calls(study)[0].cost) == ("overload", None)


@every_provider
def test_a_server_that_will_not_stream_is_still_understood(ask, provider):
    def whole(request):
        body = json.dumps(completion(request, "Whole.").body | {"usage": None})
        return Response(body, headers={"Content-Type": "application/json"})

    assert ask(provider, whole).text == "Whole."


def test_anthropics_cause_for_a_refusal_is_kept(ask):
    def refused(request):
        response = completion(request, "", "refusal")
        response.body["stop_details"] = {"category": "reasoning_extraction", "explanation": "No."}
        return response

    assert ask("anthropic", refused).detail == "refusal: reasoning_extraction: No."


@pytest.mark.parametrize(("model", "marked"), [("gpt-6.1-sol", True), ("gpt-5.4", False)])
def test_openais_newer_models_get_a_breakpoint_after_what_is_shared(
    ask, vendor, monkeypatch, model, marked
):
    monkeypatch.setitem(MODELS, "openai", f"openai/{model}")
    assert ask("openai").usage.cache_read == 600
    [request] = vendor.requests
    assert ("prompt_cache_breakpoint" in str(request.body["messages"][0])) == marked
    assert "prompt_cache_breakpoint" not in str(request.body["messages"][1])


def test_the_cap_takes_its_older_name_where_it_must(ask, vendor):
    ask("openai", error("openai", 400, "Unrecognized request argument: max_completion_tokens"))
    assert [r.body.get("max_tokens") for r in vendor.requests] == [None, 16000]


def test_a_rejection_with_no_remedy_is_not_repeated(ask, vendor):
    with pytest.raises(NoAnswerError, match="exceeds the available context"):
        ask("local", error("local", 400, "the request exceeds the available context size"))
    assert len(vendor.requests) == 1


@pytest.mark.parametrize("provider", ["anthropic", "google", "openai", "openrouter"])
def test_no_key_is_stored_even_if_a_server_echoes_it(ask, study, path, provider):
    def echo(request):
        return completion(request, f"{request.headers} \ud83d")

    ask(provider, lambda request: error(provider, 500, str(request.headers)), echo)
    with pytest.raises(HaltedError) as caught:
        ask(provider, error(provider, 401, "Incorrect key: loopback-***-key"))
    written = b"".join(file.read_bytes() for file in path.parent.iterdir())
    assert b"[key]" in written
    assert b"loopback-" not in written + str(caught.value).encode()


@pytest.mark.parametrize(
    ("variable", "value", "said"),
    [
        ("ANTHROPIC_API_KEY", " ", "no key for anthropic. Set ANTHROPIC_API_KEY"),
        ("ANTHROPIC_API_KEY", "sk-“secret”", "holds a character that no key has"),
        ("ANTHROPIC_BASE_URL", "localhost:80", "Set ANTHROPIC_BASE_URL to"),
    ],
)
def test_a_bad_environment_is_named_before_any_call(ask, monkeypatch, variable, value, said):
    monkeypatch.setenv(variable, value)
    with pytest.raises(ModelError, match=said):
        ask("anthropic")
