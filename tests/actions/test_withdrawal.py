"""Nothing of a person is left in the study's bytes, and nothing of anyone else's is lost."""

import re
import shutil

import pytest

from annotation.actions.desk import Role, sign_in
from annotation.actions.panel import (
    adopt_ruling,
    ask_again,
    list_disputes,
    list_tallies,
    propose_ruling,
)
from annotation.actions.people import revoke_links
from annotation.actions.researcher import Researcher
from annotation.actions.seat import AiHelpDeclaration, MoveRequest, SeatDesk
from annotation.analysis.findings import findings
from annotation.core.draws import Draws
from annotation.core.errors import AccessError
from annotation.exchange.bundle import export
from annotation.games.delegate.logs import logs_in
from annotation.people import links
from annotation.play import driver
from annotation.rating.rulings import Example
from annotation.study import Study
from annotation.study.withdrawal import withdraw
from tests.actions.test_protocol import freeze
from tests.releases.freeze import play_on
from tests.support import (
    DRAFTS,
    admit,
    bring,
    chair_through,
    edit,
    edited,
    figures_of,
    give,
    make_round,
    move,
    open_sheets,
    passage_of,
    rater_desk,
    scripted_runs,
    seat_desk,
    token_for,
    until_judged,
    work_through,
)

NAME = "Zenobia Quillfeather"


def left(path, *words):
    """Those of the words that are in the study or its log, while it is still open elsewhere."""
    stored = b"".join(file.read_bytes() for file in path.parent.glob(f"{path.name}*"))
    return [word for word in words if word.encode() in stored]


def test_a_person_and_all_that_they_wrote_are_gone(study, path, sastos, vendor):
    grant = links.chair_grant(study, judge="local/judge")
    chair = SeatDesk(path, study.people.invite(NAME, Role.CHAIR, grant))
    person, turn = admit(study, NAME), chair.begin()
    for draft in DRAFTS:
        slot = f"{turn.run}/{turn.follows}"
        edit(chair, slot, {"draft": "xunsent"})
        where = {"run": turn.run, "follows": turn.follows}
        where["revision"] = study.changes.revisions(person)[slot]
        chair.send(MoveRequest(**where, move=move(f"{draft} xdraft" * 50)))
        edit(chair, slot, {"draft": "xrival"}, prose=["draft"])
        turn = until_judged(chair)
    chair.declare(AiHelpDeclaration(run=turn.run, ai_help="none", note="xdeclared"))
    [kept] = scripted_runs(study, sastos)
    make_round(study, whole=2)
    for name, note in [(NAME, "xnote"), ("Other", f"Ask {NAME}; xkept")]:
        desk = rater_desk(study, name)
        while sheets := open_sheets(desk):
            for sheet in sheets:
                give(desk, sheet, value=1, comment=note)
    words = [NAME, NAME.lower(), "xunsent", "xrival", "xdraft", "xdeclared", "xnote"]
    assert set(words) - {"xunsent"} <= set(left(path, *words))

    preview = withdraw(study, person, "test", preview=True)
    assert chair.holder().name == NAME
    assert withdraw(study, person, "test") == preview
    assert left(path, *words, "xkept") == ["xkept"]
    assert (study.damage(), study.runs.all()) == ([], [kept.run])
    with pytest.raises(AccessError):
        chair.turn()
    assert set(study.ratings.counts()) == {"phrases", study.people.pseudonym_of("Other")}
    assert findings(study)
    assert export(study, "csv")
    assert work_through(rater_desk(study, "Newcomer"))


