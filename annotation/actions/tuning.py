"""Look at a judge against the open half of the panel's ratings, and write its guidance."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from annotation.analysis.in_force import InForce, judges_in_force
from annotation.core.data import content_hash, explain
from annotation.core.errors import InputError
from annotation.llm.guidance import Guide, phrases_of
from annotation.llm.judges import PHRASES, judge_name, require_guidance
from annotation.llm.names import guides_in, is_callable, with_guide
from annotation.play.outside import is_outside, outside_judges
from annotation.rating import halves
from annotation.rating.design import choose_scenario
from annotation.rating.differences import (
    Disagreement,
    JudgeComparison,
    by_rote,
    change,
    differences,
)
from annotation.rating.power import Power, power_of, supply_of
from annotation.reports.tuning import MendCounts, TuningResult
from annotation.study import Study
from annotation.study.tuning import SealedTest, StoredGuide

NO_RATINGS = "The panel has rated nothing of this scenario yet. Open a round first."


def split_ratings(study: Study, by: str, scenario: str | None) -> None:
    """Split imported ratings, and an earlier release's rounds, into open and sealed halves."""
    loaded = choose_scenario(study, scenario)
    if halves.assign_missing_halves(study, loaded):
        study.actions.add(by, f"sealed half of the new ratings of {loaded.scenario.name}")


@dataclass(frozen=True)
class Overview:
    """A scenario's open ratings, judges, guidance and tests, with no text of the sealed half."""

    scenario: str
    ratings: halves.PanelLabels
    #: By judge.
    answers: Mapping[str, halves.Answers]
    guides: Sequence[StoredGuide]
    tests: Sequence[SealedTest]
    #: Of the sealed half: its answers, and the texts that a researcher may have seen.
    sealed: int
    seen: int
    #: The judges that the scenario's runs were played under.
    in_play: Collection[str | None]
    in_force: InForce | None
    #: The judges whose scores were imported, named without guidance.
    outside: Collection[str]

    def is_outside(self, judge: str) -> bool:
        """Say whether the judge's scores were imported, so that Penholder cannot call it."""
        return with_guide(judge, None) in self.outside

    def can_be_guided(self, judge: str) -> bool:
        return is_callable(judge) or self.is_outside(judge)

    @property
    def judges(self) -> list[str]:
        """List the judges without guidance: first those that can take it, and the one in force."""
        plain = [judge for judge in self.answers if "+guide=" not in judge]
        used = self.in_force.judge if self.in_force else ""
        used = with_guide(used, None) if guides_in(used) else used
        return sorted(
            plain,
            key=lambda j: (
                not self.can_be_guided(j),
                j != used,
                j not in self.in_play,
                -self.compared(j),
                j,
            ),
        )

    def compared(self, judge: str) -> int:
        """Count the panel's open answers that the judge has answered too."""
        given = self.answers.get(judge, {})
        return sum(label.key in given for label in self.ratings.labels)

    def differences(self, judge: str) -> list[Disagreement]:
        return differences(self.ratings, self.answers.get(judge, {}))

    def change(
        self, judge: str
    ) -> tuple[JudgeComparison, list[Disagreement], list[Disagreement]] | None:
        """Compare a guided judge with itself unguided, and list the errors fixed and added.

        Return None until both have read the open half.
        """
        before, after = (self.answers.get(one, {}) for one in (with_guide(judge, None), judge))
        if self.is_outside(judge):
            if not before or self.ratings.unanswered(before, after):
                return None
        elif self.ratings.to_read(before) or self.ratings.to_read(after):
            return None
        old, new = (
            {d.label.key: d for d in differences(self.ratings, one)} for one in (before, after)
        )
        mended = [one for key, one in old.items() if key not in new]
        return (
            change(self.ratings, before, after),
            mended,
            [d for k, d in new.items() if k not in old],
        )


def overview(study: Study, scenario: str | None) -> Overview:
    """Gather what a researcher may see of a scenario's judges, on the open half."""
    loaded = choose_scenario(study, scenario)
    name, (open_, sealed) = loaded.scenario.name, halves.halves(study, loaded)
    return Overview(
        name,
        open_,
        {
            j: own
            for j, own in halves.answers_by(study, open_).items()
            if not j.startswith("script/")
        },
        [g for g in study.guides.all() if g.guide.scenario == name and g.origin != "step"],
        [one for one in study.halves.tests() if one.scenario == name],
        len(sealed.labels),
        seen_in(study, sealed),
        {run.terms.judge for run in study.runs.all() if run.scenario == name},
        judges_in_force(study).get(name),
        outside_judges(study, loaded),
    )


def seen_in(study: Study, sealed: halves.PanelLabels, judge: str | None = None) -> int:
    """Count the sealed texts that whoever wrote a judge's guidance, or new guidance, may have seen.

    Those that an earlier test freed count too, unless the guidance is older than that test.
    """
    texts, seen = {item.text_id for item in sealed.items.values()}, study.halves.seen()
    made = [one.made_at for one in study.guides.all() if one.number in guides_in(judge)]
    ended = [one.asked_at for one in study.halves.tests() if one.result]
    if ended and (not made or max(made) > min(ended)):
        seen |= texts - study.halves.withheld()
    return len(seen & texts)


@dataclass(frozen=True)
class OutsideReadings:
    """An outside judge's scores on what the panel rated of one half, without guidance and with."""

    before: halves.Answers
    after: halves.Answers
    #: The items and questions that it has scored only without.
    lacking: Collection[tuple[str, str]]
    #: `before` is a second reading, imported under `+guide=0`.
    afresh: bool
    #: It changes with any of these scores, and with the panel's ratings.
    evidence: str


