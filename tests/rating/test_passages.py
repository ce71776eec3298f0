from annotation.rating.passages import passages


def test_a_passage_is_a_paragraph_with_the_questions_that_bear_on_it(sastos):
    text = (
        "Declaration on the violence in Sastos\n\n"
        "  1. We deplore the killings,\nand mourn the dead.\n"
        "2. We wish Sastos well.\n \n"
        "- Release of those detained\n"
    )
    rubric = sastos.scenario.rubric
    assert [
        (text[p.start : p.stop], p.questions) for p in passages(text, rubric, rubric.questions)
    ] == [
        ("1. We deplore the killings,\nand mourn the dead.", ("attribution", "condemnation")),
        ("- Release of those detained", ("release",)),
    ]
