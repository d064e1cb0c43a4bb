"""Hierarchical Pitman-Yor processes as Chinese restaurants (Teh, 2006).

A restaurant is a context, and a dish is a symbol in one restaurant. A table's dish is a customer of the parent
restaurant. Tables of one dish and size are alike, so we only count them (Blunsom et al., 2009).
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semdecode.kernels.jit import inline, kernel
from semdecode.lm.context.borrowing import borrow
from semdecode.lm.context.numbering import extend_keys, number_keys

CUSTOMERS, TABLES = 0, 1  # the first columns of both dishes and restaurants
RESTAURANT, PARENT, _FIRST_SIZE = 2, 3, 4  # the other columns of dishes
DEPTH = 2  # the other column of restaurants
SIZE, COUNT, _NEXT = range(3)  # the columns of sizes
DISCOUNT, STRENGTH = range(2)

_FIRST_PRIOR = 0.75, 1.0


class Franchise(NamedTuple):
    """Restaurants and every dish that they may serve. Dishes of depth 0 come first, and parents before children."""

    dishes: NDArray[np.int32]
    restaurants: NDArray[np.int32]
    # Each dish's list of how many tables it has of each size above 1. Row 0 ends every list; it also holds the number
    # of rows ever used as its SIZE, and starts the list of free rows.
    sizes: NDArray[np.int32]
    priors: NDArray[np.float64]  # by depth
    base: NDArray[np.float64]  # the prior probability of each dish of depth 0


class Menu(NamedTuple):
    """A franchise, and how it relates to the events that it was opened for."""

    franchise: Franchise
    orders: NDArray[np.int32]  # by event: its dish in the deepest restaurant
    examples: NDArray[np.int32]  # by dish: an event that reaches it


def open_franchise(
    contexts: Iterable[NDArray[np.int64]], symbols: NDArray[np.integer], base: NDArray[np.float64], customers: int
) -> Menu:
    """Empty restaurants for some events, with room for so many customers.

    An event has a symbol and, at each depth from 0, the key of a context that determines those before it. `base` gives
    each symbol's prior probability.
    """
    dishes, depths, examples = [], [], []
    orders, dish_count, restaurant_count = np.full(len(symbols), -1, np.int32), 0, 0
    for depth, keys in enumerate(contexts):
        numbers, firsts = number_keys(extend_keys(keys, symbols))
        places = number_keys(keys[firsts])
        rows = np.zeros((len(firsts), 5), np.int32)
        rows[:, RESTAURANT], rows[:, PARENT] = places.numbers + restaurant_count, orders[firsts]
        orders = numbers + dish_count
        dishes.append(rows)
        depths.append(np.full(len(places.firsts), depth, np.int8))
        examples.append(firsts)
        dish_count, restaurant_count = dish_count + len(firsts), restaurant_count + len(places.firsts)
    restaurants = np.zeros((restaurant_count, 3), np.int32)
    restaurants[:, DEPTH] = np.concatenate(depths)
    sizes = np.zeros((len(depths) * customers // 2 + 2, 3), np.int32)
    priors = np.tile(_FIRST_PRIOR, (len(depths), 1))
    franchise = Franchise(np.concatenate(dishes), restaurants, sizes, priors, base[symbols[examples[0]]])
    return Menu(franchise, orders, np.concatenate(examples))


@kernel
def serve(franchise: Franchise, orders: NDArray[np.int32], leave: bool, enter: bool, rng: np.random.Generator) -> None:
    """For each dish in turn a customer leaves, or enters, or both, which is a Gibbs step on the seating."""
    dishes, restaurants, sizes, priors, base = borrow(franchise)
    for dish in orders:
        if leave:
            _unseat(dishes, restaurants, sizes, dish, rng)
        if enter:
            mass = rng.random() * _probability(dishes, restaurants, priors, base, dish)
            _seat(dishes, restaurants, sizes, priors, dish, mass)


def predict(franchise: Franchise, inherit: bool = True) -> NDArray[np.float32]:
    """Each dish's probability in its restaurant, or only the part that is not inherited from its parent."""
    probabilities = np.empty(len(franchise.dishes), np.float32)
    _predict(franchise, inherit, probabilities)
    return probabilities


def backoffs(franchise: Franchise) -> NDArray[np.float64]:
    """The share of probability that each restaurant leaves to its parent."""
    restaurants = franchise.restaurants
    discounts, strengths = franchise.priors[restaurants[:, DEPTH]].T
    return np.asarray((strengths + discounts * restaurants[:, TABLES]) / (strengths + restaurants[:, CUSTOMERS]))


def shared_tables(franchise: Franchise) -> NDArray[np.int32]:
    """Rows of (size, how many tables, dish) for all tables with more than one customer."""
    found = np.zeros((franchise.sizes[0, SIZE], 3), np.int32)
    return found[: _list_tables(franchise.dishes, franchise.sizes, found)]


@inline
def _shares(
    dishes: NDArray[np.int32], restaurants: NDArray[np.int32], priors: NDArray[np.float64], dish: int
) -> tuple[float, float]:
    """The chance of joining a table of the dish, and that of opening a table for any dish."""
    restaurant = dishes[dish, RESTAURANT]
    depth = restaurants[restaurant, DEPTH]
    discount, strength = priors[depth, DISCOUNT], priors[depth, STRENGTH]
    scale = 1 / (strength + restaurants[restaurant, CUSTOMERS])
    own = dishes[dish, CUSTOMERS] - discount * dishes[dish, TABLES]
    return own * scale, (strength + discount * restaurants[restaurant, TABLES]) * scale


