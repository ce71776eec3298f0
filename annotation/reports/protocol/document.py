"""A protocol as one dated document, for an ethics board, a funder or a registry."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from annotation.core.options import in_words
from annotation.core.prose import count, listed
from annotation.llm.judges import judge_label
from annotation.people.consent import consent_text
from annotation.play.protocol import FACTS, QUESTIONS, Protocol
from annotation.questions import verdicts as audit
from annotation.questions.wording import head_count
from annotation.reports import methods
from annotation.reports.blocks import Block, Quotation, Table, Words
from annotation.reports.naming import readable_names
from annotation.reports.printed import Document, section, today
from annotation.reports.protocol.checking import Checked, check
from annotation.reports.protocol.costs import Costs, costs, recipients
from annotation.reports.protocol.prospects import Prospect, prospects
from annotation.simulation.forecast import USUAL
from annotation.study import Study
from annotation.study.people import Role

_POWER = (
    "Each question has one primary test, two-sided at 5%, and no correction is made across "
    "questions. Anything else in the report is exploratory. Power is worked out for these same "
    "tests. Where the panel checks the measure, it comes from simulated studies: drafts of "
    f"{USUAL.characters:,} characters, some of them repeated, a judge that is wrong on "
    f"{USUAL.harsh:.1%} of outcomes, raters who err and stop on time, {USUAL.gives_up:.0%} of "
    f"chairs giving up and {USUAL.refusals:.0%} of models' runs refused. Those are assumptions. "
    "Any other power is for runs that are all finished."
)
_READING = (
    "Each finding gives the judge's result, and then whether the panel confirms it, overturns it "
    "or has not settled it. Recruiting and playing stop at the planned numbers, whatever the "
    "results so far."
)


@dataclass(frozen=True)
class Assessed:
    checked: Checked
    prospects: list[Prospect]
    costs: Costs

    @property
    def cautions(self) -> list[str]:
        lacking = self.checked.lacking
        notices = (note for work in self.checked.works for note in work.notices if "judge" in note)
        return [
            *[f"Before it can be frozen, name {listed(lacking)}."] * bool(lacking),
            *dict.fromkeys(notices),
        ]

    @property
    def summary(self) -> str:
        can, asked = sum(one.answerable for one in self.prospects), len(self.prospects)
        return f"With what you have, it can answer {can} of {count(asked, 'question')}."

    def findings(self) -> list[Block]:
        each = ([Words(QUESTIONS[one.key], "heading"), *one.blocks()] for one in self.prospects)
        return [block for own in each for block in own]

    def money(self) -> list[Block]:
        tone = "" if self.costs.affordable else "may_not"
        return [Words(self.costs.sentence, "finding", tone), self.costs.table()]

    def as_json(self) -> dict[str, Any]:
        items = [{"what": one.what, "cost": one.cost} for one in self.costs.items]
        return {
            "protocol": self.checked.protocol.data,
            "questions": [one.as_json() for one in self.prospects],
            "cost": {key: getattr(self.costs, key) for key in ("total", "unpriced", "affordable")}
            | {"items": items},
            "lacking": self.checked.lacking,
        }


def assess(study: Study, protocol: Protocol) -> Assessed:
    found = check(study, protocol)
    return Assessed(found, list(prospects(found)), costs(found))


def document(study: Study, found: Assessed, *, frozen: bool = False) -> Document:
    checked, protocol = found.checked, found.checked.protocol
    earlier, runs = study.protocols.all(), len(study.runs.all())
    status = "This is a draft. It has not been frozen."
    if frozen:
        status = f"The study held {count(runs, 'run') if runs else 'no runs'} when this was frozen."
    if frozen and earlier:
        status += (
            f" It amends the protocol of {earlier[-1].frozen_at[:10]} (SHA-256 {earlier[-1].hash})."
        )
    about = [[FACTS[key], protocol.about.get(key, "Not given.")] for key in FACTS]
    analysis = [
        _POWER,
        _READING,
        methods.CONTRASTS,
        methods.STATISTICS[0],
        audit.METHOD,
        audit.ESTIMATES,
    ]
    sections = [
        section("Questions", [Words(status, "note"), *found.findings()]),
        section("Design", [*map(Words, _design(checked)), _players(protocol)]),
        section("Analysis", [*map(Words, analysis), *_assumed(protocol)]),
        section("Exclusions", [Words(methods.PEOPLE), Words(methods.LEFT_OUT)]),
        section("Costs and honoraria", found.money()),
        section(
            "Consent and privacy",
            [Words(methods.PRIVACY), *_consents(study, protocol), recipients(checked)],
        ),
        section("From the researchers", [Table("About the study", ["What", "Answer"], about)]),
    ]
    title = protocol.title or checked.loaded.scenario.title
    kind = f"Study protocol, amendment {len(earlier)}" if frozen and earlier else "Study protocol"
    return Document(kind, title, today(), sections, simulated=study.is_rehearsal)


def _design(found: Checked) -> list[str]:
    protocol, cases = found.protocol, [found.scenarios[case] for case in found.protocol.all_cases]
    named = listed(
        f"“{one.scenario.title}” ({one.scenario.name}, content {one.hash[:12]})" for one in cases
    )
    game, batches = found.loaded.game, list(protocol.batches())
    said = [
        f"{game.about} {game.reported[0].about}".strip(),
        f"{count(len(protocol.players), 'model')} will each play {count(protocol.runs, 'run')} of "
        f"each version ({listed(found.versions())}) of {named}{in_words(protocol.options)}."
        + " They play further runs for the questions above that need them."
        * (len(batches) > len(cases)),
    ]
    if protocol.chairs:
        dealt = Counter(protocol.dealt(found.loaded))
        order = " Each plays every case, in an order from a Latin square." * bool(protocol.cases)
        said.append(
            f"{head_count(protocol.chairs)} will take the same seat, under the judge "
            f"{judge_label(protocol.chairs_judge)}. Each is asked for {protocol.chair_minutes:,} "
            f"minutes, and has no time limit.{order} Versions are dealt from concealed, randomly "
            "permuted blocks, in the proportion "
            f"{listed(f'{n} {version}' for version, n in dealt.items())}."
        )
    if protocol.raters:
        said.append(
            f"{count(protocol.raters, 'rater')} will each give {protocol.rater_minutes:,} minutes. "
            f"{methods.BLIND}"
        )
    return said


def _players(protocol: Protocol) -> Table:
    names = readable_names(protocol.models)
    rows = [
        [names[one], one, "\n".join(map(judge_label, protocol.judges_of(one)))]
        for one in protocol.models
    ]
    return Table("The models", ["Model", "Identifier", "Judge"], rows)


def _assumed(protocol: Protocol) -> list[Block]:
    people, change = protocol.questions.people, protocol.questions.change
    aims = {"people": people, "best": protocol.questions.best, "change": change}
    rows = [
        [
            QUESTIONS[key],
            " and ".join(f"{value:g}" for value in aim.expect),
            f"{aim.spread:g}" if aim.spread else "",
            f"{aim.alike:g}" * (key == "change" or (key == "people" and bool(protocol.cases))),
        ]
        for key, aim in aims.items()
        if aim
    ]
    header = [
        "Question",
        "True values",
        "Standard deviation",
        "Correlation within a person or seed",
    ]
    return [Table("What the power assumes", header, rows)]


def _consents(study: Study, protocol: Protocol) -> list[Block]:
    roles = {Role.CHAIR: protocol.chairs, Role.RATER: protocol.raters}
    return [
        Quotation(consent_text(study, role), f"What a {role} agrees to.")
        for role, n in roles.items()
        if n
    ]
