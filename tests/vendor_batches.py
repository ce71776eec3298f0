"""The batch interfaces of Anthropic, Google and OpenAI, for the loopback server."""

import json
import re
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tests.vendor_server import Request, Response

_GRPC = {400: 3, 429: 8}


@dataclass
class Job:
    id: str
    provider: str
    #: OpenAI's metadata, or Google's display name.
    label: Any
    #: By custom id. None stands for a request that expired.
    results: dict[str, "Response | None"]
    takes: float
    made: float = field(default_factory=time.time)
    #: The code with which OpenAI fails it as a whole.
    failure: str | None = None
    is_cancelled: bool = False
    #: A change to what is shown of it.
    edit: Callable[[dict[str, Any]], dict[str, Any]] = dict

    def cancel(self, answered: int = 0) -> None:
        """End it now, as someone does on the provider's site."""
        self.is_cancelled, self.takes = True, 0
        self.results |= dict.fromkeys(list(self.results)[answered:])


class BatchDesk:
    def __init__(self, answer: Callable[[str, str, dict[str, Any]], "Response"]) -> None:
        self.jobs: list[Job] = []
        #: The seconds that a new job takes. Lowering it hurries those that were taken before.
        self.takes = 0.0
        #: Whether a request, by its number among all that were submitted, is left to expire.
        self.expires: Callable[[int], bool] = lambda _: False
        #: For a job of so many requests: a status and body in place of taking it, or None.
        self.refuses: Callable[[int], tuple[int, Any] | None] = lambda _: None
        #: Called once a job is taken. If it gives True, the connection drops before the reply.
        self.on_taken: Callable[[Job], bool | None] = lambda _: None
        #: OpenAI fails a job that has more requests than this.
        self.queue = 50_000
        self.submitted = 0
        #: A status and body in place of taking a file.
        self.refuses_files: tuple[int, Any] | None = None
        self._answer = answer
        self._files: dict[str, list[Any]] = {}

    def handle(self, request: "Request", url: str) -> tuple[int, Any]:
        """A status of 0 drops the connection."""
        path, provider = request.path.partition("?")[0], request.provider
        if path.endswith("/files"):
            if self.refuses_files:
                return self.refuses_files
            name = f"file-{len(self._files)}"
            self._files[name] = list(map(json.loads, re.findall(rb"(?m)^\{.*\}$", request.raw)))
            return 200, {"id": name, "object": "file"}
        if request.method == "POST":
            return self._take(request, url)
        if path.endswith("/batches"):
            listed = [self._shown(j, url) for j in reversed(self.jobs) if j.provider == provider]
            key = "operations" if provider == "google" else "data"
            return 200, {key: listed, "has_more": False}
        job = next((job for job in self.jobs if job.id in re.split("[/.]", path)), None)
        if job is None:
            return 404, {"error": {"code": 404, "message": "No such batch."}}
        if path.endswith(("/results", "/content")):
            return 200, "".join(json.dumps(line) + "\n" for line in _lines(job, path))
        return 200, job.edit(self._shown(job, url))

    def _take(self, request: "Request", url: str) -> tuple[int, Any]:
        body, provider, label, model = request.body, request.provider, None, ""
        if provider == "anthropic":
            asked = [(one["custom_id"], one["params"]) for one in body["requests"]]
        elif provider == "openai":
            asked = [(one["custom_id"], one["body"]) for one in self._files[body["input_file_id"]]]
            label = body["metadata"]
        else:
            inlined = body["batch"]["inputConfig"]["requests"]["requests"]
            asked = [(one["metadata"]["key"], one["request"]) for one in inlined]
            label, model = body["batch"]["displayName"], request.model
        names = {
            name
            for name, one in asked
            if re.fullmatch(r"[\w-]{1,64}", name) and not one.get("stream")
        }
        if len(names) != len(asked):
            return 400, {"error": {"code": 400, "message": "A request cannot be in a batch."}}
        if refusal := self.refuses(len(asked)):
            return refusal
        job = Job(f"job{self.submitted}x{len(self.jobs)}", provider, label, {}, self.takes)
        self.jobs.append(job)
        if provider == "openai" and len(asked) > self.queue:
            job.failure, asked = "token_limit_exceeded", []
        for name, one in asked:
            expired = self.expires(self.submitted)
            job.results[name] = None if expired else self._answer(provider, model, one)
            self.submitted += 1
        return (0, None) if self.on_taken(job) else (200, self._shown(job, url, new=True))

    def _shown(self, job: Job, url: str, *, new: bool = False) -> dict[str, Any]:
        ended = not new and time.time() >= job.made + min(job.takes, self.takes)
        expired = None in job.results.values()
        if job.provider == "anthropic":
            counts = dict.fromkeys(["processing", "succeeded", "errored", "canceled", "expired"], 0)
            return {
                "id": job.id,
                "created_at": datetime.fromtimestamp(job.made, UTC).isoformat(),
                "processing_status": "ended" if ended else "in_progress",
                "request_counts": counts
                | {"succeeded" if ended else "processing": len(job.results)},
                "results_url": f"{url}/anthropic/v1/messages/batches/{job.id}/results"
                if ended
                else None,
            }
        if job.provider == "openai":
            shown = {"id": job.id, "created_at": int(job.made), "metadata": job.label}
            if ended and job.failure:
                errors = {
                    "data": [{"code": job.failure, "message": "Enqueued token limit reached"}]
                }
                return shown | {"status": "failed", "errors": errors}
            files = {"output_file_id": f"{job.id}.out", "error_file_id": f"{job.id}.err"}
            status = "cancelled" if job.is_cancelled else "expired" if expired else "completed"
            return shown | ({"status": status, **files} if ended else {"status": "in_progress"})
        state = "RUNNING" if not ended else "SUCCEEDED" if any(job.results.values()) else "EXPIRED"
        state = "CANCELLED" if ended and job.is_cancelled else state
        metadata = {"displayName": job.label, "state": f"BATCH_STATE_{state}"}
        if state == "SUCCEEDED":
            metadata["output"] = {"inlinedResponses": {"inlinedResponses": _lines(job, "")}}
        return {"name": f"batches/{job.id}", "metadata": metadata}


def _lines(job: Job, path: str) -> list[Any]:
    """Not in the order in which they were asked. OpenAI keeps failures in a file of their own."""
    return [
        _line(job, name, response)
        for name, response in reversed(job.results.items())
        if job.provider != "openai" or (".out" in path) == bool(response and response.status == 200)
    ]


def _line(job: Job, name: str, response: "Response | None") -> dict[str, Any]:
    provider = job.provider
    status, body = (response.status, response.body) if response else (0, None)
    if provider == "anthropic":
        result = {
            0: {"type": "canceled" if job.is_cancelled else "expired"},
            200: {"type": "succeeded", "message": body},
        }
        return {"custom_id": name, "result": result.get(status, {"type": "errored", "error": body})}
    if provider == "openai":
        given = {"response": {"status_code": status, "body": body}}
        code = "batch_cancelled" if job.is_cancelled else "batch_expired"
        return {"custom_id": name, **(given if status else {"error": {"code": code}})}
    if status == 200:
        return {"metadata": {"key": name}, "response": body}
    error = {"code": _GRPC.get(status, 4), "message": str(body or "Deadline exceeded")}
    return {"metadata": {"key": name}, "error": error}
