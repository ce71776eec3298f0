"""Look at a judge against the open half of the panel's ratings, and write its guidance."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from annotation.analysis.in_force import InForce, judges_in_force
from annotation.core.data import explain
from annotation.core.errors import InputError
from annotation.llm.guidance import Guide, phrases_of
from annotation.llm.judges import PHRASES, judge_name
from annotation.llm.names import PROVIDERS, guides_in, with_guide
from annotation.rating import halves
from annotation.rating.design import choose_scenario
from annotation.rating.differences import Change, Difference, change, differences
from annotation.rating.power import Power, power_of, supply_of
from annotation.study import Study
from annotation.study.tuning import SealedTest, StoredGuide

NO_RATINGS = "The panel has rated nothing of this scenario yet. Open a round first."


def split_ratings(study: Study, by: str, scenario: str | None) -> None:
    """Give their halves to imported ratings, and to the rounds of an earlier release."""
    loaded = choose_scenario(study, scenario)
    if halves.split(study, loaded):
        study.actions.add(by, f"sealed half of the new ratings of {loaded.scenario.name}")


@dataclass(frozen=True)
class Overview:
    """It holds no word of the sealed half."""

    scenario: str
    ratings: halves.Ratings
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

    @property
    def judges(self) -> list[str]:
        """List the judges that have no guidance, callable models and the one in force first."""
        plain = [judge for judge in self.answers if "+guide=" not in judge]
        used = self.in_force.judge if self.in_force else ""
        used = with_guide(used, None) if guides_in(used) else used
        return sorted(
            plain,
            key=lambda j: (
                not can_be_guided(j),
                j != used,
                j not in self.in_play,
                -self.compared(j),
                j,
            ),
        )

    def compared(self, judge: str) -> int:
        given = self.answers.get(judge, {})
        return sum(label.key in given for label in self.ratings.labels)

    def differences(self, judge: str) -> list[Difference]:
        return differences(self.ratings, self.answers.get(judge, {}))

    def change(self, judge: str) -> tuple[Change, list[Difference], list[Difference]] | None:
        """Against no guidance, with what was mended and what broke. None until it is tried."""
        before, after = (self.answers.get(one, {}) for one in (with_guide(judge, None), judge))
        if self.ratings.to_read(before) or self.ratings.to_read(after):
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


def can_be_guided(judge: str) -> bool:
    return judge.partition("/")[0] in PROVIDERS and "+inspect=" not in judge


def overview(study: Study, scenario: str | None) -> Overview:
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
    )


def seen_in(study: Study, sealed: halves.Ratings, judge: str | None = None) -> int:
    """Count the sealed texts that whoever wrote a judge's guidance, or new guidance, may have seen.

    Those that an earlier test freed count too, unless the guidance is older than that test.
    """
    texts, seen = {item.text_id for item in sealed.items.values()}, study.halves.seen()
    made = [one.made_at for one in study.guides.all() if one.number in guides_in(judge)]
    ended = [one.asked_at for one in study.halves.tests() if one.result]
    if ended and (not made or max(made) > min(ended)):
        seen |= texts - study.halves.withheld()
    return len(seen & texts)


def sealed_power(study: Study, scenario: str | None, judge: str) -> Power:
    """Give the power of the next sealed test of this judge's guidance, or of any to come."""
    loaded = choose_scenario(study, scenario)
    everything = halves.panel_ratings(study, loaded)
    open_, sealed = halves.halves_of(everything, study.halves.sealed())
    name, plain = loaded.scenario.name, with_guide(judge, None) if guides_in(judge) else judge
    same = (t for t in study.halves.tests() if (t.judge, t.evidence) == (judge, sealed.digest))
    return power_of(
        open_,
        halves.answers_by(study, open_).get(plain, {}),
        sealed,
        guides=[study.guides.get(number) for number in guides_in(judge)],
        test=next((test.number for test in same), study.halves.next_test(name, judge)),
        supply=supply_of(study, loaded, everything),
    )


def chosen_judge(study: Study, found: Overview, judge: str | None) -> str:
    """Give a judge's stored name. If none is named, it is the first of the overview's."""
    if not (found.ratings.labels or found.sealed):
        raise InputError(NO_RATINGS)
    if judge in found.answers:
        return str(judge)
    if judge:
        return judge_name(judge, choose_scenario(study, found.scenario), study.guides.get)
    return next(iter(found.judges), PHRASES)


def scenario_of(study: Study, judges: Sequence[str], scenario: str | None) -> str | None:
    """Guidance says which scenario it is for."""
    own = (study.guides.get(number).scenario for judge in judges for number in guides_in(judge))
    return scenario or next(own, None)


def write_guide(study: Study, by: str, scenario: str | None, questions: Mapping[str, Any]) -> int:
    """Gives its number. Guidance is never changed: an edit is new guidance."""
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
