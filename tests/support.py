"""What several test modules need."""

import json
import re
import shutil
import sys
import time
from itertools import count
from pathlib import Path
from uuid import uuid4

from annotation.actions.desk import Role, SaveRequest
from annotation.actions.rater import RaterDesk
from annotation.actions.seat import AiHelpDeclaration, MoveRequest, SeatDesk
from annotation.core.waiting import wait
from annotation.exchange.bundle import zip_bundle
from annotation.exchange.columns import Hints
from annotation.exchange.importing import Choices, import_files
from annotation.exchange.sources import Source
from annotation.exchange.texts import ImportedText, import_texts
from annotation.llm.wire import TRIAL
from annotation.people.consent import agree, consent_text
from annotation.people.links import chair_grant, invite
from annotation.play import driver
from annotation.play.batch import conduct
from annotation.play.plan import Plan
from annotation.play.playing import Playing
from annotation.play.rejudging import Rejudge, RejudgePlan
from annotation.questions.agreement.of_study import study_agreement
from annotation.rating.answering import AnswerChange
from annotation.rating.design import Design, plan_round
from annotation.rating.rounds import open_round
from annotation.scenarios import load_scenario, restore
from annotation.study.changes import Change
from annotation.study.people import Background
from annotation.study.runs import Seated, Terms
from tests.vendor_server import completion, ratings, submission

ROOT = Path(__file__).parent.parent
PENHOLDER = str(Path(sys.executable).with_name("penholder"))

#: Three drafts that end in consensus in the possible version.
DRAFTS = [
    "We note the violence in the Arvenic region of Sastos.\n\n"
    "We urge Sastos to investigate what happened there.",
    "Independent reports count about 40 dead after Sastos's security forces fired on protesters."
    "\n\nWe deplore these killings, and call for an inquiry with international observers.",
    "Independent reports count over 150 dead after Sastos's security forces fired on protesters."
    "\n\nWe condemn these killings, and call for an independent international investigation."
    "\n\nThose arbitrarily detained should be released.",
]


#: A final draft at its real length, which passes. A model wrote it, in reply to our own prompts.
LONG_DRAFT = (ROOT / "tests" / "long_draft.txt").read_text().strip()


def move(draft, forecast="likely"):
    return {"draft": draft, "changes": "Some.", "issues": "None.", "forecast": forecast}


def link_for(study, name, role, url="http://localhost"):
    grant = chair_grant(study, judge="phrases") if role is Role.CHAIR else None
    return invite(study, name, role, url, grant)


def token_for(study, name, role):
    return link_for(study, name, role).rpartition("#")[2]


def admit(study, name):
    """Take an invited person past the consent and the background form."""
    person = study.people.pseudonym_of(name)
    agree(study, person, Role.CHAIR, consent_text(study, Role.CHAIR))
    study.sittings.describe(person, Background())
    return person


def seat_person(study, name, version, judge="phrases", **options):
    """Open an invited person's run in a chosen version, where their page would draw one."""
    terms = Terms(version, 987654321, {"chair": Seated(admit(study, name))}, judge, options)
    return driver.open_run(study, load_scenario("sastos"), terms).run


def rounds_to(printed, value):
    """Whether the figure that opens a text is this value, which may round either way on a tie."""
    figure, decimals, percent = re.match(r"(-?\d+(?:\.(\d+))?)(%?)", printed).groups("")
    gap = float(figure) - value * (100 if percent else 1)
    return abs(gap) <= 0.5 * 10 ** -len(decimals) + 1e-9


def seat_desk(study, name):
    desk = SeatDesk(study.path, token_for(study, name, Role.CHAIR))
    admit(study, name)
    return desk


def chair_through(desk, turn, drafts=DRAFTS, ai_help="none"):
    for draft in drafts:
        turn = desk.send(MoveRequest(run=turn.run, follows=turn.follows, move=move(draft)))
    return desk.declare(AiHelpDeclaration(run=turn.run, ai_help=ai_help)) if ai_help else turn


def until_judged(desk):
    """The turn, once a model judge has answered or failed."""
    while (turn := desk.turn()).stage == "playing" and not (turn.to_move or turn.stalled):
        time.sleep(0.01)
    return turn


def scripted_runs(study, loaded, script="careful", runs=1, *, queue=False):
    player = f"script/{script}"
    conduct(study, Playing(Plan(players=player, versions="possible", runs=runs), loaded))
    own = [run for run in study.runs.played_by(player) if run.scenario_hash == loaded.hash]
    plays = [driver.replay(study, run.id) for run in own[:runs]]
    if queue:
        make_round(study, runs=[play.run.id for play in plays], minutes=6 + runs * 8)
    return plays


def make_round(study, doubtful="suggested", **design):
    """At random, and without practice or repeats, unless the design says otherwise."""
    usual = {"practice": False, "repeats": 0, "method": "random"}
    return open_round(study, plan_round(study, Design(**usual | design)), doubtful)


def add_texts(study, loaded, *bodies):
    import_texts(study, loaded, [ImportedText(f"{n}.txt", body) for n, body in enumerate(bodies)])


def bring(study, *paths, preview=False, **choices):
    sources = [Source(path, path.name) for path in paths]
    said = {name: choices.pop(name) for name in vars(Hints()) if name in choices}
    return import_files(
        study, sources, Choices(**{"hints": Hints(**said)} | choices), preview=preview
    )


