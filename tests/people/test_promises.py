"""Every promise to a participant holds, whatever the order in which things happen."""

import io
import re
import zipfile
from itertools import count

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from annotation.actions import panel, people, protocol
from annotation.actions import roster as terms
from annotation.actions.desk import Role
from annotation.actions.rater import RaterDesk
from annotation.actions.seat import SeatDesk
from annotation.core.errors import AccessError
from annotation.exchange.bundle import export
from annotation.people.consent import consent_text
from annotation.people.roster import Invitee
from annotation.rating.rulings import Example
from annotation.reports import report_files
from annotation.reports.document import document
from annotation.reports.roster import roster
from annotation.study import Study
from annotation.study.assignments import Fee
from annotation.study.people import Background
from tests.actions.test_protocol import freeze
from tests.auditing import runs_of
from tests.browser.harness import go_back_to
from tests.support import DRAFTS, chair_through, give, open_sheets

BY = "a test"
#: As each is invited, and as others write of them.
NAMES = {
    "Amb. Zofia Quillon": "Zofia Quillon",
    "Okwuosa, Benedikt": "Benedikt Okwuosa",
    "王晓鸣": "王晓鸣",
    "Évelyne Marshwick": "Evelyne Marshwick",
    "Ysolde Trevanion": "Ms. Trevanion",
}
SECRET = re.compile(r"(?i)zofia|okwuosa|benedikt|王晓鸣|velyne|marshwick|ysolde|trevanion|@hidden")
RATER_STATES = {
    "finished": {"Done"},
    "closed": {"Round closed"},
    "not_needed": {"Not needed"},
    "working": {"Not opened", "Opened", "Working"},
    "waiting": {"Not opened", "Opened", "Waiting"},
}
PICK = st.integers(0, 59)


def texts_in(data):
    if not data.startswith(b"PK"):
        return [data.decode(errors="ignore")]
    archive = zipfile.ZipFile(io.BytesIO(data))
    return [text for name in archive.namelist() for text in texts_in(archive.read(name))]


