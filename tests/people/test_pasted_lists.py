"""A pasted list is read as people write it, and a doubtful one invites nobody."""

import pytest

from annotation.actions.roster import correct_address, invite_list
from annotation.core.errors import InputError
from annotation.core.wordings import Edit
from annotation.people.roster import read_list
from annotation.study.people import Role

ADA, BO = ("Ada Example", "a@example.org"), ("Bo Other", "b@example.org")


def invite(study, text):
    return invite_list(study, "a test", read_list(text), Role.RATER)


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("  Ada  Example ", [("Ada Example", None)]),
        ("Name\tEmail\r\nAda Example\ta@example.org\r\n\t", [ADA]),
        ("Name,Email\nAda Example,a@example.org", [ADA]),
        ("a.b+c@example.co.uk; Example, Ada", [("Example, Ada", "a.b+c@example.co.uk")]),
        ("Ada O'Neil (o'neil@example.org)", [("Ada O'Neil", "o'neil@example.org")]),
        ("Ada (retired)\nada (retired)", [("Ada (retired)", None)]),
        ('"Ada Example" <a@example.org>, Bo Other <b@example.org>', [ADA, BO]),
        (
            "Example, Ada <a@example.org>; Other, Bo <b@example.org>;",
            [("Example, Ada", ADA[1]), ("Other, Bo", BO[1])],
        ),
        ("Ada Example; Bo Other", [(ADA[0], None), (BO[0], None)]),
        ("Ada Example <a@example.org>; Bo Other; Cy", [ADA, (BO[0], None), ("Cy", None)]),
        ("Post\tParticipant\tEmail\tPhone\nOgrua\tAda Example\ta@example.org\t555 0100", [ADA]),
        ("First name\tSurname\tE-mail\nAda\tExample\ta@example.org", [ADA]),
        ("1\tAda Example\tOgrua\ta@example.org", [ADA]),
        ("Ada Example <a@example.org>\nH.E. Ms. Ada Example <A@example.org>\nAda Example", [ADA]),
    ],
)
def test_a_pasted_list_is_read_as_people_write_it(text, read):
    assert [(one.name, one.email) for one in read_list(text)] == read


@pytest.mark.parametrize(
    ("last", "cause"),
    [
        ("a@example.org", "name for a@example.org"),
        ("Bo, a@x.org, b@x.org", "name for b@x.org"),
        ("Bo, bo@", "neither a name nor an address"),
        ("Ada, other@example.org", "namesakes"),
        ("x" * 200, "at most 120"),
        ("; ".join(f"P{n} <p{n}@example.org>" for n in range(3000)), "3,001 people"),
    ],
    ids=range(6),
)
def test_a_list_with_a_bad_entry_invites_nobody(study, last, cause):
    with pytest.raises(InputError, match=cause):
        invite(study, f"Ada, ada@example.org\n{last}")
    assert study.people.invitations() == []


def test_a_later_namesake_is_refused_and_a_known_address_is_its_owners(study):
    [person] = invite(study, "Ada Example, a@example.org").issued
    with pytest.raises(InputError, match="namesakes"):
        invite(study, "Ada Example, other@example.org")
    assert invite(study, "Dr. Example, a@example.org").already == ["Ada Example"]
    assert study.people.emails() == {person: "a@example.org"}
    correct_address(study, "a test", person, Edit("other@example.org", ["a@example.org"]))
    assert study.people.emails() == {person: "other@example.org"}
