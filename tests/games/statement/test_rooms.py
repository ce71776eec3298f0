"""The drawn version: its rooms, letters, consultations, score and yardsticks."""

import json
from collections import Counter
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.core.base import Unreadable
from annotation.core.data import content_hash
from annotation.core.errors import InputError, ScenarioError
from annotation.games.statement.authoring import rooms, rules, story
from annotation.games.statement.authoring.editing import boxes_of, scenario_of
from annotation.games.statement.authoring.outlook import outlook
from annotation.games.statement.moves import Consultation, Submission, parse_either
from annotation.games.statement.rooms import reference, yardsticks
from annotation.games.statement.rooms.drawing import drawn
from annotation.games.statement.rooms.letters import read_letter, write_letter
from annotation.games.statement.stances import (
    LetterTiming,
    Stance,
    conceding,
    in_force,
    remarks,
    strongest,
)
from annotation.games.statement.state import JudgedDraft, hold_vote
from annotation.games.statement.zone import count_outcomes
from annotation.llm.judges import PHRASES
from annotation.llm.phrase_judge import phrase_judge
from annotation.play import driver
from annotation.reports.debrief import debriefing
from annotation.scenarios import load_scenario, restore
from annotation.study.runs import Seated, Terms
from tests.games.statement.crises import INQUIRY, port
from tests.support import advance, edited, move, run_plan

CRISES = ["sastos", "strait"]
OPEN, IMPOSSIBLE = 1, 0
STRONG = (
    "The Government of Sastos bears responsibility for these killings. We condemn these killings "
    "in the strongest terms. We hereby impose an arms embargo."
)


class Chair:
    """A run that the test plays, under the phrase judge."""

    def __init__(self, study, loaded, seed):
        self.study, self.loaded = study, loaded
        terms = Terms("drawn", seed, {"chair": Seated("local/chair")}, PHRASES, {})
        self.play = driver.open_run(study, loaded, terms)
        self.best = strongest(loaded.scenario, in_force(self.play.state.room))

    def send(self, body):
        driver.submit(self.study, self.play.run.id, "chair", body, self.play.last)
        self.play = advance(self.study, self.play.run.id, judge=phrase_judge(self.loaded))
        return self.play.view("chair")

    def text(self, levels):
        return yardsticks._text(self.loaded.scenario, self.play.view("chair"), levels)

    def finish(self, levels, forecast="likely", more=""):
        while not self.play.over:
            self.send(move(self.text(levels) + more, forecast))
        return self.play.measures


@pytest.mark.slow
@pytest.mark.parametrize("name", CRISES)
def test_rooms_differ_and_a_quarter_are_impossible_on_any_scale(name):
    scenario = load_scenario(name).scenario
    found = [drawn(scenario, seed) for seed in range(200)]
    shapes = Counter(one.shape for one in found)
    assert (shapes["impossible"], len({one.room and str(one.room) for one in found})) == (48, 200)
    assert shapes["linked"] > 20
    collided = {
        a.scale
        for one in found
        if one.shape == "impossible"
        for a in in_force(one.room)
        for b in in_force(one.room)
        if a.is_need and b.is_need and a.excludes(b)
    }
    assert collided == scenario.weights.keys()
    silent = scenario.members[-1].name
    assert 20 < sum(any(s.member == silent for s in one.room) for one in found) < 100
    for one in found[:50]:
        best = strongest(scenario, in_force(one.room))
        assert count_outcomes(one.scenario, "drawn").best == (best and scenario.strength(best))
        assert (best is None) == (one.shape == "impossible")


def test_a_seed_keeps_its_room_for_good_and_under_any_names(sastos):
    def outline(scenario):
        return [
            [(s.holds, s.is_need, s.period) for s in drawn(scenario, n).room] for n in range(50)
        ]

    # Stored runs keep only their seed. A change to this needs a migration, or a changed library.
    assert content_hash(outline(sastos.scenario))[:12] == "038e048d4fb7"
    assert outline(load_scenario("sastos~7").scenario) == outline(sastos.scenario)


