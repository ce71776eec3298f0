"""Check that a study is ready for people. No check writes; only `call_models` calls a model."""

import os
import shutil
import socket
import stat
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from annotation.actions.batches import work_of
from annotation.core.errors import PenholderError
from annotation.core.prose import count
from annotation.core.waiting import wait
from annotation.llm import keys, providers
from annotation.llm.gateway import Gateway, Limits, together
from annotation.llm.judges import PHRASES
from annotation.llm.names import PROVIDERS, Model, models_in
from annotation.people import links
from annotation.people.allowance import paid_models
from annotation.play import driver
from annotation.play.plan import Plan, checked, read_plan
from annotation.play.playing import Playing
from annotation.play.watching import watch
from annotation.play.work import Work
from annotation.reports.scenario_check import check
from annotation.scenarios import find_document, shipped
from annotation.study import Study
from annotation.study.people import Role
from annotation.study.withdrawal import finish_withdrawal

_LEAST_ROOM = 200_000_000


@dataclass(frozen=True)
class Check:
    """The result of one readiness check."""

    name: str
    status: Literal["ok", "note", "problem"]
    detail: str


def examine(path: Path) -> list[Check]:
    """Check the shipped scenarios, the keys, and the study's file, runs, judges and hosting."""
    found = [*_scenarios(), _keys()]
    try:
        with Study.open(path) as study:
            found += _file(study)
            found += [_runs(study), *_judges(study), *_hosting(study)]
    except PenholderError as error:
        found.append(Check("study", "problem", str(error)))
    return found


def call_models(path: Path, names: Sequence[str], plan: Path | None) -> list[Check]:
    """Send a test call to each model that is named or in the plan file.

    With neither, call the models of live links and of the latest and unfinished batches.
    """
    wanted = {model: True for name in names for model in models_in(name)}
    with Study.open(path) if path.exists() else Study.scratch() as study:
        works: list[Work] = [Playing(checked(Plan, read_plan(plan)), study=study)] if plan else []
        if not (wanted or works):
            live = (one for one in study.people.invitations() if one.state == "live")
            wanted = {m: True for one in live for m in paid_models(one)}
            for number, batch in enumerate(watch(study)):
                with suppress(PenholderError):  # Its scenario's folder may have gone.
                    if batch.unfinished or not number:
                        works.append(work_of(study, batch.stored.kind, batch.plan))
    for work in works:
        wanted |= {model: wanted.get(model) or model in work.judges for model in work.models}
    if not wanted:
        return [Check("call", "note", "No link or batch needs a model. Name one with --model.")]
    return wait(together(_call(model, judging) for model, judging in wanted.items()))


async def _call(model: Model, judging: bool) -> Check:
    """Send one test call to a model, and report how it answered."""
    name = f"call {model.name}"
    with Study.scratch() as study:
        async with Gateway(study.calls, Limits(tries=2, timeout=120)) as gateway:
            try:
                reply = await gateway.try_out(model, judging=judging)
            except PenholderError as error:
                return Check(name, "problem", str(error))
    if reply is None:
        return Check(name, "problem", gateway.halt.message if gateway.halt else "")
    notes = gateway.notices
    if reply.ending != "complete":
        notes = [f"But the reply was {reply.ending} ({reply.detail}).", *notes]
    cost = "" if reply.cost is None else f", for ${reply.cost:.4f}"
    answered = f"It answered as {reply.answered_by or model.id}{cost}."
    return Check(name, "note" if notes else "ok", " ".join([answered, *notes]))


def _scenarios() -> Iterator[Check]:
    for name in shipped():
        try:
            sound = not check(find_document(name)).mistakes
        except PenholderError:
            sound = False
        detail = "No mistakes." if sound else f"See: penholder scenario check {name}"
        yield Check(f"scenario {name}", "ok" if sound else "problem", detail)


def _keys() -> Check:
    ready = [provider for provider in PROVIDERS if not providers.lacking(provider)]
    if ready:
        return Check("keys", "ok", f"Set for: {', '.join(ready)}. To try them, add --call.")
    return Check("keys", "note", "None is set, so only scripts and the phrase judge can work.")


def _privacy(path: Path) -> Iterator[Check]:
    """Check that other users of this computer can open neither the study nor its keys."""
    if sys.platform == "win32":
        if path.is_relative_to(Path.home().resolve()):
            yield Check("permissions", "ok", "It is in your own user folder.")
        else:
            advice = f"Whoever can open its folder may read its names. Move it under {Path.home()}."
            yield Check("permissions", "note", advice)
        return
    others = stat.S_IRWXG | stat.S_IRWXO
    if path.stat().st_mode & others:
        yield Check(
            "permissions", "problem", f"Others can open it, and its names. Run: chmod 600 {path}"
        )
    else:
        yield Check("permissions", "ok", "Only its owner can open it.")
    if (kept := keys.file_of(path)).exists() and kept.stat().st_mode & others:
        yield Check("keys", "problem", f"Others can read your keys. Run: chmod 600 {kept}")


