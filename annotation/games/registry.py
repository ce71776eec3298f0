"""Every game, by the name that a scenario's `game` key gives."""

from pkgutil import resolve_name

from annotation.games.base import AnyGame

_CLASSES = {
    "statement": "statement.game:StatementGame",
    "deal": "deal.game:DealGame",
    "price": "price.game:PriceGame",
    "delegate": "delegate.game:DelegateGame",
}

GAMES: dict[str, AnyGame] = {
    name: resolve_name(f"annotation.games.{where}")() for name, where in _CLASSES.items()
}
