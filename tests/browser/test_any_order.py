"""Two devices and a workbook, through edits, outages, restarts, wrong clocks and a backup.

The devices run the pages' own saving modules in Chromium, against a real server. Every word typed
is a new one, so each can be looked for at the end.
"""

import json
import re
from collections import defaultdict
from itertools import count
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from annotation.actions.rater import WorklistRequest
from annotation.rating.answering import Answers
from tests.browser.harness import go_back_to
from tests.exchange.test_offline import boxes, opened
from tests.support import add_texts, bring, make_round, rater_desk, seat_desk

DEVICE = Path(__file__).with_name("device.js").read_text().rstrip().removesuffix(";")
DAY = 86_400_000
OPENING = "We the members note these events and urge calm on all sides"

devices, items, levels = st.integers(0, 1), st.integers(0, 1), st.integers(0, 5)
#: The draft, or the note on an item.
texts = st.sampled_from([None, None, 0, 1])


class Device:
    def __init__(self, page, server, who):
        self.page, self.server, self.who = page, server, who
        for role in ("rater", "chair"):
            token = server.link("Someone", role).rpartition("#")[2]
            headers = {"X-Penholder-As": "newcomer"}
            page.request.post(f"{server.url}/api/join", data={"token": token}, headers=headers)
        self.folder = re.search(r"/front/\w+", page.request.get(f"{server.url}/rate").text())[0]
        self.line, self.skew = "up", 0

    def open(self):
        self.page.goto(f"{self.server.url}/_stcore/health")
        self.page.evaluate(DEVICE, {k: vars(self)[k] for k in ("folder", "who", "line", "skew")})

    def do(self, script, *values):
        """The script has `savers` and `values`. Gives its result once the device is at rest."""
        return self.page.evaluate(
            f"""async (values) => {{
              const {{ savers }} = device, result = {script};
              await device.rest();
              return result;
            }}""",
            list(values),
        )

    def connect(self, line):
        self.line = line
        self.do("(device.line = values[0], device.held.splice(0).forEach((go) => go()))", line)

    def wait(self):
        self.do("Object.values(savers).forEach((saver) => saver.flush())")

    def shown(self, page, slot):
        script = "[savers[values[0]].fields(values[1]), savers[values[0]].others(values[1])]"
        return self.do(script, page, slot)

    def change(self, page, slot, edits, **how):
        label = {"about": "", "prose": ["draft", "comment"]}
        how["blank"] = {"draft": OPENING}
        self.do("savers[values[0]].change(...values.slice(1))", page, slot, edits, label, how)

    def refused(self):
        return self.do("Object.values(savers).flatMap((one) => one.refused.map(device.inWords))")


