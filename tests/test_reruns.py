from concurrent.futures import ThreadPoolExecutor, wait
from threading import Event

from streamlit.runtime.state import SafeSessionState, SessionState

from annotation.web.reruns import share_locks


def test_a_pages_next_run_waits_for_its_last_and_for_no_other_session():
    inside, leave = Event(), Event()

    class Slow(SessionState):
        def on_script_finished(self, *_, **__):
            inside.set()
            leave.wait(60)

    share_locks()
    state = Slow()
    last, following, other = (
        SafeSessionState(one, lambda: None) for one in (state, state, SessionState())
    )
    with ThreadPoolExecutor(3) as threads:
        threads.submit(last.on_script_finished, frozenset())
        assert inside.wait(60)
        waiting = threads.submit(following.get_widget_states)
        assert threads.submit(other.get_widget_states).result(30) == []
        overtook = wait([waiting], timeout=0.2).done
        leave.set()
    assert (overtook, waiting.result()) == (set(), [])