def imported_readings(study: Study, ratings: halves.PanelLabels, judge: str) -> OutsideReadings:
    """Return an outside judge's imported scores on these ratings, without guidance and with."""
    given = halves.answers_by(study, ratings, independent=True)
    first, control, after = (
        {key: one for key, one in given.get(name, {}).items() if ratings.needs(key)}
        for name in (with_guide(judge, None), with_guide(judge, 0), judge)
    )
    afresh = bool(control) and not ratings.unanswered(first, control)
    before = control if afresh else first
    values = [sorted([*key, one.value] for key, one in own.items()) for own in (before, after)]
    evidence = content_hash([ratings.digest, values])
    return OutsideReadings(before, after, ratings.unanswered(before, after), afresh, evidence)


def require_ratings(ratings: halves.PanelLabels, half: str) -> None:
    if not ratings.labels:
        raise InputError(f"The {half} half has no ratings yet. The panel must rate more texts.")


def end_test(
    study: Study,
    test: SealedTest,
    sealed: halves.PanelLabels,
    readings: Sequence[halves.Answers],
    power: Power,
    *,
    afresh: bool = True,
) -> None:
    """Store a sealed test's result, from the judge's readings without guidance and with it."""
    before, after = readings
    guides = [study.guides.get(number) for number in guides_in(test.judge)]
    quoted = by_rote(guides, sealed, before, after)
    found = change(sealed, before, after, quoted)
    result = TuningResult(
        answers=MendCounts.of(found.answers, test.number),
        outcomes=MendCounts.of(found.outcomes, test.number),
        decisive=MendCounts.of(found.decisive, test.number),
        is_gain=found.is_gain(test.number),
        is_worse=found.is_worse(test.number),
        power=power.value,
        quoted=sum(label.key in quoted for label in sealed.labels),
        seen=seen_in(study, sealed, test.judge),
        afresh=afresh,
    )
    study.halves.end_test(test, result.model_dump_json())


def sealed_power(study: Study, scenario: str | None, judge: str) -> Power:
    """Return the power of the next sealed test of this judge's guidance, or of any to come."""
    loaded = choose_scenario(study, scenario)
    everything = halves.panel_ratings(study, loaded)
    open_, sealed = halves.halves_of(everything, study.halves.sealed())
    name, plain = loaded.scenario.name, with_guide(judge, None) if guides_in(judge) else judge
    evidence = sealed.digest
    if is_outside(study, loaded, judge):
        evidence = imported_readings(study, sealed, judge).evidence
    same = (t for t in study.halves.tests() if (t.judge, t.evidence) == (judge, evidence))
    return power_of(
        open_,
        halves.answers_by(study, open_).get(plain, {}),
        sealed,
        guides=[study.guides.get(number) for number in guides_in(judge)],
        test=next((test.number for test in same), study.halves.next_test(name, judge)),
        supply=supply_of(study, loaded, everything),
    )


def chosen_judge(study: Study, found: Overview, judge: str | None) -> str:
    """Return a judge's stored name. If none is named, it is the first of the overview's."""
    if not (found.ratings.labels or found.sealed):
        raise InputError(NO_RATINGS)
    if not judge:
        return next(iter(found.judges), PHRASES)
    loaded = choose_scenario(study, found.scenario)
    if found.is_outside(judge):
        require_guidance(judge, loaded, study.guides.get)
    elif found.outside and judge not in found.answers and "/" not in judge and judge != PHRASES:
        known = ", ".join(sorted(found.outside))
        raise InputError(f"No scores were imported as '{judge}'. The study has those of: {known}.")
    elif judge not in found.answers:
        return judge_name(judge, loaded, study.guides.get)
    return judge


def require_guided(judge: str) -> None:
    if not guides_in(judge):
        raise InputError(f"A test is of a judge with guidance, such as {with_guide(judge, 1)}.")


def scenario_of(study: Study, judges: Sequence[str], scenario: str | None) -> str | None:
    """Return `scenario`, or else the scenario that the judges' guidance was written for."""
    own = (study.guides.get(number).scenario for judge in judges for number in guides_in(judge))
    return scenario or next(own, None)


def write_guide(study: Study, by: str, scenario: str | None, questions: Mapping[str, Any]) -> int:
    """Validate and store guidance, and return its number. An edit is stored as new guidance."""
    loaded = choose_scenario(study, scenario)
    try:
        guide = Guide.model_validate({"scenario": loaded.scenario.name, "questions": questions})
    except ValidationError as error:
        raise InputError(f"This guidance cannot be used: {explain(error)}.") from error
    guide = Guide.model_validate_json(study.masking.typed()(guide.tidied().model_dump_json()))
    if not guide.questions:
        raise InputError("This guidance is empty. Give some advice, or a precedent.")
    split_ratings(study, by, scenario)
    with study.writing():
        open_, sealed = halves.halves(study, loaded)
        guide.require_fit(open_.rubric)
        secret, known = (
            phrases_of(i.body for i in half.items.values()) for half in (sealed, open_)
        )
        secret -= known
        for name, one in guide.questions.items():
            typed = [one.advice, *(words for p in one.precedents for words in (p.words, p.reason))]
            if not secret.isdisjoint(phrases_of(typed)):
                raise InputError(
                    f"The guidance on '{name}' quotes a text of the sealed half, which would spoil "
                    "its test. Use your own words, or those of the open half."
                )
        number, new = study.guides.keep(guide, "written")
        if new:
            study.actions.add(by, f"wrote guidance {number}")
    return number