@inline
def _probability(
    dishes: NDArray[np.int32],
    restaurants: NDArray[np.int32],
    priors: NDArray[np.float64],
    base: NDArray[np.float64],
    dish: int,
) -> float:
    total, weight, last = 0.0, 1.0, dish
    while dish >= 0:
        own, backoff = _shares(dishes, restaurants, priors, dish)
        total += weight * own
        weight *= backoff
        last, dish = dish, dishes[dish, PARENT]
    return float(total + weight * base[last])


@inline
def _seat(
    dishes: NDArray[np.int32],
    restaurants: NDArray[np.int32],
    sizes: NDArray[np.int32],
    priors: NDArray[np.float64],
    dish: int,
    mass: float,
) -> None:
    """`mass` is uniform below the dish's probability, and picks both the depth and the table."""
    while dish >= 0:
        own, backoff = _shares(dishes, restaurants, priors, dish)
        size = 0
        if mass < own:
            discount = priors[restaurants[dishes[dish, RESTAURANT], DEPTH], DISCOUNT]
            size = _pick_size(dishes, sizes, dish, discount, mass / own)
        _resize_table(dishes, restaurants, sizes, dish, size, size + 1)
        mass = (mass - own) / backoff
        dish = -1 if size else dishes[dish, PARENT]


@inline
def _unseat(
    dishes: NDArray[np.int32],
    restaurants: NDArray[np.int32],
    sizes: NDArray[np.int32],
    dish: int,
    rng: np.random.Generator,
) -> None:
    while dish >= 0:
        size = _pick_size(dishes, sizes, dish, 0.0, rng.random())
        _resize_table(dishes, restaurants, sizes, dish, size, size - 1)
        dish = -1 if size > 1 else dishes[dish, PARENT]


@inline
def _pick_size(dishes: NDArray[np.int32], sizes: NDArray[np.int32], dish: int, discount: float, chance: float) -> int:
    """The size of a table drawn in proportion to its size less the discount."""
    mass = chance * (dishes[dish, CUSTOMERS] - discount * dishes[dish, TABLES])
    row, size, single = dishes[dish, _FIRST_SIZE], 1, dishes[dish, TABLES]
    while row and mass >= 0:
        size = sizes[row, SIZE]
        mass -= sizes[row, COUNT] * (size - discount)
        single -= sizes[row, COUNT]
        row = sizes[row, _NEXT]
    return 1 if mass >= 0 and single else size


@inline
def _resize_table(
    dishes: NDArray[np.int32], restaurants: NDArray[np.int32], sizes: NDArray[np.int32], dish: int, old: int, new: int
) -> None:
    restaurant, opened = dishes[dish, RESTAURANT], (old == 0) - (new == 0)
    dishes[dish, CUSTOMERS] += new - old
    dishes[dish, TABLES] += opened
    restaurants[restaurant, CUSTOMERS] += new - old
    restaurants[restaurant, TABLES] += opened
    for size, change in ((np.int64(old), -1), (np.int64(new), 1)):
        if size > 1:
            _count_table(dishes, sizes, dish, size, change)


@inline
def _count_table(dishes: NDArray[np.int32], sizes: NDArray[np.int32], dish: int, size: np.int64, change: int) -> None:
    """Lists run from the largest size down, since most customers sit at large tables."""
    before, row = 0, dishes[dish, _FIRST_SIZE]
    while row and sizes[row, SIZE] > size:
        before, row = row, sizes[row, _NEXT]
    if not row or sizes[row, SIZE] != size:
        after, row = row, sizes[0, _NEXT]
        if row:
            sizes[0, _NEXT] = sizes[row, _NEXT]
        else:
            sizes[0, SIZE] += 1
            row = sizes[0, SIZE]
        sizes[row, SIZE], sizes[row, _NEXT] = size, after
    sizes[row, COUNT] += change
    if not sizes[row, COUNT]:
        freed, row = row, sizes[row, _NEXT]
        sizes[freed, _NEXT], sizes[0, _NEXT] = sizes[0, _NEXT], freed
    if before:
        sizes[before, _NEXT] = row
    else:
        dishes[dish, _FIRST_SIZE] = row


@kernel
def _predict(franchise: Franchise, inherit: bool, probabilities: NDArray[np.float32]) -> None:
    dishes, restaurants, _, priors, base = borrow(franchise)
    for dish in range(len(dishes)):
        own, backoff = _shares(dishes, restaurants, priors, dish)
        parent = dishes[dish, PARENT]
        probabilities[dish] = own + inherit * backoff * (probabilities[parent] if parent >= 0 else base[dish])


@kernel
def _list_tables(dishes: NDArray[np.int32], sizes: NDArray[np.int32], found: NDArray[np.int32]) -> int:
    filled = 0
    for dish in range(len(dishes)):
        row = dishes[dish, _FIRST_SIZE]
        while row:
            found[filled, 0], found[filled, 1], found[filled, 2] = sizes[row, SIZE], sizes[row, COUNT], dish
            filled += 1
            row = sizes[row, _NEXT]
    return filled
