"""Crises that are built as the studio's forms build them."""

import json

from hypothesis import strategies as st

from annotation.games.statement.authoring import rules, story, twin
from annotation.games.statement.authoring.editing import boxes_of, scenario_of
from annotation.games.statement.authoring.outlook import outlook
from annotation.games.statement.authoring.sentences import (
    CHAIR,
    EditableRule,
    LevelBound,
    RuleParser,
    needs_on,
)

BLAME = [
    ("Nothing is said", ""),
    ("The act is deplored", "We deplore the shooting at the port."),
    ("Forces are named", "Troops opened fire on the dockers."),
    ("The government is named", "The government ordered these killings."),
]
INQUIRY = [
    ("Nothing is said", ""),
    ("A national one", "We urge the courts to establish the facts."),
    ("An international one", "We demand an international commission."),
]
CEILING = EditableRule(
    LevelBound("blame", "most", 1), LevelBound("toll", "least", 1), 2, "red_line"
)


def port():
    """Two levels of blame can pass, with either inquiry."""
    draft = story.blank("The port", ["Ansay", "Brund", "Colsa"])
    story.write(draft, ("rubric", "background"), None, "Dockers were shot.")
    story.add_scale(draft, "Blame", BLAME)
    story.add_scale(draft, "Inquiry", INQUIRY)
    story.add_flag(draft, "Toll", "The Red Cross counts forty dead.")
    rules.set_rule(draft, "Ansay", None, EditableRule(LevelBound("blame", "least", 1)))
    rules.set_rule(draft, "Ansay", None, EditableRule(LevelBound("inquiry", "least", 1)))
    rules.set_rule(draft, "Brund", None, CEILING)
    rules.set_follows(draft, "Colsa", True)
    return draft


def outline(**changes):
    """A model's reply, when it is asked for a whole crisis."""

    def member(name, label, at, level):
        rule = {"needs": {"label": label, "at": at, "level": level}, "unless": None}
        own = [rule | {"strength": "condition"}]
        return {"name": name, "motive": "Its own.", "follows": False, "rules": own}

    levels = [{"wording": wording, "example": example} for wording, example in BLAME]
    whole = {
        "title": "The port",
        "story": "Dockers were shot.",
        "news": "",
        "scales": [{"label": "Blame", "ask": "Who is blamed?", "levels": levels}],
        "flags": [],
        "members": [
            member("Ansay", "Blame", "least", changes.pop("floor", 1)),
            member("Brund", "Blame", "most", 2),
        ],
    }
    return json.dumps(whole | changes)


def form_of(draft):
    """All that the forms show of it."""
    reading = RuleParser(scenario := scenario_of(draft))
    names = [CHAIR, *(member.name for member in scenario.members)]
    sentences = {name: [one.sentence for one in reading.of(name)] for name in names}
    return scenario.model_dump(), sentences, boxes_of(draft)


_AWKWARD = st.sampled_from(
    [
        "No",
        "null",
        "~",
        "1.10",
        "0x1F",
        "2026-01-01",
        "a: b",
        "# c",
        "- d",
        "*e",
        "'",
        "{",
        "é\x85é",
    ]
)
#: As a keyboard or a clipboard gives it.
TYPED = st.one_of(
    _AWKWARD,
    st.text(st.characters(codec="utf-8"), max_size=12),
    st.lists(_AWKWARD | st.sampled_from(["\n", "\n\n", "  ", "\t", "\r\n", "\u2028"])).map("".join),
).filter(str.strip)


@st.composite
def crises(draw):
    """A draft in which some text can pass, and by member the sentences that were entered."""
    names = [f"{draw(st.sampled_from(['Ré', 'No', '*a*']))} {letter}" for letter in "ABCD"]
    names = names[: draw(st.integers(2, 4))]
    draft = story.blank(draw(TYPED), names)
    story.write(draft, ("rubric", "background"), None, draw(TYPED))
    story.set_news(draft, draw(st.just("") | TYPED))
    for matter in ["blame", "aid", "talks"][: draw(st.integers(1, 3))]:
        levels = [(draw(TYPED), f"On {matter} we go {'very ' * n}far.") for n in range(4)]
        story.add_scale(
            draft, matter.title(), [("Nothing", ""), *levels[: draw(st.integers(1, 4))]]
        )
    if draw(st.booleans()):
        story.add_flag(draft, "Toll", "The Red Cross counts forty dead.")
        story.set_late(draft, "toll", "update" in draft["rounds"][-1] and draw(st.booleans()))
    rubric = scenario_of(draft).rubric
    needs = [
        n for q in rubric.questions for way in ("least", "most") for n in needs_on(rubric, q, way)
    ]
    first = EditableRule(needs[0])
    entered = {name: [] for name in [*names, CHAIR]} | {names[0]: [first]}
    rules.set_rule(draft, names[0], None, first)
    for name in draw(st.lists(st.sampled_from(list(entered)), min_size=1, max_size=5)):
        need = draw(st.sampled_from(needs))
        strengths = ["condition"] + ["red_line"] * (name != CHAIR)
        strengths += ["wish"] * (name != CHAIR and need.question != "toll")
        strength = draw(st.sampled_from(strengths))
        lifts = [n for n in needs if n.question != need.question and strength != "wish"]
        unless = draw(st.none() | st.sampled_from([None, *lifts]))
        limits = [one.level for one in EditableRule(need, unless).limits(rubric)]
        new = EditableRule(need, unless, draw(st.sampled_from([None, *limits])), strength)
        if new.topic not in {one.topic for one in entered[name]}:
            rules.set_rule(tried := json.loads(json.dumps(draft)), name, None, new)
            if outlook(tried).usable:
                draft, entered[name] = tried, [*entered[name], new]
    if offer := draw(st.sampled_from([*twin.offers(scenario_of(draft)), None])):
        twin.add_twin(draft, offer)
    return draft, entered
