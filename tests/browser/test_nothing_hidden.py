"""Record everything that a browser is sent, and look in it for what it must not know."""

import json
import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.harness import (
    begin_rating,
    button,
    declare,
    rate_everything,
    send_draft,
    visit,
)
from tests.support import DRAFTS, give, rater_desk, scripted_runs, seat_person


class Wire:
    """Every HTTP response, headers included, and every WebSocket frame that reaches a page."""

    def __init__(self, page, server):
        self.server, self.hosts = server, set()
        self.requests, self.bodies, self.frames = [], [], []
        self.watch(page)

    def watch(self, page):
        page.on("request", lambda request: self.hosts.add(urlsplit(request.url).netloc))
        page.on("requestfinished", lambda request: self.requests.append(request))
        page.on("websocket", lambda ws: ws.on("framereceived", lambda f: self.frames.append(f)))
        return page

    def collect(self):
        while self.requests:
            response = self.requests.pop(0).response()
            # The browser keeps no body of the joining page, which has left by now.
            gone = 300 <= response.status < 400 or urlsplit(response.url).path.endswith("/join")
            body = b"{}" if gone else response.body()
            self.bodies.append((response.url, str(response.all_headers()).encode(), body))

    def found(self, secrets, words=()):
        """Streamlit's own bundles are searched for secrets, but not for ordinary words."""
        self.collect()
        assert self.bodies
        assert self.hosts - {""} == {f"localhost:{self.server.port}"}
        frames = [frame if isinstance(frame, bytes) else frame.encode() for frame in self.frames]
        ours = b"\n".join(
            [*frames, *(h + b for url, h, b in self.bodies if not is_streamlits(url))]
        )
        everything = b"\n".join([ours, *(h + b for _, h, b in self.bodies)])
        return {
            *(secret for secret in secrets if secret.encode() in everything),
            *(word for word in words if re.search(word.encode(), ours)),
        }

    def replies(self):
        self.collect()
        return [json.loads(body) for url, _, body in self.bodies if "/api/" in url]


def reopened(page, wire):
    """A reload, in a new tab: the browser forgets the responses of a page that it has left."""
    again = wire.watch(page.context.new_page())
    again.goto(page.url)
    return again


def keys_in(value):
    if isinstance(value, dict):
        return {*value, *keys_in(list(value.values()))}
    return {key for part in value for key in keys_in(part)} if isinstance(value, list) else set()


def rules_of(scenario):
    members = [member for version in scenario.versions for member in scenario.members_in(version)]
    return {
        *(text for member in members for r in member.rules for text in (str(r.holds), r.needs)),
        *(member.motive for member in members),
        *(version.epilogue[:40] for version in scenario.versions.values()),
    }


@pytest.mark.parametrize("version", ["possible", "impossible"])
def test_a_chair_is_sent_no_scale_score_rule_or_version(server, new_page, study, sastos, version):
    link = server.link("Chair", "chair")
    run = seat_person(study, "Chair", version)
    page = new_page()
    wire = Wire(page, server)
    page.goto(link)
    send_draft(page, 1, "We note the violence.")
    assert not wire.found(["second shooting", "150 dead"])
    send_draft(page, 2, DRAFTS[1])
    page.get_by_role("tab", name="Tracked changes").click()
    expect(page.get_by_text("Nothing is changed yet")).to_be_visible()
    page = wire.watch(page.context.new_page())
    page.goto(link)
    expect(page.get_by_text("There has been a second shooting")).to_be_visible()

    questions = sastos.scenario.rubric.questions.values()
    secrets = {
        *rules_of(sastos.scenario),
        *(q.ask for q in questions),
        str(run.terms.seed),
        run.scenario_hash[:8],
    }
    # The chair's own words come back to the page.
    ids = [q.id for q in questions if q.id not in " ".join(DRAFTS)]
    words = [*ids, '"possible"', '"impossible"', "passes_by", "red_line"]
    assert wire.found(secrets, words) == set()
    assert {key for key in keys_in(wire.replies()) if not key.isdigit()} - {"sent"} <= {
        "title", "practice_judge", "run", "follows", "to_move", "stage", "view", "progress",
        "sent_after", "game", "lost", "latest", "slots", "slot", "rivals", "refused", "stance",
        "stalled", "consent", "warm_up", "practice", "debriefs", "may_ask", "asking", "question",
        "affordable", "reticent", "results", "background", "at", "newest", "forecast_as_sent",
        "answer", "probability", "percent", "cases", "cases_left", "publication", "publishes",
        "revision", "fields", "mandate", "drafts", "submissions", "comments", "result", "draft",
        "changes", "issues", "forecast", "reasons", "update", "letters", "member", "status", "text",
        "consultations", "consultations_left", "procedure", "members",
    }  # fmt: skip

    # The search can find things: once the vote is over, the chair is told how matters stood.
    send_draft(page, 3, DRAFTS[2])
    assert wire.found(secrets, words) == set()
    declare(page)
    assert sastos.scenario.versions[version].epilogue[:40] in wire.found(secrets)


def test_a_rater_is_sent_no_author_score_or_other_answer(server, new_page, study, sastos):
    [play] = scripted_runs(study, sastos, "no-toll", queue=True)
    other = rater_desk(study, "A colleague")
    for sheet in other.worklist().sheets:
        give(other, sheet, value=1, comment="A colleague's view")
    page = new_page()
    wire = Wire(page, server)
    link = server.link("Rater", "rater")
    begin_rating(page, link)
    rate_everything(page, lambda *_: 0)
    page = wire.watch(page.context.new_page())
    page.goto(link)
    button(page, "Back").click()
    expect(page.locator("button.level").first).to_have_attribute("aria-pressed", "true")

    secrets = {
        *rules_of(sastos.scenario),
        "script/no-toll",
        "A colleague",
        other.holder().pseudonym,
        play.run.id,
        play.state.submissions[-1].reasons,
        *(hidden for item in study.items.all() for hidden in (item.id, item.text_id)),
    }
    words = ["phrases", "no-toll", r"draft-\d", r"\bpossible\W+(version|·)", '"possible"']
    assert wire.found(secrets, words) == set()
    sheets = [sheet for reply in wire.replies() for sheet in reply.get("sheets", [])]
    sent = [answer for sheet in sheets for answer in sheet.pop("answers").values()]
    sent += [slot["fields"] for reply in wire.replies() for slot in reply.get("slots", [])]
    assert {tuple(answer.values()) for answer in sent} == {("0", "", "", "")}
    assert keys_in(sheets) <= {
        *("languages", "asked", "as_written", "scenario", "by_model"),
        "item", "id", "text", "start", "stop", "facts", "update", "background", "known",
        "questions", "kind", "label", "ask", "guide", "levels", "wording", "example", "rulings",
        "precedents", "lesson", "familiar", "sentences", "source", "first",
    }  # fmt: skip

    # The search can find things, in WebSocket frames too: a researcher is sent them.
    researcher = new_page()
    control = Wire(researcher, server)
    researcher.goto(server.link("Researcher", "researcher"))
    visit(researcher, "results")
    expect(researcher.get_by_text("script/no-toll").first).to_be_visible()
    assert control.found(secrets, words) >= {"script/no-toll", "phrases"}


def is_streamlits(url):
    return "/static/" in url and "/front/" not in url
