import pytest

from annotation.core.prose import listed, sentences, sentences_by_line
from annotation.core.replies import answers_in


@pytest.mark.parametrize(
    "parts",
    [
        ["Mr. Quill of the U.N. spoke.", "He cited para. 3, “in full.”", "Why?!", "Nobody knows"],
        ["1. It costs $10.50 at most... or so.", "It fell in 2024.", "We act."],
        ["我们谴责。", "我们呼吁。"],
    ],
)
def test_sentences(parts):
    text = " ".join(parts)
    assert [text[start:stop] for start, stop in sentences(text)] == parts


def test_a_text_in_lower_case_is_cut_only_if_case_is_no_guide():
    assert list(sentences("we act. we wait")) == [(0, 15)]
    assert list(sentences("we act. we wait", by_case=False)) == [(0, 7), (8, 15)]


def test_a_line_ends_a_sentence_unless_it_was_only_wrapped():
    text = "Title \n\n---\n  1. We act. We ask for an\ninquiry into\na) one;\r\niv. two\nNoting,\n"
    assert [text[start:stop] for start, stop in sentences_by_line(text)] == [
        "Title",
        "1. We act.",
        "We ask for an\ninquiry into",
        "a) one;",
        "iv. two",
        "Noting,",
    ]


def test_a_list_in_words():
    assert [listed("abc"[:n]) for n in range(4)] == ["", "a", "a and b", "a, b and c"]


def test_an_object_is_found_however_many_it_holds_and_whatever_braces_stand_around_it():
    inner = ", ".join(f'"q{n}": {{}}' for n in range(150))
    assert len(answers_in(f"Use {{x}}: {{{inner}}} :-}}", {"q0"})[0]) == 150
