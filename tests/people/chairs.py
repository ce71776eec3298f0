"""A stand-in for a person who chairs under a model judge."""

from annotation.actions.desk import Role
from annotation.actions.seat import AiHelpDeclaration, MoveRequest, SeatDesk
from annotation.people.links import chair_grant
from tests.support import DRAFTS, admit, move, until_judged


def judged_person(study, name, judge):
    """Gives their finished run. It needs the `vendor` fixture."""
    token = study.people.invite(name, Role.CHAIR, chair_grant(study, judge=judge))
    desk = SeatDesk(study.path, token)
    admit(study, name)
    turn = desk.begin()
    for draft in DRAFTS:
        desk.send(MoveRequest(run=turn.run, follows=turn.follows, move=move(draft)))
        turn = until_judged(desk)
    desk.declare(AiHelpDeclaration(run=turn.run, ai_help="none"))
    return study.runs.get(turn.run)
