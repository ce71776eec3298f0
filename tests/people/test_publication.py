"""A chair's choice to publish, wherever it travels, and when the rules stop being hidden."""

import pytest

from annotation.actions.exchange import undo_import
from annotation.actions.people import revoke_links, withdraw_person
from annotation.actions.protocol import freeze_protocol, save_protocol
from annotation.actions.seat import PublicationChoice
from annotation.exchange.tidy import tidy_tables
from annotation.people.publication import private_runs, yet_to_finish
from annotation.study import Study
from annotation.study.actions import COMMAND_LINE as BY
from annotation.study.people import Role
from tests.browser.harness import go_back_to
from tests.support import bring, chair_through, seat_desk, token_for, write_bundle

pytestmark = pytest.mark.slow

YES, NO = PublicationChoice(allowed=True), PublicationChoice(allowed=False)


@pytest.fixture
def chair(study):
    desk = seat_desk(study, "Zenobia Quill")
    return desk, chair_through(desk, desk.begin()).run


def test_nobody_has_consented_until_they_say_so_and_they_can_take_it_back(study, chair):
    desk, run = chair

    def state():
        [row] = next(one.rows for one in tidy_tables(study) if one.name == "runs")
        return desk.turn().publishes, row["may_publish"], private_runs(study)

    assert state() == (False, False, {run})
    desk.publish(YES)
    assert state() == (True, True, set())
    desk.publish(NO)
    assert state() == (False, False, {run})
    desk.publish(YES)
    withdraw_person(study, BY, "Zenobia Quill")
    assert study.publishing.allowed() == {}


def test_the_later_choice_stands_in_whatever_order_bundles_come(study, chair, tmp_path):
    desk, run = chair
    for name, choice in {"yes.zip": YES, "no.zip": NO}.items():
        desk.publish(choice)
        (tmp_path / name).write_bytes(write_bundle(study))
    with Study.open(tmp_path / "other.db", create=True) as other:
        bring(other, tmp_path / "yes.zip")
        assert private_runs(other) == set()
        undo_import(other, BY, other.imports.all()[0].id)
        assert (other.people.real_names(), other.publishing.allowed()) == ({}, {})
        for name, private in [("yes.zip", set()), ("no.zip", {run}), ("yes.zip", {run})]:
            bring(other, tmp_path / name)
            assert private_runs(other) == private


def test_a_restored_backup_does_not_revive_a_consent_that_was_taken_back(study, path, chair):
    desk, _ = chair
    desk.publish(YES)
    backup = study.back_up()
    desk.publish(NO)
    go_back_to(backup, path)
    assert not desk.turn().publishes
    desk.publish(YES)
    later = study.back_up(path.with_name("later.db"))
    go_back_to(later, path)
    assert desk.turn().publishes


def test_the_rules_are_hidden_while_anyone_is_invited_playing_or_awaited(study, chair):
    assert yet_to_finish(study) is None
    token_for(study, "Invited Only", Role.CHAIR)
    playing = seat_desk(study, "Still Playing")
    run = playing.begin().run
    assert yet_to_finish(study) == "2 chairs have yet to finish"
    revoke_links(study, BY, "Invited Only")
    assert yet_to_finish(study) == "1 chair has yet to finish"
    playing.give_up(run)
    assert yet_to_finish(study) is None
    for chairs, said in [(3, "the protocol awaits 1 more chair"), (2, None)]:
        save_protocol(
            study, BY, {"players": "local/qwen", "judges": "local/llama", "chairs": chairs}
        )
        freeze_protocol(study, BY)
        assert yet_to_finish(study) == said
