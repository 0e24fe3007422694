"""A game's own letters for a problem's tiles."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from bocage.core.diagnostics import did_you_mean, excerpt, listing
from bocage.core.errors import InvalidField
from bocage.core.kernel_random import ArrayRng
from bocage.levels.genomes import BLANK, Genomes
from bocage.levels.problem import Tile

MOST_LETTERS = 200
_MOST_NAMES = 31
_NAMED_ROLES = ("key", "door")
_RESPELLING_RATE = 0.1


class Legend:
    """The alphabet starts with one letter for each role, in the problem's order, so that gene `i` has role `i`.

    Further letters of the game's follow, and last the problem's own that the game has replaced, which are only read.
    A key or a door may have a name, as in `key:red`. `names` lists them.
    """

    def __init__(self, tiles: Sequence[Tile], given: Mapping[str, str], other_floors: str) -> None:
        roles = {letter: _role(tiles, letter, name) for letter, name in given.items()}
        if len(roles) > MOST_LETTERS:
            raise InvalidField.named("legend", f"It has {len(roles):,} letters, and may have {MOST_LETTERS}.")
        leading = [_leading_letter(tile, role, roles) for role, tile in enumerate(tiles)]
        usable = dict.fromkeys([*leading, *sorted(roles)])
        floor = next((role for role, tile in enumerate(tiles) if tile.role in ("floor", "empty")), 0)
        others = dict.fromkeys(other_floors, floor)
        roles = {tile.letter: role for role, tile in enumerate(tiles)} | others | roles
        self.alphabet = "".join(usable | dict.fromkeys(roles))
        self.usable = len(usable)
        self._roles = np.full(256, BLANK, np.uint8)
        self._roles[: len(self.alphabet)] = [roles[letter] for letter in self.alphabet]
        self._is_plain = len(self.alphabet) == len(tiles)
        named = {letter: name for letter, role in given.items() if (name := _name_in(role))}
        self.names = sorted(set(named.values()))
        if len(self.names) > _MOST_NAMES:
            raise InvalidField.named("legend", f"Its keys have {len(self.names)} names, and may have {_MOST_NAMES}.")
        self._name_numbers = np.array([["", *self.names].index(named.get(one, "")) for one in self.alphabet], np.uint8)
        self._role_names = [tile.role for tile in tiles]
        spellings = [np.flatnonzero(self._roles[: self.usable] == role) for role in range(len(tiles))]
        self._choices = np.array([len(genes) for genes in spellings])
        self._spellings = np.array([np.resize(genes, self._choices.max()) for genes in spellings], np.uint8)
        self.terrain = np.arange(256, dtype=np.uint8)
        for gene, letter in enumerate(self.alphabet):
            if over := tiles[roles[letter]].over:
                self.terrain[gene] = self._role_names.index(over)

    def roles(self, genomes: Genomes) -> NDArray[np.uint8]:
        """A new array of each gene's role."""
        return np.array(genomes, np.uint8, order="C") if self._is_plain else self._roles.take(genomes)

    def name_numbers(self, genomes: Genomes) -> NDArray[np.uint8]:
        """Each gene's place in `names`, from 1, or else 0."""
        return self._name_numbers.take(genomes)

    @property
    def tiles(self) -> list[Tile]:
        """Each letter of the alphabet, with its role."""
        suffixes = ["", *(f":{name}" for name in self.names)]
        genes = zip(self.alphabet, self._roles, self._name_numbers, strict=False)
        return [Tile(letter, self._role_names[role] + suffixes[number]) for letter, role, number in genes]

    def spelled(self, rng: ArrayRng, roles: NDArray[np.uint8], before: Genomes | None = None) -> Genomes:
        """Genes for these roles. A cell that has kept its role mostly keeps its letter, and others draw one."""
        if self._is_plain:
            return roles
        genomes: Genomes = self._spellings[roles, rng.integers(self._choices[roles])]
        if before is None:
            return genomes
        return np.where((self._roles[before] == roles) & (rng.random(roles.shape) > _RESPELLING_RATE), before, genomes)


def legend_of(tiles: tuple[Tile, ...], given: Mapping[str, str], other_floors: str = "") -> Legend:
    return Legend(tiles, given, other_floors) if given else _own_legend(tiles, other_floors)


@cache
def _own_legend(tiles: tuple[Tile, ...], other_floors: str) -> Legend:
    return Legend(tiles, {}, other_floors)


def _role(tiles: Sequence[Tile], letter: str, name: str) -> int:
    field = f"legend.{excerpt(letter)}"
    if len(letter) != 1 or not letter.isprintable():
        raise InvalidField.named(field, "A tile is one printable character.")
    names, base = [tile.role for tile in tiles], name.partition(":")[0].strip()
    for role, tile in enumerate(tiles):
        if name in (tile.role, tile.letter) or (base == tile.role in _NAMED_ROLES and _name_in(name)):
            return role
    if base in names and ":" in name:
        raise InvalidField.named(field, "Only a key or a door has a name, which follows a colon, as in `key:red`.")
    hint = did_you_mean(name, names, f"The roles are {listing(names, most=30)}.")
    raise InvalidField.named(field, f"There is no role `{excerpt(name)}`. {hint}")


def _name_in(role: str) -> str:
    return role.partition(":")[2].strip().casefold()


def _leading_letter(tile: Tile, role: int, roles: Mapping[str, int]) -> str:
    if letters := [letter for letter, its_role in roles.items() if its_role == role]:
        return min(letters)
    if tile.letter in roles:
        raise InvalidField.named("legend", f"It takes `{tile.letter}` from the role `{tile.role}`. Give that another.")
    return tile.letter