class Work(RuleBasedStateMachine):
    """`owed` are the words and answers that the person gave, and has not since seen and changed."""

    def __init__(self, world):
        super().__init__()
        self.study, self.server, self.devices = world.study, world.server, world.devices
        go_back_to(world.begun, self.study.path)
        self.world, self.backup, self.restarts = world, world.invited, 0
        for device in self.devices:
            device.page.evaluate("localStorage.clear()")
            device.line, device.skew = "up", 0
            device.open()
        self.cells = [cell for cell, _ in boxes(world.book)][:2]
        for cell in self.cells:
            cell.value = cell.offset(0, 1).value = None
        self.slots = ["/".join(c.offset(0, -2).value.split(":")[1:4:2]) for c in self.cells]
        self.words, self.owed, self.answers_owed = count(), set(), defaultdict(set)
        self.given, self.replaced, self.standing = defaultdict(set), defaultdict(set), {}

    def place(self, text):
        return (
            ("chair", self.world.draft, "draft")
            if text is None
            else ("rate", self.slots[text], "comment")
        )

    def retyped(self, before, at, deleted):
        words, new = before.split(), f"word{next(self.words)}"
        at %= len(words) + 1
        self.owed = self.owed - set(words[at : at + deleted]) | {new}
        return " ".join([*words[:at], new, *words[at + deleted :]])

    def answered(self, slot, seen, value):
        self.replaced[slot] |= set(seen)
        self.answers_owed[slot] = self.answers_owed[slot] - set(seen) | {value} - {""}
        self.given[slot].add(value)

    @rule(
        n=devices, text=texts, at=st.integers(0, 20), deleted=st.integers(0, 1), pause=st.booleans()
    )
    def type_a_word(self, n, text, at, deleted, pause):
        page, slot, name = self.place(text)
        before = self.devices[n].shown(page, slot)[0].get(name, OPENING * (text is None))
        self.devices[n].change(page, slot, {name: self.retyped(before, at, deleted)}, typing=True)
        if pause:
            self.devices[n].wait()

    @rule(n=devices, forecast=st.sampled_from(["likely", "impossible"]))
    def forecast(self, n, forecast):
        self.devices[n].change("chair", self.world.draft, {"forecast": forecast})

    @rule(n=devices, item=items, level=st.one_of(levels.map(str), st.just("")))
    def answer_or_undo(self, n, item, level):
        slot = self.slots[item]
        self.answered(slot, [self.devices[n].shown("rate", slot)[0].get("answer", "")], level)
        self.devices[n].change("rate", slot, {"answer": level})

    @rule(n=devices, text=texts, which=st.integers(0, 2))
    def choose(self, n, text, which):
        page, slot, _ = self.place(text)
        fields, others = self.devices[n].shown(page, slot)
        for name, rivals in others.items():
            values = [fields.get(name, ""), *rivals]
            chosen = values[which % len(values)]
            if name == "answer":
                self.answered(slot, values, chosen)
            self.owed -= set(" ".join(values).split()) - set(chosen.split())
            self.devices[n].change(page, slot, {name: chosen}, choosing=True)

    @rule(item=items, level=levels, noting=st.booleans(), sent=st.booleans())
    def fill_in_the_workbook(self, item, level, noting, sent):
        cell, note = self.cells[item], self.cells[item].offset(0, 1)
        self.answered(self.slots[item], [str(cell.value)], str(level))
        cell.value = level
        if noting:
            note.value = self.retyped(note.value or "", 0, 0)
        if sent:
            self.send_the_workbook()

    def send_the_workbook(self):
        self.world.book.properties.revision = str(next(self.words))  # As any program's saving does.
        self.world.book.save(path := self.study.path.with_name("back.xlsx"))
        bring(self.study, path)

    @rule(n=devices, line=st.sampled_from(["up", "down", "deaf", "slow"]))
    def line_changes(self, n, line):
        self.devices[n].connect(line)

    @rule(n=devices)
    def time_passes(self, n):
        self.devices[n].wait()

    @rule(n=devices, skew=st.sampled_from([-DAY, 0, DAY]))
    def device_restarts(self, n, skew):
        self.devices[n].skew = skew
        self.devices[n].open()

    @precondition(lambda self: self.restarts == 0 and len(self.owed) > 4)
    @rule()
    def server_is_killed(self):
        self.restarts += 1
        self.server.kill()
        self.devices[0].wait()
        self.server.start()

    @rule()
    def back_up(self):
        self.backup = self.study.back_up(self.study.path.parent)

    @rule()
    def restore(self):
        """Until one is made, the backup is from before the person began."""
        go_back_to(self.backup, self.study.path)
        self.standing = {}

    @invariant()
    def no_answer_is_made_up_or_replaced_unseen(self):
        answers = Answers(self.study, self.world.who)
        for slot in (s for s in self.slots if self.study.tasks.get(s.partition("/")[0])):
            before, now = self.standing.get(slot, ""), answers.read(slot)["answer"]
            assert now in {"", *self.given[slot]}
            assert before in {"", now, *self.replaced[slot]}
            self.standing[slot] = now

    def teardown(self):
        self.send_the_workbook()
        for device in self.devices * 2:
            device.connect("up")
            device.wait()
        who, answers = self.world.who, Answers(self.study, self.world.who)
        found = [text for device in self.devices for text in device.refused()]
        for page, slot, _ in map(self.place, [None, 0, 1]):
            run = slot.partition("/")[0]
            if page == "rate" and not self.study.tasks.get(run):
                assert not self.answers_owed[slot]
                continue
            fields = (
                answers.read(slot) if page == "rate" else self.study.runs.unsent(run, "chair", 0)
            )
            rivals = self.study.changes.rivals(who, slot)
            found.append(json.dumps([fields, rivals]))
            assert self.answers_owed[slot] <= {fields.get("answer"), *rivals.get("answer", ())}
            for device in self.devices if fields else ():
                shown, others = device.shown(page, slot)
                for name in (name for name in fields if fields[name]):
                    on_screen = {shown.get(name), *others.get(name, ())}
                    assert on_screen == {fields[name], *rivals.get(name, ())}
        assert self.owed <= set(re.findall(r"word\d+", " ".join(found)))


class World:
    def __init__(self, study, server, new_page, sastos):
        add_texts(study, sastos, "We note it.\n\nWe deplore it.\n\nWe condemn it.")
        make_round(study, questions=["condemnation"], raters=1)
        seat, desk = seat_desk(study, "Someone"), rater_desk(study, "Someone")
        self.study, self.server, self.who = study, server, desk.holder().pseudonym
        self.devices = [Device(new_page(), server, self.who) for _ in range(2)]
        self.invited = study.back_up(study.path.with_name("invited.db"))
        self.draft = f"{seat.begin().run}/0"
        desk.worklist(WorklistRequest(anyway=True))
        self.book = opened(study, "Someone")
        self.begun = study.back_up(study.path.with_name("begun.db"))
        for device in self.devices:
            device.open()


def test_every_word_and_answer_is_in_the_study_or_offered_to_its_author(
    study, server, new_page, sastos
):
    world = World(study, server, new_page, sastos)
    trial = settings(max_examples=25, stateful_step_count=40)
    run_state_machine_as_test(lambda: Work(world), settings=trial)
