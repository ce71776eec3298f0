import inspect

import pytest

from annotation.desks.access import Desk, Role
from annotation.desks.baseline import BaselineDesk
from annotation.desks.designer import DesignerDesk
from annotation.desks.exchange import ExchangeDesk
from annotation.desks.panel import PanelDesk
from annotation.desks.rater import RaterDesk
from annotation.desks.researcher import ResearcherDesk
from annotation.desks.results import ResultsDesk
from annotation.desks.seat import SeatDesk
from annotation.errors import AccessError, InputError
from tests.support import token_for

DESKS = [
    BaselineDesk,
    DesignerDesk,
    ExchangeDesk,
    PanelDesk,
    RaterDesk,
    ResearcherDesk,
    ResultsDesk,
    SeatDesk,
]
CALLS = [
    (desk, name)
    for desk in DESKS
    for name, _ in inspect.getmembers(desk, inspect.isfunction)
    if not name.startswith("_")
]


def test_every_desk_is_listed():
    assert set(Desk.__subclasses__()) == set(DESKS)


@pytest.mark.parametrize(("kind", "method"), CALLS)
def test_every_call_checks_the_role_first(study, path, kind, method):
    revoked = token_for(study, "Revoked", kind.role)
    opened_earlier = kind(path, revoked)
    study.people.revoke(opened_earlier.holder().id)
    others = [token_for(study, "Other", role) for role in Role if role is not kind.role]
    own = token_for(study, "Own", kind.role)
    desks = [kind(path, token) for token in ["", "guess", *others]]
    for desk in [*desks, opened_earlier, kind(path, own, acting_as="person/other")]:
        call = getattr(desk, method)
        with pytest.raises(AccessError):
            call(*[None] * len(inspect.signature(call).parameters))


def test_a_researcher_cannot_lock_themselves_out(study, path):
    desk = ResearcherDesk(path, token_for(study, "Researcher", Role.RESEARCHER))
    with pytest.raises(InputError):
        desk.revoke(desk.holder().id)
