"""Every game, by the name that a scenario's `game` key gives."""

from annotation.games.base import AnyGame
from annotation.games.deal.game import DealGame
from annotation.games.delegate.game import DelegateGame
from annotation.games.price.game import PriceGame
from annotation.games.statement.game import StatementGame

GAMES: dict[str, AnyGame] = {
    "statement": StatementGame(),
    "deal": DealGame(),
    "price": PriceGame(),
    "delegate": DelegateGame(),
}
