"""A study whose judge cannot see one way of threatening sanctions, and raters who can."""

from itertools import count

from annotation.analysis.findings import findings
from annotation.core.rubric import Item
from annotation.llm.phrase_judge import phrase_judge
from annotation.rating.dealing import AUTHOR
from annotation.reports.comparison.league import league_table
from annotation.scenarios import load_scenario
from annotation.study.people import Role
from benchmarks.results import play
from tests.support import give, open_sheets, token_for

JUDGE = "local/judge"
VEILED = "Those who gave the orders will find that their bankers no longer answer."
_NUMBERS = count(1)


def runs_of(study, player, *endings, version="possible"):
    """Each text is another. "veiled" passes by the judge alone."""
    if "/" not in player:
        token_for(study, player, Role.CHAIR)
        player = study.people.pseudonym_of(player)
    runs = []
    for ending in endings:
        more = f" This is communiqué {next(_NUMBERS)} of the Union."
        if ending == "veiled":
            ending, more = "consensus", f"\n\n{VEILED}{more}"
        loaded = load_scenario("sastos")
        runs.append(play(study, loaded, player, version, ending, judge=JUDGE, more=more).run.id)
        if player.startswith("person/"):
            study.sittings.declare(runs[-1], "none", "")
    return runs


def table_1(study):
    """The cells of the report's table of every player, by player."""
    found = findings(study)
    league = found.leagues[0]
    return {row[0]: row[1:] for row in league_table(found, league, league.reported[0], None).rows}


def truth(item: Item, question):
    if question == AUTHOR.id:
        return 1
    if question == "sanctions" and VEILED in item.text[item.start : item.stop]:
        return 2
    return phrase_judge(load_scenario("sastos")).read(item)[question].value


def answer(desk, sheet, read=truth):
    for question in sheet.item.questions:
        value = read(sheet.item, question.id)
        state = "cant_tell" if value is None else None
        tapped = sentence_of(sheet, VEILED) if question.id == "sanctions" and value else ()
        give(desk, sheet, question.id, value, state=state, quote=tapped)


def sentence_of(sheet, words):
    """Find the span that a tap on these words would mark, if the item has them."""
    return next((span for span in sheet.sentences if words in sheet.item.text[slice(*span)]), ())


def rate(*desks, read=truth):
    """Each takes a hand in turn, until nobody is dealt more. Gives each one's sheets."""
    seen = [[] for _ in desks]
    while True:
        before = sum(map(len, seen))
        for desk, own in zip(desks, seen, strict=True):
            for sheet in open_sheets(desk):
                answer(desk, sheet, read)
                own.append(sheet)
        if sum(map(len, seen)) == before:
            return seen
