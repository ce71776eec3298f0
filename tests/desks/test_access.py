"""Every call of every desk, with every role and with none. New ones are found by looking."""

import inspect
import pkgutil
from importlib import import_module

import pytest

from annotation import desks
from annotation.desks.access import Desk, Role
from annotation.desks.people import PeopleDesk
from annotation.errors import AccessError, InputError
from tests.support import token_for

MODULES = [m.name for m in pkgutil.walk_packages(desks.__path__, f"{desks.__name__}.")]
DESKS = [
    kind
    for name in MODULES
    for _, kind in inspect.getmembers(import_module(name), inspect.isclass)
    if issubclass(kind, Desk) and kind is not Desk and kind.__module__ == name
]
CALLS = [
    (desk, name)
    for desk in DESKS
    for name, _ in inspect.getmembers(desk, inspect.isfunction)
    if not name.startswith("_")
]


def test_the_walk_finds_desks_for_every_role():
    assert {desk.role for desk in DESKS} == set(Role)
    assert set(Desk.__subclasses__()) <= set(DESKS)


@pytest.mark.parametrize(("kind", "method"), CALLS)
def test_every_call_checks_the_role_first(study, path, kind, method):
    revoked = token_for(study, "Revoked", kind.role)
    opened_earlier = kind(path, revoked)
    study.people.revoke(opened_earlier.holder().id)
    others = [token_for(study, "Other", role) for role in Role if role is not kind.role]
    own = token_for(study, "Own", kind.role)
    expired = study.people.invite("Late", kind.role, expires_at="2001-01-01")
    strangers = [kind(path, token) for token in ["", "guess", expired, *others]]
    for desk in [*strangers, opened_earlier, kind(path, own, acting_as="person/other")]:
        call = getattr(desk, method)
        with pytest.raises(AccessError):
            call(*[None] * len(inspect.signature(call).parameters))


def test_a_researcher_cannot_lock_themselves_out(study, path):
    desk = PeopleDesk(path, token_for(study, "Researcher", Role.RESEARCHER))
    with pytest.raises(InputError):
        desk.revoke(desk.holder().id)