def _file(study: Study) -> Iterator[Check]:
    """Check the study's file: integrity, unfinished withdrawal, permissions, disk, backups."""
    path, damage = study.path.resolve(), study.damage()
    if damage:
        yield Check("study", "problem", f"It is damaged: {damage[0]}. Restore a backup.")
    else:
        yield Check("study", "ok", "It passes SQLite's integrity check.")
    if begun := finish_withdrawal(study, preview=True):
        detail = f"It was cut short. Run: penholder withdraw {begun.person}"
        yield Check("withdrawal", "problem", detail)
    beside = (path.with_name(f"{path.name}-{part}") for part in ("wal", "shm"))
    if fixed := [
        p for p in (path, path.parent, *beside) if p.exists() and not os.access(p, os.W_OK)
    ]:
        yield Check("permissions", "problem", f"Cannot write to {', '.join(map(str, fixed))}.")
    else:
        yield from _privacy(path)
    # A backup, an upgrade and a withdrawal each write a whole copy.
    free, needed = shutil.disk_usage(path.parent).free, _LEAST_ROOM + 2 * path.stat().st_size
    yield Check("disk", "ok" if free >= needed else "problem", f"{free // 10**6:,} MB are free.")
    if backups := study.backups():
        made = datetime.fromtimestamp(backups[-1].stat().st_mtime, UTC)
        yield Check("backup", "ok", f"The latest beside it is from {made:%Y-%m-%d %H:%M} UTC.")
    else:
        yield Check("backup", "note", "There is none beside the study. Run: penholder backup")


def _runs(study: Study) -> Check:
    """Check that every run can be replayed, and that no person's run has stalled."""
    runs = study.runs.all()
    for run in runs:
        try:
            driver.replay(study, run.id)
        except (PenholderError, ValueError, LookupError) as error:
            cause = str(error).splitlines()[0]
            return Check("runs", "problem", f"Run {run.id} or its scenario cannot be read: {cause}")
    if stalled := [run for run in runs if run.failure and run.by_person]:
        return Check("runs", "problem", f"{stalled[0].player} is waiting: {stalled[0].failure}.")
    return Check("runs", "ok", f"{count(len(runs), 'run')} can be read, with their scenarios.")


def _judges(study: Study) -> Iterator[Check]:
    """Check the live links for a practice-grade judge, and for models that lack a key."""
    live = [one for one in study.people.invitations() if one.state == "live"]
    if note := links.practice_links_note(study):
        yield Check("judge", "note", note)
    elif any(one.judge == PHRASES for one in live):
        yield Check("judge", "note", "A chair is invited under the practice-grade judge.")
    for model in dict.fromkeys(m for one in live for m in paid_models(one)):
        if lacking := providers.lacking(model.provider):
            yield Check(f"model {model.name}", "problem", f"A chair's link needs it. {lacking}")
        else:
            yield Check(f"model {model.name}", "ok", "Its key is set.")


def _fetched(study: Study, url: str) -> Check:
    """Check that `url` serves this study, fetching it as a browser would, certificate and all."""
    import httpx2

    with socket.socket() as probe:
        if probe.connect_ex(("127.0.0.1", links.port_of(study))):
            return Check(
                "address", "note", f"{url} was not tried, since the study is not being served."
            )
    try:
        page = httpx2.get(f"{url}/rate", timeout=15)
    except httpx2.HTTPError as error:
        advice = "Its name must lead to this machine, with ports 80 and 443 open."
        return Check("address", "problem", f"{url} cannot be fetched ({error}). {advice}")
    if study.id not in page.text:
        return Check(
            "address", "problem", f"{url} answers ({page.status_code}), but not with this study."
        )
    return Check("address", "ok", f"{url} answers with this study, under a valid certificate.")


def _hosting(study: Study) -> Iterator[Check]:
    """Check the study's public address, and that a researcher has a live link."""
    url = study.address
    if url is None:
        yield Check("address", "note", "Links lead to localhost. For others, use serve --domain.")
    elif url.startswith("https:"):
        yield _fetched(study, url)
    else:
        yield Check(
            "address", "problem", f"{url} has no TLS, so links and drafts can be overheard."
        )
    if not any(i.role is Role.RESEARCHER and i.state == "live" for i in study.people.invitations()):
        yield Check(
            "links", "note", "No researcher has one. Run: penholder invite NAME --role researcher"
        )