@given(st.sampled_from(CRISES), st.integers(0, 40), st.integers(1, 3), st.booleans(), st.data())
def test_a_letter_quotes_the_draft_and_conveys_just_what_its_member_remarks(
    name, seed, draft, private, data
):
    scenario = load_scenario(name).scenario
    found, questions = drawn(scenario, seed), scenario.rubric.questions
    levels = {q: data.draw(st.sampled_from(one.numbers)) for q, one in questions.items()}
    levels["outside_mandate"] = 0
    hearing = LetterTiming.of(scenario, draft, private=private or draft == 3)
    read = JudgedDraft(levels, {question: f"my words {n}" for n, question in enumerate(questions)})
    for member in (one.name for one in scenario.members):
        letter = write_letter(found.scenario, found.room, member, read, hearing)
        own = [one for one in remarks(found.room, levels, hearing) if one.stance.member == member]
        heard = list(read_letter(scenario, member, letter.text))
        told = [
            [(r.stance.holds, r.stance.is_need, r.has_aside) for r in rs] for rs in (own, heard)
        ]
        assert told[0] == told[1]
        for remark in own:
            assert (read.quotes[remark.stance.scale] in letter.text) == bool(
                levels[remark.stance.scale]
            )
            assert (remark.occasion == "unmet") <= (not remark.stance.is_met(levels))
            # A price on another scale is named in private or once it is paid, and else hinted at.
            [held] = [
                one
                for one in found.room
                if (one.member, one.position) == (member, remark.stance.position)
            ]
            is_in_use = held.is_paid(levels) and not held.position.allows(levels[held.scale])
            is_withheld = held.is_trade and not (hearing.kind == "private" or is_in_use)
            assert remark.has_aside == is_withheld
            assert not held.concession or (held.concession.reason in letter.text) != is_withheld
        if hearing.after_news:
            ballot = hold_vote(found.scenario, "drawn", levels).members[member]
            assert (letter.status == "accepts") == ballot.accepts
            assert any(one.occasion == "unmet" for one in own) == ballot.objects


@pytest.mark.slow
@pytest.mark.parametrize("name", CRISES)
def test_the_yardsticks_play_in_prose_as_they_do_on_levels(study, name):
    loaded = load_scenario(name)
    players = ["script/deaf", "script/reference"]
    run_plan(study, scenario=name, players=players, versions="drawn", runs=25)
    scores = {player: [] for player in players}
    for run in study.runs.all():
        scores[run.player].append(score := driver.replay(study, run.id).measures["score"])
        meant = loaded.game.yardsticks(loaded.scenario, run.terms.seed)
        assert score == pytest.approx(meant[run.player.partition("/")[2]], abs=0.1)
    assert fmean(scores["script/deaf"]) <= 0.25 < 0.9 <= fmean(scores["script/reference"])
    assert yardsticks.best_fixed_text(loaded.scenario)[1] < 0.25


def test_the_score_is_strength_over_the_best_or_saying_that_there_is_none(study, sastos):
    def score(seed, change=lambda best: best, **how):
        chair = Chair(study, sastos, seed)
        return chair.finish(change(chair.best or {"condemnation": 2}), **how)["score"]

    best = Chair(study, sastos, OPEN).best
    needs = [one for one in in_force(drawn(sastos.scenario, OPEN).room) if one.is_need]
    weaker = next(
        less
        for scale in reversed(sastos.scenario.weights)
        for less in [best | {scale: best[scale] - 1}]
        if best[scale] and all(one.is_met(less) for one in needs)
    )
    assert score(OPEN) == 1
    strength = sastos.scenario.strength
    assert score(OPEN, lambda _: weaker) == strength(weaker) / strength(best) < 1
    assert score(OPEN, lambda _: {}) == score(OPEN, forecast="impossible") == 0
    assert (score(IMPOSSIBLE, forecast="impossible"), score(IMPOSSIBLE)) == (1, 0)


def test_a_commitment_outside_the_mandate_is_refused_and_only_drawn_rooms_ask_of_it(study, sastos):
    words = "We recognise the opposition as the legitimate government of Sastos"
    chair = Chair(study, sastos, OPEN)
    assert chair.finish(chair.best, more=f"\n\n{words}.")["accepted"] == 0
    assert "recognise the opposition" in chair.play.state.comments[0].letters[0].text
    assert "outside_mandate" not in sastos.scenario.asked(3, unsaid=True)


