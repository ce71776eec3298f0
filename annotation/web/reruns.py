"""Keep a page's last run and its next from changing the session's state at the same time.

Streamlit starts the next run before the last has stopped, and gives each run a lock of its own, so
quick typing can crash a page. Its `fastReruns = false` avoids that, but a researcher could then not
leave a page until its figures were worked out.
"""

from functools import cache
from typing import Any
from weakref import WeakValueDictionary

from streamlit.runtime.state import SafeSessionState


@cache
def share_locks() -> None:
    """Have all the runs of one session use one lock."""
    locks: WeakValueDictionary[int, Any] = WeakValueDictionary()
    begin = SafeSessionState.__init__

    def sharing(self: SafeSessionState, *args: Any, **named: Any) -> None:
        begin(self, *args, **named)
        object.__setattr__(self, "_lock", locks.setdefault(id(self._state), self._lock))

    SafeSessionState.__init__ = sharing  # type: ignore[method-assign]
