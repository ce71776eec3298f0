import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.core.wordings import MAX_MERGED, merge, tracked_changes

TEXT = "1. We note the violence.\n\n2. We urge an inquiry into it.\n\n3. We remain seized."


@pytest.mark.slow
@given(st.text("ab .\n*<é🕊"), st.text("ab .\n*<é🕊"))
def test_tracked_changes_spell_both_texts(before, after):
    changes = tracked_changes(before, after)
    assert "".join(words for kind, words in changes if kind != "added") == before
    assert "".join(words for kind, words in changes if kind != "removed") == after


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (("note", "deplore"), ("urge", "demand")),
        (("urge", "demand"), ("into it", "into the deaths")),
        (("1. ", "Preamble.\n\n1. "), ("seized.", "seized.\n\n4. We shall meet again.")),
        (("2. We urge an inquiry into it.\n\n", ""), ("note", "condemn")),
        (("violence", "暴力 🕊"), ("seized", "نحن")),
    ],
)
def test_edits_apart_are_both_made(one, other):
    both = TEXT.replace(*one).replace(*other)
    assert merge(TEXT, TEXT.replace(*one), TEXT.replace(*other)) == both
    assert merge(TEXT, TEXT.replace(*other), TEXT.replace(*one)) == both


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (("note", "deplore"), ("note", "condemn")),
        (("We urge", "We do not urge"), ("urge", "oppose")),
        (("seized.", "seized. One."), ("seized.", "seized. Two.")),
        (("2. We urge an inquiry into it.\n\n", ""), ("inquiry", "open inquiry")),
        (("We urge an inquiry into it", "Nobody wants an end to this"), (" an ", " one ")),
        ((TEXT, ""), ("note", "deplore")),
    ],
)
def test_edits_that_touch_are_left_to_the_person(one, other):
    assert merge(TEXT, TEXT.replace(*one), TEXT.replace(*other)) is None


def test_an_edit_is_not_carried_to_a_new_sentence_that_begins_alike():
    old = "So. The Council and its members note it."
    new = old.replace("The", "The Council and its members regret much. The")
    assert merge(old, new, old.replace("Council", "Union")) is None


def test_the_same_edit_is_made_once_and_a_very_long_text_is_not_compared():
    once = TEXT.replace("note", "deplore")
    assert merge(TEXT, once, once.replace("seized", "alert")) == once.replace("seized", "alert")
    long = "a b " * MAX_MERGED
    assert merge(long, f"x {long}", f"{long} y") is None


EDITS = st.lists(st.tuples(st.integers(0, 30), st.integers(0, 2), st.booleans()), max_size=3)


@given(EDITS, EDITS)
def test_a_merge_has_each_new_word_and_no_deleted_one(ours, theirs):
    def edited(edits, mark):
        words = [f"w{n}" for n in range(30)]
        for number, (at, gone, adds) in enumerate(edits):
            words[at : at + gone] = [f"{mark}{number}"] * adds
        return words

    old, one, other = edited([], ""), edited(ours, "a"), edited(theirs, "b")
    merged = merge(*map(" ".join, (old, one, other)))
    assert merged == merge(*map(" ".join, (old, other, one)))
    if merged is not None:
        new = {*one, *other} - set(old)
        assert sorted(merged.split()) == sorted(new | (set(one) & set(other)))