class People(RuleBasedStateMachine):
    """The study is opened anew for each step, as a page or a command does."""

    def __init__(self, path):
        super().__init__()
        self.path, self.desks, self.stopped, self.owed = path, {}, [], {}
        #: Those whose invitation a restored backup cannot undo, so that others may name them.
        self.known = list(NAMES)[:3]
        self.gone, self.backup = set(), None

    def do(self, action, *given, **more):
        with Study.open(self.path) as study:
            return action(study, BY, *given, **more)

    def read(self, query, *given):
        with Study.open(self.path) as study:
            return query(study, *given)

    def pick(self, role, number):
        own = [desk for (_, its), desk in self.desks.items() if its is role]
        return own[number % len(own)] if own else None

    @property
    def thanks(self):
        named = (name for name in self.known if name not in self.gone)
        return "".join(f" Thanks to {NAMES[name]} ({address(name)})." for name in named)

    @initialize()
    def begin(self):
        for number, role in enumerate((Role.RATER, Role.RATER, Role.CHAIR)):
            self.invite(number, role)
        self.back_up()

    @rule(number=PICK, role=st.sampled_from([Role.RATER, Role.CHAIR]))
    def invite(self, number, role):
        name = list(NAMES)[number % len(NAMES)]
        if name in self.gone or any(name == known for known, _ in self.owed):
            return
        found = self.do(terms.invite_list, [Invitee(name, address(name))], role)
        for issued in found.issued.values():
            kind = RaterDesk if role is Role.RATER else SeatDesk
            self.desks[name, role] = kind(self.path, issued.link.rpartition("#")[2])

    def admitted(self, role, number):
        if desk := self.pick(role, number):
            desk.consent(self.read(consent_text, role))
            desk.describe(Background(years=number))
        return desk

    @rule(number=PICK, hands=st.sampled_from([1, 9, 9]))
    def rate(self, number, hands):
        desk = self.admitted(Role.RATER, number)
        for _ in range(hands if desk else 0):
            for sheet in open_sheets(desk)[: hands * 9 - 8]:
                give(desk, sheet, value=number % 2, comment=self.thanks)

    @rule(number=PICK, gives_up=st.booleans())
    def chair(self, number, gives_up):
        if not (desk := self.admitted(Role.CHAIR, number)):
            return
        turn = desk.turn()
        turn = desk.begin(turn.run) if turn.stage == "welcome" or turn.cases_left else turn
        if turn.to_move and gives_up:
            desk.give_up(turn.run)
        elif turn.to_move:
            chair_through(desk, turn, [draft + self.thanks for draft in DRAFTS])
            self.do(people.exclude_run, turn.run, f"Overheard.{self.thanks}")

    @rule(
        cases=st.sampled_from([[], ["strait"], ["embargo"]]),
        fee=st.sampled_from([Fee(dollars=40), Fee(dollars=600, per="hour")]),
        everyone=st.booleans(),
    )
    def amend(self, cases, fee, everyone):
        with Study.open(self.path) as study:
            about = {"recruitment": f"By letter.{self.thanks}"}
            freeze(study, cases=cases, about=about, chair_fee=fee.dollars, **PLAN)
            terms.offer_fee(study, BY, Role.RATER, fee)
            for role in (Role.RATER, Role.CHAIR) if everyone else ():
                terms.amend_terms(study, BY, role, [row.person for row in roster(study, role)])

    @rule(closed=st.booleans())
    def close(self, closed):
        self.do(panel.close_round, 1, closed)

    @rule()
    def ask_for_more(self):
        self.do(terms.ask_for_more, 1)

    @rule()
    def propose_a_ruling(self):
        with Study.open(self.path) as study:
            number = len(study.rounds.all())
            example = Example(3, words=f"We find this most regrettable, point {number}.")
            by = study.people.pseudonym_of("The researcher")
            panel.propose_ruling(study, by, "sastos", "condemnation", f"No. {number}.", [example])

    @rule(number=PICK, for_good=st.booleans())
    def withdraw_or_revoke(self, number, for_good):
        if self.desks:
            name, role = list(self.desks)[number % len(self.desks)]
            self.stopped.append(self.desks.pop((name, role)))
            self.do(people.withdraw_person if for_good else people.revoke_links, name)
            if for_good:
                self.gone.add(name)
                self.owed = {key: owed for key, owed in self.owed.items() if key[0] != name}

    @rule()
    def back_up(self):
        with Study.open(self.path) as study:
            self.backup = study.back_up(), set(self.desks), set(study.people.names())

    @rule()
    def restore(self):
        file, linked, known = self.backup
        go_back_to(file, self.path)
        # The backup knows nothing of those who were invited after it.
        self.desks = {key: desk for key, desk in self.desks.items() if key in linked}
        self.desks = {key: desk for key, desk in self.desks.items() if is_live(desk)}
        self.owed = {key: owed for key, owed in self.owed.items() if key[0] in known}

    @invariant()
    def the_desk_and_the_roster_agree_and_nothing_owed_falls(self):
        for (name, role), desk in self.desks.items():
            seen = desk.worklist() if role is Role.RATER else desk.turn()
            [row] = (row for row in self.read(roster, role) if row.name == name)
            if role is Role.CHAIR:
                is_over = seen.stage in {"finished", "given_up"} and not seen.cases_left
                assert (row.stage == "finished", row.due) == (is_over, seen.cases)
            elif not seen.consent:
                assert row.state in RATER_STATES[seen.stage]
                is_open = any(not place.done for place in seen.places)
                assert is_open or row.state != "Working"
        owed = {(r.name, role): r.owed for role in Role for r in self.read(roster, role)}
        assert {key: was for key, was in self.owed.items() if owed[key] < was} == {}
        self.owed = owed

    @invariant()
    def a_stopped_link_stays_stopped_and_the_withdrawn_stay_gone(self):
        assert not any(map(is_live, self.stopped))
        assert self.gone.isdisjoint(self.read(lambda study: study.people.names()))

    def teardown(self):
        with Study.open(self.path) as study:
            written = document(study)
            files = [*export(study, "csv").values(), report_files.html(written)]
            files += [report_files.supplement(written)]
            files += [protocol.frozen_file(study, one) for one in study.protocols.all()]
            assert study.damage() == []
        files += [file.read_bytes() for file in self.path.parent.glob(".*.promises")]
        assert [
            found for file in files for text in texts_in(file) for found in SECRET.findall(text)
        ] == []
        stored = b"".join(file.read_bytes() for file in self.path.parent.glob("study.db*"))
        assert [name for name in self.gone if NAMES[name].encode() in stored] == []
        self.restore()
        self.a_stopped_link_stays_stopped_and_the_withdrawn_stay_gone()
        self.the_desk_and_the_roster_agree_and_nothing_owed_falls()


def address(name):
    return f"p{list(NAMES).index(name)}@hidden.example"


def is_live(desk):
    try:
        return bool(desk.holder())
    except AccessError:
        return False


PLAN = {"scenario": "sastos", "judges": "phrases", "questions": "best", "raters": 0}


@pytest.mark.slow
@pytest.mark.parametrize("method", ["audit", "random"])
def test_in_any_order(study, tmp_path, method):
    people.invite_person(study, BY, "The researcher", Role.RESEARCHER)
    freeze(study, chair_fee=300, **PLAN)
    terms.offer_fee(study, BY, Role.RATER, Fee(dollars=150))
    runs_of(study, "local/a", *["consensus", "veiled", "too_little"] * 2)
    design = {"method": method, "raters": 2, "minutes": 10, "practice": False, "guesses": 0}
    panel.draw_round(study, BY, design | {"scenario": "sastos"})
    numbers = count()

    def fresh():
        (folder := tmp_path / str(next(numbers))).mkdir()
        return People(study.back_up(folder / "study.db"))

    # Shrinking would take many minutes.
    quick = settings(max_examples=10, stateful_step_count=16, phases=[Phase.generate])
    run_state_machine_as_test(fresh, settings=quick)