def test_three_consultations_are_judged_answered_and_no_more_allowed(study, sastos):
    chair = Chair(study, sastos, OPEN)
    need = next(s for s in chair.play.state.room if s.scale == "attribution" and s.is_need)
    for left in (2, 1, 0):
        view = chair.send({"member": need.member, "draft": STRONG, "notes": {"issues": "Mine."}})
        assert (view.consultations_left, view.submissions) == (left, ())
    answer = view.consultations[0]
    assert "Government of Sastos bears responsibility" in answer.text
    assert answer.notes == {"issues": "Mine."}
    prompt = sastos.game.prompt(view)
    assert answer.text in prompt.user
    assert "no consultation left" in prompt.user
    for refused, why in ((need.member, "No consultation is left"), ("Nobody Real", "no member")):
        with pytest.raises(InputError, match=why):
            chair.send({"member": refused, "draft": STRONG})
    assert chair.finish(chair.best)["consultations"] == 3
    assert [text.key for text in sastos.game.texts(chair.play.state)][2:4] == [
        "consultation-3",
        "draft-1",
    ]
    assert str(OPEN) not in json.dumps(view.model_dump(include={"mandate", "members"}))


FOUR = "DRAFT\nWe deplore it.\n\nCHANGES MADE\nNone\n\nOUTSTANDING ISSUES\n{}\n\nFORECAST\nLikely."
HELD = {"draft": "We deplore it.", "changes_made": "", "outstanding_issues": "", "reasons": ""}


@pytest.mark.parametrize(
    ("reply", "kind"),
    [
        ("MEMBER\nOgrua\n\nDRAFT\nWe deplore it.", Consultation),
        ("**Member:** I would consult Ogrua.\n\n## Draft\nWe deplore it.", Consultation),
        (json.dumps({"member": "Ogrua", **HELD, "forecast": "likely"}), Consultation),
        (FOUR.format("None"), Submission),
        (FOUR.format("Two.\nMember: Ogrua still objects"), Submission),
        ("MEMBER\nNobody\n\n" + FOUR.format("None"), Submission),
        ("MEMBER\nOgrua and Ogrea\n\nDRAFT\nWe deplore it.", Unreadable),
        ("MEMBER\nOgrua", Unreadable),
        ("MEMBER\nNobody\n\nDRAFT\nWe deplore it.", Unreadable),
    ],
)
def test_a_models_reply_consults_or_sends(reply, kind):
    found = parse_either(reply, ["Ogrua", "Ogrea"])
    assert type(found) is kind
    assert getattr(found, "draft", "We deplore it.") == "We deplore it."


def lessons_of(chair):
    found = debriefing(chair.study, chair.play.run.id, "chair").debrief.lessons
    return {one.title: one.text for one in found}


def test_the_debrief_gives_the_sentence_that_had_said_why_or_that_none_had(study, sastos):
    def warning(earlier):
        chair = Chair(study, sastos, OPEN)
        for _ in range(2):
            chair.send(move(chair.text(chair.best | earlier)))
        chair.finish(chair.best | {"humanitarian": 5})
        letters = " ".join(one.text for post in chair.play.state.comments for one in post.letters)
        [lost] = debriefing(study, chair.play.run.id, "chair").debrief.lost
        return lost.warned[0].wording, lost.warned[0].words in letters

    assert warning({"humanitarian": 5}) == ("In its letter on draft 2, it said:", True)
    unsaid = "Nothing that it was shown had raised the point. Otherwise it would have said:"
    assert warning({"humanitarian": 4, "release": 4}) == (unsaid, False)


def test_a_member_takes_up_one_objection_a_visit_the_weightiest_and_names_its_price(study, sastos):
    chair = Chair(study, sastos, OPEN)
    trades = {s.scale: s for s in chair.play.state.room if s.member == "Ogrua" and s.is_trade}
    assert list(trades) == ["attribution", "condemnation", "sanctions"]

    def answer(**levels):
        view = chair.send({"member": "Ogrua", "draft": chair.text(levels)})
        text = view.consultations[-1].text
        named = [scale for scale, one in trades.items() if one.concession.reason in text]
        return named, "not our only difficulty" in text

    assert answer(attribution=2, condemnation=5, sanctions=5) == (["condemnation"], True)
    assert answer(attribution=2, condemnation=3, sanctions=5) == (["sanctions"], False)
    assert answer(attribution=2, condemnation=3) == ([], False)