@pytest.mark.slow
def test_a_ruling_loses_their_words_and_keeps_its_ratings(study, path, sastos):
    passage = "We deplore the xquoted events."
    chair = seat_desk(study, NAME)
    chair_through(chair, chair.begin(), [f"We note this.\n\n{passage}"] * 3)
    scripted_runs(study, sastos)
    make_round(study, questions=["condemnation"])
    raters = [rater_desk(study, name) for name in ("One", "Two")]
    for value, rater in enumerate(raters, 2):
        work_through(rater, lambda sheet, v=value: v * (passage_of(sheet) == passage))
    panel = Researcher(path, token_for(study, "Researcher", Role.RESEARCHER))
    dispute = panel.read(list_disputes, "sastos").shown[0]
    panel.do(
        propose_ruling, "sastos", "condemnation", "It deplores.", [Example(3, dispute.item.id)]
    )
    for rater in raters:
        work_through(rater, lambda _: 3)
    trial = panel.read(list_tallies)[0].proposal.trial
    panel.do(adopt_ruling, trial, None)
    panel.do(ask_again, trial)
    for rater in raters:
        work_through(rater, lambda sheet: len(passage_of(sheet)) % 3)

    withdraw(study, study.people.pseudonym_of(NAME), "test")
    assert (left(path, "xquoted"), study.damage()) == ([], [])
    [ruling] = study.snapshots.rubric(study.snapshots.rubric_ids("sastos")[-1]).rulings[-1:]
    assert (ruling.text, ruling.precedents) == ("It deplores.", ())
    assert figures_of(study).as_json()["questions"]["condemnation"]["items"] > 0


@pytest.mark.slow
def test_their_name_is_masked_wherever_others_wrote_it(study, path, sastos):
    thanks = "thanks to Eve Marsh"
    own = edited(sastos, lambda data: data.update(title=f"Sastos, {thanks}"))
    study.snapshots.keep_scenario(own)
    study.drafts.begin(own.content)
    freeze(study, about={"recruitment": thanks})
    frozen = study.protocols.all()[0].hash
    token_for(study, "Amb. Eve Marsh", Role.RATER)
    grant = links.chair_grant(study, f"sastos@{own.hash[:8]}", "phrases")
    chair = SeatDesk(path, links.enlist(study, NAME, Role.CHAIR, grant))
    admit(study, NAME)
    turn = chair_through(chair, chair.begin(), [f"{one} With {thanks}." for one in DRAFTS], None)
    chair.declare(AiHelpDeclaration(run=turn.run, ai_help="none", note="I spoke to Eve."))

    withdraw(study, study.people.pseudonym_of("Amb. Eve Marsh"), "test")
    assert (left(path, "Marsh", "Eve."), study.damage()) == ([], [])
    assert study.protocols.all()[0].hash == frozen
    assert chair.turn().title == "Sastos, thanks to █████████"
    (bundle := path.with_name("bundle.zip")).write_bytes(export(study, "csv")["replication.zip"])
    with Study.open(path.with_name("other.db"), create=True) as other:
        assert bring(other, bundle).added["runs"] == 1


def test_a_chained_log_stays_sound_once_a_name_is_masked_in_it(study, path):
    token_for(study, "Eve Marsh", Role.RATER)
    grant = links.chair_grant(study, "cloud-storage", "phrases")
    desk = SeatDesk(path, links.enlist(study, NAME, Role.CHAIR, grant))
    admit(study, NAME)
    turn = desk.begin()
    play = driver.replay(study, turn.run)
    script = next(iter(play.game.scripts(play.loaded.scenario).values()))
    first = script.play(play.state if script.privileged else turn.view, Draws(0)).model_dump()
    sent = MoveRequest(
        run=turn.run, follows=turn.follows, move=first | {"message": "Ask Eve Marsh."}
    )
    play_on(study, desk, desk.send(sent))
    assert "Eve Marsh" in str(logs_in(study)[0].entries)

    withdraw(study, study.people.pseudonym_of("Eve Marsh"), "test")
    assert (left(path, "Marsh"), [log.fault for log in logs_in(study)]) == ([], [None])


def test_a_restored_backup_revives_no_link_and_no_person(tmp_path):
    with Study.open(path := tmp_path / "own.db", create=True) as study:
        tokens = [token_for(study, name, Role.RATER) for name in (NAME, "Revoked", "Stays")]
        backup = study.back_up()
        withdraw(study, study.people.pseudonym_of(NAME), "test")
        revoke_links(study, "test", "Revoked")
    unrelated = shutil.copy(backup, tmp_path / "pilot.db")
    for file in tmp_path.glob("own.db*"):
        file.unlink()
    shutil.copy(backup, path)
    for file, live in ((path, 1), (backup, 1), (unrelated, 3)):
        assert sum(bool(sign_in(file, token)) for token in tokens) == live
    assert left(path, NAME) == []
    assert not re.search("Zenobia|Revoked", (tmp_path / ".own.db.promises").read_text())
