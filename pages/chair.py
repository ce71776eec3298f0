"""Chair a statement."""

from annotation.desks.seat import SeatDesk
from annotation.ui import components, signin

components.mount("chair", signin.desk(SeatDesk))
