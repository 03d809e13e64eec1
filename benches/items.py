"""The random items of the workloads, as film.lua and workloads.lua make them."""

from collections.abc import Iterator
from typing import NamedTuple


class Item(NamedTuple):
    x: float
    y: float
    numbers: list[float]
    """Six, from 0 to 1. The last three also make its colour."""

    @property
    def color(self) -> list[int]:
        return [int(number * 255) for number in self.numbers[3:]]


def items(count: int, width: int, height: int) -> Iterator[Item]:
    state = 1
    for _ in range(count):
        numbers = []
        for _ in range(8):
            state = state * 16807 % 2147483647
            numbers.append(state / 2147483647)
        yield Item(numbers[0] * width, numbers[1] * height, numbers[2:])
