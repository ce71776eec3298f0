"""Rate drafts, blind."""

from annotation.desks.rater import RaterDesk
from annotation.ui import components, signin

components.mount("rater", signin.desk(RaterDesk))
