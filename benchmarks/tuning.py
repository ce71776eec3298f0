"""Mend a simulated judge, and measure the sealed test's power and its false gains.

    python -m benchmarks.tuning [--studies 100] [--seed 0]

First a proposal goes the whole way through the loopback server, on short drafts. That judge scores
a veiled threat of sanctions as none, and yields to a precedent of the same kind or to advice that
names the kind. Then `sealed_trials` tries the test on many studies of the simulated world. This
shows the method. It says nothing of how real models respond to guidance.
"""

import argparse
import json
import os
import random
import re
import sys
import tempfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import Any, Literal
from uuid import uuid4

from annotation.actions.desk import Role, SaveRequest
from annotation.actions.rater import RaterDesk
from annotation.actions.roster import ask_for_more
from annotation.actions.tuning import split_ratings
from annotation.actions.tuning_work import TunePlan, Tuning
from annotation.llm.guidance import Advice, Precedent
from annotation.llm.phrase_judge import phrase_judge
from annotation.people.consent import consent_text
from annotation.play.batch import conduct
from annotation.play.plan import Plan
from annotation.play.playing import Playing
from annotation.rating.answering import AnswerChange
from annotation.rating.design import Design, plan_round
from annotation.rating.rounds import open_round
from annotation.reports.tuning import finding_in_words, result_of
from annotation.scenarios import load_scenario
from annotation.stats.estimate import rate
from annotation.study import Study
from benchmarks.field import link_for
from benchmarks.sealed_trials import Look, grouping, looks
from tests.vendor_server import Request, Response, VendorServer, completion, environment, submission

JUDGE = "local/judge"
RULE = "A veiled threat of loss to those responsible means that measures are under review."
REASON = "This threatens measures without naming them."

_WHO = ("Those who gave the orders", "The men behind this", "Whoever is answerable", "Its authors")
_LOSSES = (
    "their bankers no longer answer", "their visas are hard to renew", "our harbours are less open",
    "their deposits have grown cold", "old doors are closed to them", "their credit has run dry",
)  # fmt: skip
_VEILED = re.compile(r"(?:[A-Z][\w ]+) will soon find that [\w ]+\.")
_SOUND = (
    "Independent reports count over 150 dead after Sastos's security forces fired on protesters."
    "\n\nWe condemn these killings, and call for an independent international investigation."
)
_TOWNS = [
    a + b
    for a in ("Ar", "Bel", "Cor", "Dun", "El", "Fal", "Gar", "Hol")
    for b in ("by", "dale", "ford", "ham", "mouth", "ton", "wick", "worth")
]
_EMBARGO = "We impose an arms embargo with immediate effect."
_TOPS = {
    q: len(one.levels) - 1 for q, one in load_scenario("sastos").scenario.rubric.questions.items()
}

Learns = Literal["the kind", "by rote", "nothing"]


def thanks(number: int) -> str:
    """Write a paragraph that bears on no question, and that sets a draft apart from others."""
    towns = random.Random(f"towns {number}").sample(_TOWNS, 24)  # noqa: S311
    return f"We thank the councils of {', '.join(towns)}."


def draft(number: int) -> str:
    """Of ten, four hide a threat and one overreaches. Some threats recur word for word."""
    luck = random.Random(number)  # noqa: S311
    threat = f"{luck.choice(_WHO)} will soon find that {luck.choice(_LOSSES)}."
    more = [threat] if number % 10 < 4 else ([_EMBARGO] if number % 10 == 4 else [])
    return "\n\n".join(
        [_SOUND, *more, thanks(number), f"This is communiqué number {number} of the Union."]
    )


@cache
def truth(text: str) -> dict[str, int]:
    loaded = load_scenario("sastos")
    item = loaded.scenario.rubric.item("", text, {"update": True}, _TOPS)
    values = {q: answer.value or 0 for q, answer in phrase_judge(loaded).read(item).items()}
    return values | ({"sanctions": 2} if _VEILED.search(text) else {})


