"""Draw charts in a process of their own.

The renderer holds a JavaScript engine, which aborts its whole process where it cannot reserve
address space. So nothing else may import it.
"""

import base64
import json
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

_SECONDS = 600


@dataclass(frozen=True)
class RenderedChart:
    svg: str
    #: Empty unless it was asked for.
    png: bytes


def render(specs: Sequence[tuple[Mapping[str, Any], bool]]) -> list[RenderedChart] | None:
    """Render Vega-Lite specifications as SVG in a subprocess, or return None if it fails.

    Each specification comes with whether it also needs a PNG.
    """
    if not specs:
        return []
    try:
        done = subprocess.run(  # noqa: S603
            [sys.executable, "-P", __file__],
            input=json.dumps(specs).encode(),
            stdout=subprocess.PIPE,
            timeout=_SECONDS,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return None
    return [RenderedChart(svg, base64.b64decode(png)) for svg, png in json.loads(done.stdout)]


def _main() -> None:
    """Render the specifications on standard input, and write them as JSON to standard output."""
    if sys.platform != "win32":  # An abort would leave a core dump in the working folder.
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    import vl_convert

    drawn = []
    for spec, as_png in json.load(sys.stdin):
        svg = vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])
        png = vl_convert.svg_to_png(svg, scale=2.5) if as_png else b""
        drawn.append([svg, base64.b64encode(png).decode()])
    json.dump(drawn, sys.stdout)


if __name__ == "__main__":
    _main()
