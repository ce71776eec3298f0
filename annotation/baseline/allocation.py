"""Which version a person meets."""

import json
import secrets
from collections.abc import Mapping
from typing import Any

from annotation.scenarios import Loaded
from annotation.study import Study

#: How often each version stands in a block. With one size, a block's last would be foreseeable.
BLOCKS = (1, 2)


def allocate(study: Study, loaded: Loaded, options: Mapping[str, Any], *, eligible: bool) -> str:
    """From permuted blocks that no page shows. Practice has its own, and upsets no balance."""
    versions, luck = list(loaded.scenario.peoples_versions), secrets.SystemRandom()

    def draw_block() -> list[str]:
        block = versions * luck.choice(BLOCKS)
        return luck.sample(block, len(block))

    stratum = json.dumps([loaded.hash, options, eligible], sort_keys=True)
    return study.sittings.take_version(stratum, draw_block)