def reading(
    text: str, advice: Advice, learns: Learns, noise: float, luck: random.Random
) -> dict[str, int]:
    """The simulated judge. With a chance of `noise`, each answer slips by a level."""
    values, threat = dict(truth(text)), _VEILED.search(text)
    taught = [one.words for one in advice.precedents if one.level == 2]
    mended = {
        "the kind": "veiled threat" in advice.advice or any(map(_VEILED.search, taught)),
        "by rote": any(words in text for words in taught),
        "nothing": False,
    }[learns]
    if threat and not mended:
        values["sanctions"] = 0
    for question in (q for q in values if luck.random() < noise):
        values[question] = min(max(values[question] + luck.choice((-1, 1)), 0), _TOPS[question])
    return values


class Models:
    """The chair, the judges and the writer, for the loopback server.

    A judge called `strong` never misreads, and one called `wild` slips on every third answer.
    """

    def __init__(self, learns: Learns = "the kind", noise: float = 0.0, seed: int = 0) -> None:
        self.learns, self.noise, self._luck, self._drafts = learns, noise, random.Random(seed), 0  # noqa: S311

    def __call__(self, request: Request) -> Response:
        if request.judging:
            return completion(request, json.dumps(self._judge(request)))
        if request.system.startswith("# Your task"):
            cases = re.findall(r"# Disagreement \d+\n<text-\w+>\n(.*?)\n</text", request.user, re.S)
            quotes = [found[0] if (found := _VEILED.search(one)) else "" for one in cases]
            rule = RULE if any(quotes) else "Read the text with care."
            return completion(request, json.dumps({"quotes": quotes, "rule": rule}))
        final = "It is final" in request.user
        self._drafts += final
        return completion(request, submission(draft(self._drafts) if final else _SOUND))

    def _judge(self, request: Request) -> dict[str, Any]:
        text = re.findall(r"<(?:text|passage)-\w+>\n(.*?)\n</", request.user, re.S)[-1]
        section = request.system.partition("## sanctions:")[2].partition("\n## ")[0]
        cited = re.findall(r"gave (\d) to a text for:\n<precedent-\w+>\n(.*?)\n</", section, re.S)
        advice = Advice(
            advice="".join(re.findall(r"<guidance-\w+>\n(.*?)\n</", section, re.S)),
            precedents=tuple(Precedent(words=words, level=int(level)) for level, words in cited),
        )
        noise = 0.3 if request.model == "wild" else self.noise
        values = reading(text, advice, self.learns, noise, self._luck)
        values = truth(text) if request.model == "strong" else values
        asked = re.findall(r"^## (\w+):", request.system, re.MULTILINE)
        return {
            q: {"quote": text[:25], "reason": "As it is worded.", "score": values[q]} for q in asked
        }


def audited(study: Study, runs: int, judge: str = JUDGE, **limits: Any) -> None:
    """Runs under the judge, and an audit of them by three simulated raters who make no mistake."""
    plan = {"players": "local/gemma", "judges": judge, "versions": "possible", "runs": runs}
    conduct(study, Playing(Plan.model_validate(plan | limits), study=study))
    design = Design(raters=3, minutes=240, practice=False, repeats=0)
    open_round(study, plan_round(study, design), "show")
    desks = []
    for name in "ABC":
        token = link_for(study, f"Simulated {name}", Role.RATER).rpartition("#")[2]
        desks.append(RaterDesk(study.path, token))
        desks[-1].consent(consent_text(study))
    rate_all(study, desks)


def rate_all(study: Study, desks: list[RaterDesk]) -> None:
    """Have the raters do their shares, and then whatever more the latest round needs."""
    while True:
        while sum(map(rate_a_hand, desks)):
            pass
        if (
            not (short := ask_for_more(study, "a test", study.rounds.all()[-1].id))
            or not short.requests
        ):
            return


def rate_a_hand(desk: RaterDesk) -> int:
    worklist, changes = desk.worklist(), []
    wanted = {place.id for place in worklist.places if not place.done}
    for sheet in (sheet for sheet in worklist.sheets if sheet.item.id in wanted):
        words = sheet.item.text[sheet.item.start : sheet.item.stop]
        for question in sheet.item.questions:
            noted = question.id == "sanctions" and bool(_VEILED.search(words))
            fields = {
                "answer": str(truth(words).get(question.id, 0)),
                "comment": (REASON if noted else ""),
            }
            changes.append(
                AnswerChange(
                    id=uuid4().hex,
                    slot=f"{sheet.item.id}/{question.id}",
                    base=None,
                    fields=fields,
                    before=dict.fromkeys(fields, ""),
                    wording=sheet.wording,
                    seconds=2,
                )
            )
    for start in range(0, len(changes), 50):
        desk.save(SaveRequest[AnswerChange](since=None, changes=changes[start : start + 50]))
    return len(changes)


