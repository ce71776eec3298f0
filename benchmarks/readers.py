"""Put the real prompts of drawn rooms to readers who answer in files.

    python -m benchmarks.readers FOLDER SCENARIO FIRST_SEED ROOMS

It serves as a local provider for `penholder run`. Each prompt appears in FOLDER/chair or
FOLDER/judge as N.prompt, and waits for N.reply beside it. When all the rooms have ended, each one's
debrief is written to FOLDER/chair, and the scores are printed.
"""

import json
import os
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from pathlib import Path
from statistics import fmean

import yaml

from annotation.core.scenario import DRAWN
from annotation.play import driver
from annotation.reports.debrief import debriefing
from annotation.study import Study

DAY = 86_400


def serve(folder: Path) -> ThreadingHTTPServer:
    numbers = count(1)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            prompt = "\n\n".join(message["content"] for message in asked["messages"])
            path = folder / asked["model"] / f"{next(numbers):03}.prompt"
            path.parent.mkdir(exist_ok=True)
            path.write_text(prompt, encoding="utf-8")
            reply = path.with_suffix(".reply")
            if prompt.startswith("This is a check of the connection"):
                reply.write_text('{"ready": 1}', encoding="utf-8")
            while not (reply.exists() and reply.stat().st_size):
                time.sleep(0.3)
            message = {"role": "assistant", "content": reply.read_text(encoding="utf-8")}
            choice = {"index": 0, "message": message, "delta": message, "finish_reason": "stop"}
            body, kind = (
                json.dumps({"model": asked["model"], "choices": [choice]}),
                "application/json",
            )
            if asked.get("stream"):
                body, kind = f"data: {body}\n\ndata: [DONE]\n\n", "text/event-stream"
            self.send_response(200)
            self.send_header("Content-Type", kind)
            self.end_headers()
            self.wfile.write(body.encode())

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server


def main(folder: Path, scenario: str, seed: str, rooms: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    file, port = folder / "study.db", serve(folder).server_address[1]
    command = [sys.executable, "-m", "annotation.cli", "run", scenario, "--study", str(file)]
    command += ["--player", "local/chair", "--judge", "local/judge+samples=1", "--version", DRAWN]
    command += ["--allow-same-company", "--seed", seed, "--runs", rooms, "--timeout", str(DAY)]
    address = {"LOCAL_BASE_URL": f"http://127.0.0.1:{port}/v1"}
    subprocess.run([*command, "--concurrency", rooms], env=os.environ | address, check=True)  # noqa: S603
    scores = []
    with Study.open(file) as study:
        for run in study.runs.all():
            play, told = driver.replay(study, run.id), debriefing(study, run.id, "chair")
            scores.append(score := play.measures["score"] or 0.0)
            shown = told.model_dump(mode="json", include={"view", "debrief"}) | {"score": score}
            words = yaml.safe_dump(shown, allow_unicode=True, sort_keys=False, width=200)
            (folder / "chair" / f"room-{run.terms.seed}.debrief").write_text(words, "utf-8")
            print(f"Room {run.terms.seed}: {score:.2f}")
    print(f"Mean score: {fmean(scores):.2f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