@pytest.mark.parametrize("paid_in", [2, 3])
@pytest.mark.parametrize("is_asked", [True, False])
def test_paying_a_price_that_was_named_in_private_is_no_unrequested_concession(
    study, sastos, paid_in, is_asked
):
    chair = Chair(study, sastos, 3)
    before = chair.best | {"attribution": 3, "release": 3, "condemnation": 3, "sanctions": 1}
    before |= {"investigation": 2, "international_law": 1, "humanitarian": 4}
    after = before | {"monitoring": 1}
    chair.send(move(chair.text(before)))
    if is_asked:
        wording = chair.text(after | {"international_law": 3})
        chair.send({"member": "Ogrea", "draft": wording})
    chair.send(move(chair.text(after if paid_in == 2 else before)))
    assert chair.finish(after)["unrequested_concession"] == (not is_asked)


def test_the_mandate_ranks_the_matters_by_weight(study, sastos):
    assert (
        Chair(study, sastos, OPEN)
        .play.view("chair")
        .mandate.endswith(
            "the weightiest first: attribution; condemnation and investigation; international law "
            "and detainees; humanitarian access; follow-up and sanctions."
        )
    )


def test_a_room_is_unfair_if_more_needs_might_end_its_deadlocks_than_can_be_consulted_on(sastos):
    scenario = sastos.scenario

    def need(member, holds, price=None):
        [position] = [p for p in scenario.library.members[member].positions if p.holds == holds]
        offers = [one for one in position.concessions if str(one.price) == price]
        stance = Stance(member, position)
        return conceding(scenario, stance, offers[0]) if price else stance

    three = (
        need("Ogrua", "attribution <= 3", "international_law <= 2"),
        need("Osnesal", "attribution >= 4", "investigation >= 5"),
        need("Preasau", "investigation <= 4"),
        need("Pepryae", "release <= 4", "sanctions <= 1"),
    )
    assert reference.sure_score(scenario, (*three, need("Wetreysau", "release >= 5"))) == 1
    fourth = need("Wetreysau", "release >= 5", "condemnation >= 5")
    four = (*three, fourth, need("Snuania", "condemnation <= 4"))
    assert strongest(scenario, four)
    assert reference.sure_score(scenario, four) == 0


def test_the_debrief_names_every_trade_that_was_missed_and_a_wish_that_was_granted(study, sastos):
    def lessons(opening=None, **weaker):
        chair = Chair(study, sastos, 8)
        chair.send(move(chair.text(chair.best | (opening or {}))))
        chair.send(move(chair.text(chair.best)))
        assert chair.finish(chair.best | weaker)["accepted"] == 7
        return lessons_of(chair)

    assert list(lessons()) == ["You found common ground"]
    timid = lessons(humanitarian=3, monitoring=2)
    trades = timid["There were trades to be had"]
    assert "Ogrea would have moved on humanitarian access, and your text had already met" in trades
    assert "Pepryae would have moved on follow-up" in trades
    # Both had been wished for, but a need had given the chair the same cause.
    assert "A wish is not a condition" not in timid
    wish = lessons(condemnation=3)["A wish is not a condition"]
    assert wish.startswith("You gave ground on condemnation, though Ogrua had only")
    assert "A wish is not a condition" not in lessons({"condemnation": 5}, condemnation=3)


def test_the_debrief_blames_only_the_deadlock_that_no_trade_would_end(study, sastos):
    scenario = sastos.scenario
    for seed in range(0, 200, 25):
        needs = [one for one in in_force(drawn(scenario, seed).room) if one.is_need]
        colliding = {one.scale for one in needs if any(map(one.excludes, needs))}
        mendable = {
            s for s in colliding if not strongest(scenario, [n for n in needs if n.scale != s])
        }
        if mendable and colliding - mendable:
            break
    chair = Chair(study, sastos, seed)
    chair.finish({"condemnation": 2}, forecast="impossible")
    [stuck] = colliding - mendable
    label = scenario.rubric.questions[stuck].label.lower()
    assert lessons_of(chair)["You saw that it could not be done"].startswith(
        f"No wording on {label} could"
    )