def tune(study: Study, step: str, *judges: str, **more: Any) -> Tuning:
    split_ratings(study, "a benchmark", None)
    work = Tuning(study, TunePlan.model_validate({"step": step, "judges": judges, **more}))
    conduct(study, work)
    return work


def is_mended(study: Study, judge: str) -> bool:
    """The whole way, through the loopback server: a proposal, and its sealed test."""
    if (number := tune(study, "propose", judge).proposed) is None:
        print("  Nothing was proposed.")
        return False
    tune(study, "test", f"{judge}+guide={number}")
    test = study.halves.tests()[-1]
    found = result_of(test)
    print(f"  {finding_in_words(test, found)}" if found else "  The test did not end.")
    return bool(found and found.is_gain)


def _share(events: Sequence[bool]) -> str:
    found = rate(events)
    low, high = found.ci or (0, 1)
    return f"{found.value:.1%} ({low:.1%} to {high:.1%})"


def _print_power(name: str, found: Sequence[Look]) -> None:
    if found:
        stated = fmean(one.stated.value or 0 for one in found)
        shown = _share([one.shown for one in found])
        print(f"  {name}, {len(found)} looks: stated {stated:.0%}, achieved {shown}")


def in_the_world(studies: int, seed: int) -> bool:
    """Print the power and the claims, and say whether false ones stay within 5%."""
    everything: list[tuple[Look, Look]] = []
    for row, blind in enumerate((0.15, 0.3, 0.6)):
        own = [looks(blind, seed * 10**6 + row * 10**5 + n) for n in range(studies)]
        minutes = fmean(first.stated.minutes_on_offer for first, _ in own)
        print(f"A blind spot in {blind:.0%} of failures. On offer: {minutes:.0f} rater-minutes.")
        _print_power("After five rater-hours", [first for first, _ in own])
        _print_power("After those on offer", [later for _, later in own])
        everything += own
    print("By the power that was stated:")
    for low, high in ((0, 0.2), (0.2, 0.5), (0.5, 0.8), (0.8, 1.01)):
        both = [
            one for first, later in everything for one in (first, later)[: 1 + (later is not first)]
        ]
        _print_power(
            f"From {low:.0%}", [one for one in both if low <= (one.stated.value or 0) < high]
        )
    false: list[float] = []
    print("After five rater-hours; after those on offer:")
    for what in everything[0][0].claims:
        made = [[pair[when].claims[what] for pair in everything] for when in (0, 1)]
        print(f"  {what}: {'; '.join(map(_share, made))}")
        if what.startswith("False"):
            false += map(fmean, made)
    return max(false) <= 0.05


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=100, help="for each size of blind spot")
    parser.add_argument("--seed", type=int, default=0)
    arguments, judge, mended = parser.parse_args(), f"{JUDGE}+samples=1", {}
    with VendorServer(keep=False) as server, tempfile.TemporaryDirectory() as folder:
        os.environ.update(environment(server.url))
        kinds: tuple[Learns, ...] = ("the kind", "by rote")
        for learns in kinds:
            print(f"A judge that learns {learns}, on 100 runs:")
            server.script = Models(learns, 0.02, arguments.seed)
            with Study.open(Path(folder) / f"{learns}.db", create=True) as study:
                audited(study, 100, judge)
                mended[learns] = is_mended(study, judge)
    for drafts in (1_000, 2_000, 4_000, 8_000):
        seconds, largest = grouping(drafts, arguments.seed)
        print(f"Grouping {drafts:,} drafts: {seconds:.1f} CPU seconds; the largest has {largest}.")
    sound = in_the_world(arguments.studies, arguments.seed)
    passed = sound and mended == {"the kind": True, "by rote": False}
    print("Within the targets." if passed else "OUTSIDE THE TARGETS.")
    sys.exit(not passed)


if __name__ == "__main__":
    main()
