"""Commands that put a study online: `demo`, `serve` and `service`."""

import getpass
import os
import re
import runpy
import shlex
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated
from urllib.parse import urlsplit

import typer

from annotation.cli.common import STUDY, AsJson, StudyFile, print_json, reply, tell
from annotation.core.errors import InputError, StudyError
from annotation.core.files import HOME, STUDY_VARIABLE, save

_HOST, _PORT = "127.0.0.1", 8501
_WEB_PORTS = (443, 80)
_NO_CADDY = (
    "Serving under a domain needs Caddy, which gets its certificate. Install it, and run this "
    "again. On Debian or Ubuntu: sudo apt install caddy, and then sudo systemctl disable --now "
    "caddy, since Penholder runs its own. On macOS: brew install caddy."
)
_DOMAIN = re.compile(
    r"(?:[a-z0-9](?:[a-z0-9-]*[a-z0-9])?\.)*[a-z](?:[a-z0-9-]*[a-z0-9])?(?::(\d{1,5}))?"
)

Port = Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")]
Domain = Annotated[
    str | None, typer.Option(help="Such as study.example.org. Caddy serves it, with TLS.")
]
YourName = Annotated[
    str | None,
    typer.Option(
        "--as", metavar="NAME", help="Print a researcher's link, in place of any that they had."
    ),
]


def demo(
    serve: Annotated[bool, typer.Option(help="Serve the study once it is made.")] = True,
    port: Port = _PORT,
    study: StudyFile = Path("demo.db"),
    as_json: AsJson = False,
) -> None:
    """Make a demo study, print a link for each role, and serve it."""
    from annotation.actions.demo import make_demo
    from annotation.study import Study

    if serve:
        _require_free(_HOST, port)
    with Study.open(study, create=True) as opened:
        made = make_demo(opened, f"http://localhost:{port}")
    if as_json:
        print_json(vars(made))
    else:
        print(f"The demo is in {study}: scripted runs, a practice-grade judge, no people yet.\n")
        for role, link in made.links.items():
            print(f"  {role:<10}  {link}")
        print("\nOpen the researcher's link first. It leads to a whole study, simulated.")
        print("To play another game, open one of these in place of the chair's link:\n")
        for game, link in made.games.items():
            print(f"  {game:<10}  {link}")
        print(flush=True)
    if serve:
        _serve(study, _HOST, port)
    else:
        tell(f"To serve it: penholder serve --study {study} --port {port}")