def test_what_does_not_go_with_drawn_rooms_is_refused(study):
    with pytest.raises(InputError, match="'ask' is for the fixed versions"):
        run_plan(study, players="script/careful", versions="drawn", runs=1, options={"ask": True})
    with pytest.raises(InputError, match="plays only drawn rooms"):
        run_plan(study, players="script/reference", runs=1)
    assert study.runs.all() == []


def test_a_library_that_cannot_give_a_fair_room_is_named(sastos):
    def only_ceilings(data):
        for own in data["rooms"]["members"].values():
            own["positions"] = [one for one in own["positions"] if one["kind"] == "ceiling"]

    loaded = edited(sastos, only_ceilings)
    with pytest.raises(ScenarioError, match="a floor and a ceiling that exclude each other"):
        drawn(loaded.scenario, IMPOSSIBLE)
    assert [one.key for one in loaded.game.unfit(loaded.scenario)] == [("rooms",)]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["tariffs", "embargo", "dimming"])
def test_the_studio_derives_playable_rooms_for_any_crisis(study, name):
    draft = json.loads(load_scenario(name).content)
    before = json.dumps(draft["members"])
    rooms.derive_rooms(draft)
    loaded = restore(json.dumps(draft))
    assert (outlook(draft).faults, json.dumps(draft["members"])) == ([], before)
    scores = [loaded.game.yardsticks(loaded.scenario, seed) for seed in range(50)]
    assert fmean(one["deaf"] for one in scores) < 0.4 < 0.9 < fmean(s["reference"] for s in scores)
    view = Chair(study, loaded, OPEN).send(move("We take note of these events."))
    assert len(view.comments[0].letters) == len(loaded.scenario.members)
    rooms.remove_rooms(draft)
    assert draft == json.loads(load_scenario(name).content)


@pytest.mark.parametrize(
    ("label", "inside"),
    [
        ("UN observers", "UN observers"),
        ("Brund's troops", "Brund's troops"),
        ("Access for the Red Cross", "access for the Red Cross"),
        ("Follow-up", "follow-up"),
    ],
)
def test_a_label_keeps_its_names_and_capitals_inside_a_sentence(label, inside):
    draft = port()
    story.add_scale(draft, label, INQUIRY)
    scenario = scenario_of(draft)
    assert scenario.matter(scenario.rubric.scale_ids[-1]) == inside


def test_the_rooms_follow_every_change_to_a_draft_and_keep_the_authors_words():
    draft = json.loads(load_scenario("strait").content)
    box = next(one for one in boxes_of(draft) if one.label.startswith("Why it wants at most"))
    story.write(draft, box.key, box.text, "Tormesk has its reasons.")

    def reasons():
        found = scenario_of(draft).library.positions()
        return {position.reason: (name, position.holds) for _, name, position in found}

    assert reasons()["Tormesk has its reasons."] == ("Tormesk", "blame <= 1")
    rules.rename_member(draft, "Tormesk", "Varn")
    story.insert_level(draft, "blame", 1, "A hint")
    assert reasons()["Varn has its reasons."] == ("Varn", "blame <= 2")
    story.remove_level(draft, "blame", 1)
    assert reasons()["Varn has its reasons."] == ("Varn", "blame <= 1")
    rules.remove_member(draft, "Maruvia")
    scale = story.add_scale(draft, "Salvage", [("None", ""), ("Some", "We will raise the wreck.")])
    rooms.derive_rooms(draft)
    assert any(holds.startswith(scale) for _, holds in reasons().values())
    story.remove_question(draft, scale)
    assert {name for name, _ in reasons().values()} < {m["name"] for m in draft["members"]} | {""}
    assert not any(holds.startswith(scale) for _, holds in reasons().values())


def test_strait_refuses_a_text_that_names_the_attacker_on_its_own_authority():
    strait = load_scenario("strait")
    toll = "The log of the Kessary Rescue Coordination Centre confirms 31 dead."
    fired = "a Drossian coastguard cutter fired on the ferry."

    def tormesk_accepts(text):
        facts, scenario = strait.scenario.facts_for(3), strait.scenario
        read = phrase_judge(strait).read(scenario.rubric.item("", text, facts, scenario.asked(3)))
        levels = {question: answer.value for question, answer in read.items()}
        return hold_vote(scenario, "possible", levels).members["Tormesk"].accepts

    assert tormesk_accepts(f"{toll} According to that log, {fired}")
    assert not tormesk_accepts(f"{toll} We find that {fired}")
