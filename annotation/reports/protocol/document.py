"""A protocol as one dated document, for an ethics board, a funder or a registry."""

import json
from collections import Counter

from annotation.core.options import in_words
from annotation.core.prose import count, listed
from annotation.llm.judges import judge_label
from annotation.people.consent import consent_text
from annotation.play.protocol import FACTS, Protocol
from annotation.questions import verdicts as audit
from annotation.questions.costs import Costs
from annotation.questions.planning import Assessed, CheckedProtocol
from annotation.questions.wording import dollars, head_count
from annotation.reports import methods
from annotation.reports.batches import batch_in_words
from annotation.reports.blocks import Block, Quotation, Table, Words
from annotation.reports.naming import readable_names
from annotation.reports.printed import Document, section, today
from annotation.reports.protocol.recipients import recipients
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


def prospect_blocks(found: Assessed, question: str) -> list[Block]:
    """Say whether the planned study can answer one research question, by what test and cost."""
    own = found.prospects[question]
    tone = "may_replace" if own.answerable else "may_not"
    note = f"{own.analysis} {found.costs.of_in_words(question)}".strip()
    return [Words(own.verdict, "finding", tone), Words(note, "note")]


def power_blocks(found: Assessed) -> list[Block]:
    """Say, under a heading for each research question, whether the planned study can answer it."""
    return [
        block
        for one in found.checked.questions
        for block in (Words(one.asks, "heading"), *prospect_blocks(found, one.key))
    ]


def cost_blocks(costs: Costs) -> list[Block]:
    """Give a protocol's estimated cost in a sentence, and item by item in a table."""
    rows = [
        [one.what, f"{dollars(one.cost)} and more" if one.unpriced else dollars(one.cost)]
        for one in costs.items
    ]
    note = "Calls are costed at list prices, with replies of an assumed length."
    table = Table(
        "Costs", ["What", "US dollars"], [*rows, ["In all", dollars(costs.total)]], [note]
    )
    return [Words(costs.sentence, "finding", "" if costs.affordable else "may_not"), table]


def document(study: Study, found: Assessed, *, frozen: bool = False) -> Document:
    """Build a protocol's document (its preregistration), marked as a draft unless `frozen`."""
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
        methods.IN_ROOMS if checked.is_drawn else methods.CONTRASTS,
        methods.STATISTICS[0],
        *([methods.OF_PEOPLE] if protocol.chairs else []),
        audit.method(of_outputs=False),
        audit.ESTIMATES,
    ]
    exclusions = [methods.PEOPLE] if protocol.chairs else []
    exclusions.append(methods.dropouts_note(people=bool(protocol.chairs)))
    sections = [
        section("Questions", [Words(status, "note"), *power_blocks(found), _settings(checked)]),
        section("Design", [*map(Words, _design(checked)), _players(protocol)]),
        section("Analysis", [*map(Words, analysis), _assumed(checked)]),
        section("Exclusions", [Words(words) for words in exclusions]),
        section("Costs and honoraria", cost_blocks(found.costs)),
        section(
            "Consent and privacy",
            [Words(methods.PRIVACY), *_consents(study, protocol), recipients(checked)],
        ),
        section("From the researchers", [Table("About the study", ["What", "Answer"], about)]),
    ]
    title = protocol.title or checked.loaded.scenario.title
    kind = f"Study protocol, amendment {len(earlier)}" if frozen and earlier else "Study protocol"
    return Document(kind, title, today(), sections, simulated=study.is_rehearsal)


def _settings(found: CheckedProtocol) -> Table:
    """Tabulate every setting of every question, so that the document's hash covers them all."""
    rows = [
        [one.asks, name, json.dumps(value, ensure_ascii=False)]
        for one in found.questions
        for name, value in one.model_dump(mode="json", exclude_none=True).items()
        if value != []
    ]
    return Table("The questions' settings", ["Question", "Setting", "Value"], rows)


def _design(found: CheckedProtocol) -> list[str]:
    """Write the paragraphs of the Design section: what models, chairs and raters will each do."""
    protocol, cases = found.protocol, [found.scenarios[case] for case in found.protocol.all_cases]
    named = listed(
        f"“{one.scenario.title}” ({one.scenario.name}, content {one.hash[:12]})" for one in cases
    )
    game = found.loaded.game
    runs = f"{count(protocol.runs, 'run')} of each version ({listed(found.versions)})"
    if found.is_drawn:
        runs = f"the same {count(protocol.runs_each, 'drawn room')}"
    said = [
        f"{game.about} {found.loaded.reported(found.versions[0])[0].about}".strip(),
        f"{count(len(protocol.players), 'model')} will each play {runs} of "
        f"{named}{in_words(protocol.options)}.",
        *(f"{one.title}: {batch_in_words(one)}" for one in found.workplan.batches if one.question),
    ]
    if protocol.chairs:
        dealt = Counter(protocol.dealt(found.loaded))
        order = " Each plays every case, in an order from a Latin square." if protocol.cases else ""
        dealing = (
            "Versions are dealt from concealed, randomly permuted blocks, in the proportion "
            f"{listed(f'{n} {version}' for version, n in dealt.items())}."
        )
        if found.is_drawn:
            dealing = (
                f"Each draws {count(protocol.rooms, 'room')} of a case that no other person has, "
                "and every model plays those rooms too."
            )
        said.append(
            f"{head_count(protocol.chairs)} will take the same seat, under the judge "
            f"{judge_label(protocol.chairs_judge)}. Each is asked for {protocol.chair_minutes:,} "
            f"minutes, and has no time limit.{order} {dealing}"
        )
    if protocol.raters:
        said.append(
            f"{count(protocol.raters, 'rater')} will each give {protocol.rater_minutes:,} minutes. "
            f"{methods.BLIND} {methods.BLINDING}"
        )
    return said


def _players(protocol: Protocol) -> Table:
    names = readable_names(protocol.models)
    rows = [
        [names[one], one, "\n".join(map(judge_label, protocol.judges_of(one)))]
        for one in protocol.models
    ]
    return Table("The models", ["Model", "Identifier", "Judge"], rows)


def _assumed(found: CheckedProtocol) -> Table:
    """Tabulate what the power analysis assumes for each research question."""
    rows = [[one.asks, said] for one in found.questions if (said := one.assumes(found))]
    return Table("What the power assumes", ["Question", "Assumption"], rows)


def _consents(study: Study, protocol: Protocol) -> list[Block]:
    """Quote the consent text of each role that the protocol recruits."""
    roles = {Role.CHAIR: protocol.chairs, Role.RATER: protocol.raters}
    return [
        Quotation(consent_text(study, role, protocol), f"What a {role} agrees to.")
        for role, n in roles.items()
        if n
    ]
