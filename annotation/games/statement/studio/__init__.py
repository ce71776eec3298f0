"""The forms in which a researcher writes a crisis. `authoring` makes each change."""

from annotation.games.statement.studio.beginning import show_start
from annotation.games.statement.studio.page import show_draft
from annotation.web.game_pages import Studio

PART = Studio(show_start, show_draft)
