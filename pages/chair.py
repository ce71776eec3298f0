"""Take the seat, in whichever game the link is for."""

from annotation.desks.seat import SeatDesk
from annotation.ui import components, signin

desk = signin.desk(SeatDesk)
components.mount("chair", desk, desk.game())
