"""What models may cost in one chair's runs, and what holds a chair up."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from json import dumps, loads

from pydantic import Field

from annotation.core.base import RatingsNeeded
from annotation.core.errors import InputError
from annotation.core.options import OTHERS
from annotation.core.prompt import Prompt
from annotation.core.prose import count
from annotation.llm.costs import Prices, Spending
from annotation.llm.gateway import Limits
from annotation.llm.names import Model, is_model, models_in
from annotation.people.baseline import dealt_versions
from annotation.people.cases import cases_left, cases_of
from annotation.play.playing import rehearse
from annotation.play.work import likely_cost
from annotation.scenarios import Loaded, restore
from annotation.study import Study
from annotation.study.people import Grant, Invitation
from annotation.study.runs import Run

#: In US dollars, for all of a person's runs, unless their link says otherwise.
MAX_COST = 5.0
MAX_CALLS = 200
#: A case may take so many times its estimate, since drafts run long and replies are asked again.
_MARGIN = 1.5


class Allowance(Limits):
    """The limits on model calls for one chair's link. A person is waiting, so they fail fast."""

    timeout: float = Field(default=180, gt=0, le=86_400)
    tries: int = Field(default=3, ge=1, le=100)
    #: The cap on calls, which applies where there is no cap in dollars.
    max_calls: int = Field(default=MAX_CALLS, ge=0, le=1_000_000)

    @property
    def cap(self) -> float:
        """The cap in dollars, or in calls where there is no cap in dollars."""
        return self.max_calls if self.max_cost is None else self.max_cost

    def used(self, spent: Spending) -> float:
        """Return how much of the cap some spending takes, in the cap's own unit."""
        return spent.calls if self.max_cost is None else spent.ceiling

    def in_words(self, amount: float) -> str:
        """Format an amount in the cap's unit, as dollars or as calls."""
        return count(round(amount), "call") if self.max_cost is None else f"${amount:,.2f}"


@dataclass(frozen=True)
class Stuck:
    """Why a chair cannot go on until the researcher does something."""

    link: Invitation
    cause: str
    #: The run that waits for a model to be asked again, if there is one.
    run: str | None
    #: The cap that would see all their cases through, if theirs is the cause, and that in words.
    cap: float | None = None
    cap_in_words: str = ""


def paid_models(grant: Grant) -> list[Model]:
    """List the models that a person's run calls: its judge, and any others at the table."""
    names = filter(None, [grant.judge, *grant.options.get(OTHERS, {}).values()])
    return [model for name in dict.fromkeys(names) if is_model(name) for model in models_in(name)]


def allowance(grant: Grant) -> Allowance:
    """Return a link's limits, with the default cap in dollars if all its models are priced."""
    limits, models = Allowance.model_validate(grant.limits), paid_models(grant)
    if models and limits.max_cost is None and all(map(Prices(limits.prices).known, models)):
        return limits.model_copy(update={"max_cost": MAX_COST})
    return limits


def can_afford(study: Study, link: Invitation, case: Loaded) -> bool:
    """Say whether the cap covers a case, so that nobody writes a draft that is never read."""
    return not paid_models(link) or _needed(study, link, [case]) <= allowance(link).cap


def stuck(study: Study, link: Invitation) -> Stuck | None:
    """Find whether a failed model or a spending cap stops a chair, now or at their next case."""
    if link.state != "live" or not paid_models(link):
        return None
    cases, limits = cases_of(study, link), allowance(link)
    names, sittings = [case.scenario.name for case in cases], study.sittings.of_person
    given_up = {one.run for one in sittings(link.pseudonym) if one.gave_up_at}
    runs = [run for run in study.runs.played_by(link.pseudonym) if run.scenario in names]
    left = cases_left(study, link, runs)
    open_run = next((run for run in runs if not (run.finished_at or run.id in given_up)), None)
    if open_run and not open_run.failure:
        return None
    if open_run:
        if _needed(study, link, [], open_run) <= limits.cap:
            return Stuck(link, f"A model could not answer: {open_run.failure}.", open_run.id)
        cause = f"Their run has met their cap of {limits.in_words(limits.cap)}."
        left.insert(0, study.snapshots.scenario(open_run.scenario_hash))
    elif left and not can_afford(study, link, left[0]):
        cause = (
            f"They cannot begin “{left[0].scenario.title}”, since their cap of "
            f"{limits.in_words(limits.cap)} may not cover it."
        )
    else:
        return None
    cap = math.ceil(_needed(study, link, left))
    return Stuck(link, cause, open_run.id if open_run else None, cap, limits.in_words(cap))


def everyone_stuck(study: Study) -> list[Stuck]:
    """List the chairs who cannot go on, each once."""
    found = filter(None, (stuck(study, link) for link in study.people.invitations()))
    return list({one.link.pseudonym: one for one in found}.values())


def raised(link: Invitation, cap: float) -> Grant:
    """Give a link's terms with a cap of so many dollars, or calls where it has no price."""
    limits = allowance(link)
    name = "max_calls" if limits.max_cost is None else "max_cost"
    return replace(link, limits={**link.limits, name: max(limits.cap, math.ceil(cap))})


def _needed(study: Study, link: Invitation, cases: list[Loaded], begun: Run | None = None) -> float:
    """Estimate the cap that covers what is spent, these cases, and one worst-case call."""
    limits, spent = allowance(link), study.calls.spent_in_play(link.pseudonym)
    prices = Prices(limits.prices)
    each = [_calls(study, link, case) for case in cases]
    calls = [call for own in each for call in own]
    worst, likely = 1.0, float(len(calls))
    if limits.max_cost is not None:
        own = _calls(study, link, study.snapshots.scenario(begun.scenario_hash)) if begun else calls
        holds = (prices.worst_case(m, prompt, m.settings.max_tokens) or 0 for m, prompt in own)
        worst = max(holds, default=0)
        likely = sum(likely_cost(prices, model, prompt) or 0 for model, prompt in calls)
    ended = sum(bool(run.finished_at) for run in study.runs.played_by(link.pseudonym))
    seen = limits.used(spent) / ended * len(cases) if ended else 0
    return limits.used(spent) + max(likely * _MARGIN, seen) + worst


def _calls(study: Study, grant: Grant, case: Loaded) -> list[tuple[Model, Prompt]]:
    """List the calls that a person's run of a case makes if every reply is usable."""
    others = grant.options.get(OTHERS, {})
    calls: list[tuple[Model, Prompt]] = []
    version = dealt_versions(study, case)[0]
    for seat, prompt in _prompts(case.content, dumps(grant.options, sort_keys=True), version):
        name = others.get(seat) if seat else grant.judge
        for model in models_in(name) if name and is_model(name) else ():
            calls += [(model, prompt)] * (1 if seat else model.settings.samples)
    return calls


@lru_cache(64)
def _prompts(content: str, options: str, version: str) -> list[tuple[str | None, Prompt]]:
    """Give each prompt of a scripted run, with its seat, or None for the judge's."""
    case = restore(content)
    try:
        needs = rehearse(case, loads(options), version)
    except InputError:  # It has no script to estimate by.
        return []
    return [(None if isinstance(n, RatingsNeeded) else n.seat, prompt) for _, n, prompt in needs]
