"""Trying a key, and listing the models that it can call, through each provider's real SDK."""

from typing import get_args

import anthropic
import pytest
from openai.types.shared import ChatModel, ResponsesModel

from annotation.actions.doctor import call_models
from annotation.actions.drafts import writers
from annotation.actions.keys import keep_key, key_states, remove_key
from annotation.core.errors import InputError
from annotation.llm import keys, offered
from annotation.llm.offered import offered_models, priced_models
from tests.support import run_plan
from tests.vendor_server import KEYS, Response, error

BY = "a test"
OWN = dict(zip(("anthropic", "google", "openai", "openrouter"), KEYS.values(), strict=True))
CLAUDE = "anthropic/claude-sonnet-5-5"
SCOPES = "You have insufficient permissions for this operation. Missing scopes: api.model.read."


@pytest.fixture
def keyless(study, vendor, monkeypatch):
    keys.use_those_of(study.path)
    for variable in KEYS:
        monkeypatch.delenv(variable)


def of(provider):
    return [name.partition("/")[2] for name in offered_models() if name.startswith(f"{provider}/")]


def test_a_key_for_several_workspaces_is_kept_and_then_given_one(study, vendor, keyless):
    vendor.workspace = "wrkspc_01"
    assert "several workspaces" in keep_key(study, BY, "anthropic", OWN["anthropic"])
    assert "needs the ID of one" in key_states(study)[0].lacking
    for wrong, cause in (("wrkspc_02", "with the workspace wrkspc_02"), ("é", "not a workspace")):
        with pytest.raises(InputError, match=cause):
            keep_key(study, BY, "anthropic", "", wrong)
    assert "accepted" in keep_key(study, BY, "anthropic", "", " wrkspc_01 ")
    assert run_plan(study, players=CLAUDE, judges="phrases", overnight=True).completed == 1

    vendor.workspace = None
    keep_key(study, BY, "anthropic", OWN["anthropic"])
    call_models(study.path, [CLAUDE], None)
    assert "anthropic-workspace-id" not in vendor.trials[-1].headers
    keep_key(study, BY, "anthropic", "", "wrkspc_01")
    remove_key(study, BY, "anthropic")
    assert keys.kept() == {}


def test_a_key_in_the_environment_takes_its_workspace_from_there(study, vendor, monkeypatch):
    vendor.workspace = "wrkspc_01"
    halt = run_plan(study, players=CLAUDE, judges="phrases").halt
    assert "set ANTHROPIC_WORKSPACE_ID" in halt.message
    monkeypatch.setenv("ANTHROPIC_WORKSPACE_ID", "wrkspc_01")
    assert run_plan(study, players=CLAUDE, judges="phrases").completed == 1


@pytest.mark.parametrize(
    ("provider", "status", "words", "is_kept", "said"),
    [
        ("openai", 401, SCOPES, True, "may not list models"),
        ("openai", 403, SCOPES, True, "may not list models"),
        ("anthropic", 400, "Your credit balance is too low.", True, "out of credit"),
        ("google", 400, "User location is not supported for the API use.", False, "country"),
        ("openai", 403, "Country, region, or territory not supported", False, "country"),
        ("anthropic", 400, f"Odd, that {OWN['anthropic']}", False, "Odd, that [key]"),
        ("google", 503, "Busy", False, "Try again"),
    ],
)
def test_only_an_unknown_key_is_called_unknown(
    study, vendor, keyless, provider, status, words, is_kept, said
):
    vendor.on_list = lambda _: error(provider, status, words)
    try:
        message = keep_key(study, BY, provider, OWN[provider])
    except InputError as refusal:
        message = str(refusal)
    assert said in message
    assert (provider in keys.kept(), "does not know" in message) == (is_kept, False)


def test_only_models_that_the_provider_serves_are_offered(study, vendor):
    vendor.models = {
        "anthropic": {
            "claude-opus-5-5": {},
            "claude-haiku-4-5-20251001": {"lifecycle": "deprecated"},
            "claude-opus-4-1": {"lifecycle": "retired"},
            "claude-without-a-price": {},
        },
        "google": {
            "gemini-2.5-pro": {},
            "gemini-4-neon": {"supportedGenerationMethods": ["embedContent"]},
        },
        "openai": {
            "gpt-6.1-sol": {"shutdown_date": "2999-01-01"},
            "gpt-5.5-pro": {},
            "gpt-4": {"shutdown_date": "2020-01-01"},
        },
        "openrouter": {"x-ai/grok-4.7": {}},
    }
    assert offered_models() == [
        "anthropic/claude-opus-5-5",
        "anthropic/claude-haiku-4-5",
        "google/gemini-2.5-pro",
        "openai/gpt-6.1-sol",
        "openrouter/x-ai/grok-4.7",
    ]
    assert writers(study) == offered_models()


@pytest.mark.parametrize(
    "response", [Response(None, drop=True), Response("<html>"), error("openai", 403, SCOPES)]
)
def test_without_a_list_recent_models_are_offered_and_it_is_asked_for_later(
    vendor, monkeypatch, response
):
    asked = []
    vendor.models = {"openai": {"gpt-4o": {}}}
    vendor.on_list = lambda request: asked.append(request) or response
    assert ("gpt-6.1-sol" in of("openai"), "gpt-4o" in of("openai")) == (True, False)
    assert sum(request.provider == "openai" for request in asked) == 1
    vendor.on_list = lambda _: None
    later = offered.monotonic() + 200
    monkeypatch.setattr(offered, "monotonic", lambda: later)
    assert of("openai") == ["gpt-4o"]


def test_without_a_key_nobody_is_asked_and_the_sdks_know_what_is_offered(vendor, keyless):
    asked = []
    vendor.on_list = asked.append
    assert set() < set(of("anthropic")) <= set(get_args(get_args(anthropic.types.Model)[0]))
    assert set() < set(of("openai")) <= set(get_args(ChatModel))
    no_chat = get_args(get_args(ResponsesModel)[-1])
    assert not priced_models().keys() & {f"openai/{one}" for one in no_chat}
    # At an address of its own, "openai" needs no key.
    assert {request.provider for request in asked} == {"openai"}


def test_gemini_is_called_where_its_aliases_are(study, vendor):
    [check] = call_models(study.path, ["google/gemini-flash-latest"], None)
    assert (check.status, vendor.trials[0].path.split("/")[2]) == ("ok", "v1beta")
