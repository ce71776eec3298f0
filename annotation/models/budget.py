"""What has been spent, and a cap on it that calls in flight cannot pass."""

import asyncio
from dataclasses import dataclass


@dataclass(frozen=True)
class Spending:
    calls: int = 0
    #: The sum of the costs that are known.
    known: float = 0.0
    #: Calls without a price, without usage, or whose reply was lost.
    unknown: int = 0
    #: `known`, and each of those at its worst case where it has a price.
    ceiling: float = 0.0

    @property
    def cost(self) -> float | None:
        return None if self.unknown else self.known

    def __add__(self, other: "Spending") -> "Spending":
        return Spending(
            self.calls + other.calls,
            self.known + other.known,
            self.unknown + other.unknown,
            self.ceiling + other.ceiling,
        )


class Budget:
    def __init__(self, cap: float | None, spent: Spending) -> None:
        self.cap = cap
        self.spent = spent
        self._held: list[float] = []
        self._settled = asyncio.Event()

    @property
    def in_flight(self) -> int:
        return len(self._held)

    async def hold(self, worst: float) -> bool:
        """Set a call's worst case aside, once there is room. False if there never will be."""
        while self.cap is not None and self.spent.ceiling + sum(self._held) + worst > self.cap:
            if not self._held:
                return False
            self._settled.clear()
            await self._settled.wait()
        self._held.append(worst)
        return True

    def release(self, worst: float) -> None:
        self._held.remove(worst)
        self._settled.set()

    def charge(self, worst: float, cost: float | None) -> None:
        self.spent += Spending(1, 0.0, 1, worst) if cost is None else Spending(1, cost, 0, cost)