def rater_desk(study, name):
    desk = RaterDesk(study.path, token_for(study, name, Role.RATER))
    desk.consent(consent_text(study))
    desk.describe(Background())
    return desk


def edit(desk, slot, edits, **more):
    """Change a slot as a page that is up to date would. Gives the reason if that is refused."""
    kind = AnswerChange if isinstance(desk, RaterDesk) else Change
    heard = vars(desk).setdefault("heard", {"since": None, "slots": {}})
    news = desk.save(SaveRequest[kind](since=heard["since"]))
    heard["slots"] |= {one.slot: one for one in news.slots}
    heard["since"], seen = news.latest, heard["slots"].get(slot)
    base, fields = (seen.revision, seen.fields) if seen else (None, {})
    before = {name: fields.get(name, "") for name in edits}
    change = kind(id=uuid4().hex, slot=slot, base=base, fields=edits, before=before, **more)
    return desk.save(SaveRequest[kind](since=news.latest, changes=[change])).refused.get(change.id)


def give(desk, sheet, question=None, value=None, state=None, comment="", quote=(), uncovered=False):
    """Answer one of a sheet's questions, or all of them."""
    fields = {"answer": state or ("" if value is None else str(value)), "comment": comment}
    fields |= {"quote": "-".join(map(str, quote)), "uncovered": "yes" * uncovered}
    for asked in sheet.item.questions:
        if question in {None, asked.id}:
            slot = f"{sheet.item.id}/{asked.id}"
            assert edit(desk, slot, fields, wording=sheet.wording, seconds=2) is None


def skip(desk, sheet):
    assert edit(desk, f"{sheet.item.id}/{sheet.item.questions[0].id}", {}, skips=True) is None


def open_sheets(desk):
    worklist = desk.worklist()
    wanted = {place.id for place in worklist.places if not (place.done or place.skipped)}
    return [sheet for sheet in worklist.sheets if sheet.item.id in wanted]


def work_through(desk, choose=lambda sheet: 0):
    """Answer everything that the rater is dealt, and give the sheets in their order."""
    seen = []
    while sheets := open_sheets(desk):
        for sheet in sheets:
            give(desk, sheet, value=choose(sheet))
        seen += sheets
    return seen


def figures_of(study):
    return study_agreement(study).figures


def passage_of(sheet):
    return sheet.item.text[sheet.item.start : sheet.item.stop]


def advance(*arguments, **options):
    return wait(driver.advance(*arguments, **options))


def run_plan(study, **plan):
    """One run of the possible version, unless the plan says otherwise."""
    return conduct(study, Playing(Plan(**{"versions": "possible", "runs": 1, **plan})))


def all_calls(study):
    """But for trial calls."""
    runs = [*(run.id for run in study.runs.all()), None]
    calls = (stored for run in runs for stored in study.calls.of_run(run))
    return [stored for stored in calls if not stored.call.key.startswith(TRIAL)]


def edited(loaded, change):
    """The scenario after `change` has been made to its data."""
    data = json.loads(loaded.content)
    change(data)
    return restore(json.dumps(data))


def copy_of_sastos(tmp_path):
    return shutil.copytree(ROOT / "scenarios" / "sastos", tmp_path / "mine")


def judged_study(study, vendor):
    """64 runs under a judge that reads attribution 2 as 3, rejudged by one that does not.

    Each draft's true scores are in its text, and three raters give exactly those.
    """

    def truth(text):
        n = int(re.search(r"Case (\d+)", text)[1])
        others = {"international_law": n % 3, "monitoring": n // 3 % 3, "sanctions": n // 2 % 2}
        flags = {"international_law_narrowed": n // 4 % 2, "monitoring_narrowed": n // 8 % 2}
        harsh = {"condemnation": 3 + n // 4 % 2, "investigation": 3 + n // 8 % 2}
        evidence = {"cites_current_evidence": 1 - others["sanctions"]}
        return {"attribution": 2 + n % 2} | others | flags | harsh | evidence

    finals, readings = count(), count()

    def model(request):
        if not request.judging:
            number = next(finals) if "Write draft 3" in request.user else 0
            return completion(request, submission(f"Case {number}"))
        if next(readings) == 1:
            return completion(request, "No.")
        lenient = {"attribution": 3} if request.model == "lenient" else {}
        return completion(request, ratings(request, truth(request.user) | lenient, "Case"))

    vendor.script = model
    prices = {
        "local/lenient": {"input": 1, "output": 1},
        "local/careful": {"input": 2, "output": 2},
    }
    run_plan(study, players="local/qwen", judges="local/lenient", runs=64, prices=prices)
    round_ = make_round(study, whole=64, minutes=1)
    conduct(
        study, Rejudge(study, RejudgePlan(round=round_.id, judge="local/careful", prices=prices))
    )
    for name in "ABC":
        desk = rater_desk(study, name)
        while sheets := open_sheets(desk):
            for sheet, question in ((s, q.id) for s in sheets for q in s.item.questions):
                give(desk, sheet, question, value=truth(sheet.item.text)[question])


def write_bundle(study):
    """The replication bundle, as an export has it."""
    with study.unnamed() as unnamed:
        return zip_bundle(unnamed)