def serve(
    name: YourName = None,
    domain: Domain = None,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = _HOST,
    port: Port = _PORT,
    url: Annotated[
        str | None,
        typer.Option(help="The public address of a proxy of your own. It is remembered."),
    ] = None,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Serve a study until Ctrl-C."""
    if domain and (url or host != _HOST):
        raise InputError("With --domain, Caddy is the way in. Leave out --url and --host.")
    domain = domain and _checked(domain)
    _require_free(host, port)
    if domain:
        _require_open(domain)
    url, link = _prepare(study, f"https://{domain}" if domain else url, port, name)
    if as_json:
        print_json({"host": host, "port": port, "url": url} | ({"link": link} if link else {}))
    elif link:
        print(f"Open your link, and keep it to yourself:\n\n  {link}\n", flush=True)
    _serve(study, host, port, url, domain)


def _prepare(
    study: Path, url: str | None, port: int, name: str | None
) -> tuple[str | None, str | None]:
    """Store a study's address and port. Return the address, and a link for researcher `name`."""
    from annotation.actions.people import own_link
    from annotation.people import links
    from annotation.study import Study

    url = url and links.check_address(url)
    with Study.open(study, create=True) as opened:
        if url and url != opened.address:
            links.set_address(opened, url)
        with suppress(StudyError):  # A study that cannot be written to can still be read.
            links.set_port(opened, port)
        link = own_link(opened, name) if name else None
        if not opened.people.invitations():
            tell('Nobody is invited yet. For your own link, add: --as "Your name"')
        return opened.address, link


def _checked(domain: str) -> str:
    """Return a domain in its plain form. Refuse a bad one, or a machine that cannot run Caddy."""
    if sys.platform == "win32":
        raise InputError(
            "Serving under a domain needs Linux or macOS. Behind a proxy of your own, give --url."
        )
    domain = domain.strip().lower().removeprefix("https://").removeprefix("http://").rstrip("/.")
    if not (found := _DOMAIN.fullmatch(domain)) or not 0 < int(found[1] or 443) < 2**16:
        raise InputError(f"'{domain}' is not a domain such as study.example.org.")
    if not shutil.which("caddy"):
        raise InputError(_NO_CADDY)
    return domain.removesuffix(":443")


def _is_local(domain: str) -> bool:
    return f".{domain.partition(':')[0]}".endswith(".localhost")


def _require_open(domain: str) -> None:
    """Refuse if another program has a port that Caddy needs: 443 and 80, or else the domain's own.

    Caddy may be allowed a low port that this process is not, so this connects and does not bind.
    """
    own = domain.partition(":")[2]
    for port in [int(own)] if own else _WEB_PORTS:
        with socket.socket() as probe:
            if not probe.connect_ex((_HOST, port)):
                raise InputError(
                    f"Another program already listens on port {port}, which Caddy needs. If it is "
                    "the system's own Caddy, stop it with: sudo systemctl disable --now caddy. If "
                    "it is another web server, serve behind that, with --url."
                )


def _require_free(host: str, port: int) -> None:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        raise InputError(f"Cannot listen on {host}:{port}: {cause}. Try another --port.") from error


def _serve(
    study: Path, host: str, port: int, url: str | None = None, domain: str | None = None
) -> None:
    """Run `streamlit run app.py` in this process: there is one way in, and one to stop."""
    tell(f"Serving {study} on {host}:{port}{f', for {url}' if url else ''}. Stop with Ctrl-C.")
    options = [
        f"--server.address={host}",
        f"--server.port={port}",
        f"--server.baseUrlPath={urlsplit(url or '').path}",
        "--logger.hideWelcomeMessage=true",
    ]
    command = ["streamlit", "run", str(HOME / "app.py"), *options]
    sys.stdout.flush()
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # Standard output is complete.
    os.environ[STUDY_VARIABLE] = str(study.resolve())
    if domain:
        _behind_caddy([sys.executable, "-P", "-m", *command], domain, port)
    else:
        sys.argv = command
        runpy.run_module("streamlit", run_name="__main__", alter_sys=True)


def _caddyfile(domain: str, port: int) -> str:
    """Return Caddy's configuration for proxying a domain to a local port.

    Errors are not logged: Caddy would log the request's address, where a mangled link has its
    token.
    """
    usual = "" if ":" not in domain else "auto_https disable_redirects"
    return f"""\
{{
    admin off
    skip_install_trust
    {usual}
    log {{
        level WARN
        exclude http.log.error http.handlers.reverse_proxy
    }}
}}
https://{domain} {{
    {f"bind {_HOST}" if _is_local(domain) else ""}
    encode zstd gzip
    reverse_proxy {_HOST}:{port}
}}
"""


def _behind_caddy(command: list[str], domain: str, port: int) -> None:
    """Run the server and Caddy. When either ends, or this process is killed, both end."""
    tied = ["setpriv", "--pdeathsig", "TERM"] if sys.platform == "linux" else []
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    signal.signal(signal.SIGHUP, signal.default_int_handler)
    with TemporaryDirectory() as folder:
        (file := Path(folder, "Caddyfile")).write_text(_caddyfile(domain, port))
        proxy = ["caddy", "run", "--adapter", "caddyfile", "--config", str(file)]
        caddy, server = (subprocess.Popen(tied + one) for one in (proxy, command))  # noqa: S603
        try:
            ended, _ = os.wait()
        except KeyboardInterrupt:
            return
        finally:
            for process in (caddy, server):
                process.terminate()
                process.wait()
    if ended == caddy.pid:
        raise InputError(
            "Caddy stopped, and its message is above. If it may not use port 443, run the study as "
            f"a service, which may: penholder service --domain {domain}"
        )
    raise typer.Exit(1)


def service(
    name: YourName = None,
    domain: Domain = None,
    port: Port = _PORT,
    to: Annotated[Path, typer.Option(metavar="FOLDER", help="Where to write the units.")] = Path(),
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Write the systemd units that keep a study up, and back it up every day."""
    domain = domain and _checked(domain)
    unit = "-".join(dict.fromkeys(["penholder", *re.findall(r"[a-z0-9]+", study.stem.lower())]))
    units = _units(unit, study.resolve(), port, domain)
    _, link = _prepare(study, domain and f"https://{domain}", port, name)
    save({to / file: text.encode() for file, text in units.items()}, study)
    files = [str(to / file) for file in units]
    steps = [
        f"sudo cp {shlex.join(files)} /etc/systemd/system/",
        "sudo systemctl daemon-reload",
        f"sudo systemctl enable --now {unit}.service {unit}-backup.timer",
    ]
    said = [
        "To start it now and whenever the machine does, run:\n",
        *(f"  {step}" for step in steps),
    ]
    if link:
        said.append(f"\nThen open your link, and keep it to yourself:\n\n  {link}")
    reply({"files": files, "steps": steps, "link": link}, *said, as_json=as_json)


def _units(unit: str, study: Path, port: int, domain: str | None) -> dict[str, str]:
    """Return by file name the systemd units that serve a study and back it up daily."""

    def quoted(word: object) -> str:
        if not str(word).isprintable():
            raise InputError(f"systemd cannot be given the path {word!r}. Move the study.")
        return '"' + re.sub(r'[\\"]', r"\\\g<0>", str(word)).replace("%", "%%") + '"'

    def running(*words: object) -> str:
        program = [sys.executable, "-P", "-m", "annotation.cli", *words, "--study", study]
        return (
            f"[Service]\nUser={getpass.getuser()}\nUMask=0077\nNoNewPrivileges=yes\n"
            f"ExecStart={' '.join(map(quoted, program)).replace('$', '$$')}\n"
        )

    serving = running("serve", "--port", port, *(["--domain", domain] if domain else []))
    if domain:
        search = f"PATH={Path(shutil.which('caddy') or '').parent}:{os.defpath}"
        serving += f"Environment={quoted(search)}\nAmbientCapabilities=CAP_NET_BIND_SERVICE\n"
    return {
        f"{unit}.service": (
            "[Unit]\nDescription=Penholder\nWants=network-online.target\n"
            f"After=network-online.target\nStartLimitIntervalSec=0\n\n{serving}"
            # By default systemd would end a batch together with the server that started it.
            "KillMode=process\nRestart=always\nRestartSec=5\n\n"
            "[Install]\nWantedBy=multi-user.target\n"
        ),
        f"{unit}-backup.service": "[Unit]\nDescription=Back up a Penholder study\n\n"
        f"{running('backup', '--daily')}Type=oneshot\n",
        f"{unit}-backup.timer": "[Unit]\nDescription=Back up a Penholder study every day\n\n"
        "[Timer]\nOnCalendar=daily\nPersistent=true\n\n[Install]\nWantedBy=timers.target\n",
    }
