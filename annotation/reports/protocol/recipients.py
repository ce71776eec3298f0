"""Which companies will receive whose text under a protocol."""

from collections import defaultdict

from annotation.llm.names import Model, is_model, models_in
from annotation.people.allowance import paid_models
from annotation.questions.planning import CheckedProtocol
from annotation.reports.blocks import Table
from annotation.study.people import Grant

_COMPANIES = {"anthropic": "Anthropic", "google": "Google", "openai": "OpenAI"}


def recipients(found: CheckedProtocol) -> Table:
    """Tabulate which model providers will receive whose text under a protocol."""
    protocol, gets = found.protocol, defaultdict[str, dict[str, None]](dict)
    trials = [
        model
        for judge in found.workplan.candidates
        if is_model(judge)
        for model in models_in(judge)
    ]
    in_play = paid_models(Grant(judge=protocol.chairs_judge, options=protocol.options))
    chairs = [*in_play, *trials] if protocol.chairs else []
    pairings = [pairing for work in found.works for pairing in work.pairings]
    for whose, models in {
        "what the chairs write, without their names": chairs,
        "what other models write": [*(m for one in pairings for m in one.judge_models), *trials],
        "the case, and the replies to its own models": [
            m for one in pairings for m in one.player_models.values()
        ],
    }.items():
        for model in models:
            gets[_company(model)][whose] = None
    rows = [[company, "; ".join(own).capitalize() + "."] for company, own in gets.items()]
    note = (
        "No company receives a name, an answer about a person's background or a rater's answers, "
        "unless a judge is later given guidance: that quotes some drafts, with raters' scores "
        "and reasons. A chair who types their own name into a draft sends it with the draft."
    )
    return Table("Who receives whose text", ["Company", "Receives"], rows, [note])


def _company(model: Model) -> str:
    if model.provider == "openrouter":
        return f"OpenRouter, and {model.host or 'whichever host it chooses'}"
    return _COMPANIES.get(model.provider, "The researchers' own model server")
