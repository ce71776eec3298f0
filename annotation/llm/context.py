"""Find out whether a server cut a prompt to fit its context, as Ollama does without a word.

The only sign is the number of tokens that it reports. Where that is suspect, the prompt is sent
again with padding as long as the reply was: a server that had room for both counts both.
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from annotation.core.prompt import Prompt
from annotation.llm.wire import Usage

#: A context's size is a multiple of one of these, give or take a few tokens.
_ROUND = (1000, 1024)
_SLACK = 8
#: A word that is one token in any vocabulary.
_PADDING = " information"
_TINY = Prompt("Answer.", "Hello.")


@dataclass
class Context:
    """What has been learnt about the context window of a self-hosted model's server."""

    #: The most tokens that the server has been seen to hold.
    room: int = 0
    #: False once it is found to report the same number whatever it is sent.
    counts: bool = True

    async def overflowed(
        self, prompt: Prompt, usage: Usage, count: Callable[[Prompt], Awaitable[int | None]]
    ) -> bool:
        """Say whether the server truncated a prompt, sending probes if its usage is suspect.

        `count` gives the tokens that the server reads of a prompt, or None if it refuses it.
        """
        needed = usage.input + usage.output
        too_few = usage.input < len(f"{prompt.system} {prompt.user}".split())
        at_an_edge = any(needed // n > max(0, usage.input - _SLACK) // n for n in _ROUND)
        if not self.counts or not (too_few or (at_an_edge and needed > self.room)):
            return False
        held = await count(prompt.with_note(_PADDING * (usage.output + _SLACK)))
        if held is None or held >= needed:
            self.room = max(self.room, needed)
            return False
        if held == usage.input and held % 512 and await count(_TINY) == held:
            self.counts = False
        return self.counts
