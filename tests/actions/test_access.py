"""Every desk's call and every action, with every role and with none. Each is found by looking."""

import inspect
import pkgutil
from importlib import import_module

import pytest

from annotation import actions
from annotation.actions.desk import Desk, Role
from annotation.actions.people import reissue_link, revoke_links, withdraw_person
from annotation.actions.researcher import Researcher
from annotation.core.errors import AccessError, InputError
from tests.support import token_for

MODULES = [module.name for module in pkgutil.walk_packages(actions.__path__, "annotation.actions.")]
#: Every query and action. An action's second parameter says who acts.
FUNCTIONS = {
    function: "do" if parameters[1:2] == ["by"] else "read"
    for name in MODULES
    for title, function in inspect.getmembers(import_module(name), inspect.isfunction)
    if function.__module__ == name and title[0] != "_"
    if (parameters := list(inspect.signature(function).parameters))[:1] == ["study"]
}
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
    study.people.revoke(study.people.holder(revoked).id)
    others = [token_for(study, "Other", role) for role in Role if role is not kind.role]
    own = token_for(study, "Own", kind.role)
    expired = study.people.invite("Late", kind.role, expires_at="2001-01-01")
    strangers = [kind(path, token) for token in ["", "guess", expired, *others]]
    for desk in [*strangers, opened_earlier, kind(path, own, acting_as="person/other")]:
        call = getattr(desk, method)
        with pytest.raises(AccessError):
            call(*[None] * len(inspect.signature(call).parameters))


@pytest.mark.slow
def test_every_query_and_action_is_refused_to_other_roles(study, path):
    assert set(FUNCTIONS.values()) == {"do", "read"}
    tokens = ["", *(token_for(study, "Other", role) for role in (Role.RATER, Role.CHAIR))]
    for function, method in FUNCTIONS.items():
        for token in tokens:
            with pytest.raises(AccessError):
                getattr(Researcher(path, token), method)(function)


@pytest.mark.parametrize(
    ("action", "more"), [(revoke_links, []), (reissue_link, [None]), (withdraw_person, [])]
)
def test_a_researcher_cannot_lock_themselves_out(study, path, action, more):
    desk = Researcher(path, token_for(study, "Rhea", Role.RESEARCHER))
    with pytest.raises(InputError):
        desk.do(action, "Rhea", *more)
    assert (desk.holder().state, study.actions.all()) == ("live", [])
