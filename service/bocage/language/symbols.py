"""Cuts a run of letters into the names that it spells, for text and for growth alike. The longest name comes first."""

from collections.abc import Collection

EMPTY_WORDS = ("nil", "Nil", "NIL", "ε")


class SymbolSplitter:
    def __init__(self, names: Collection[str]) -> None:
        self._names = names
        self._lengths = sorted({len(name) for name in names if name}, reverse=True)

    def letters(self, word: str) -> list[str]:
        """A letter that starts no name is a symbol of its own."""
        run, start = [], 0
        while start < len(word):
            length = next((n for n in self._lengths if word[start : start + n] in self._names), 1)
            run.append(word[start : start + length])
            start += length
        return run

    def spelled(self, word: str) -> list[str]:
        """Nothing, unless the whole word is names."""
        next_start = {len(word): len(word)}
        for start in reversed(range(len(word))):
            ends = (start + n for n in self._lengths if start + n in next_start)
            if end := next((end for end in ends if word[start:end] in self._names), None):
                next_start[start] = end
        run, start = [], 0
        while start in next_start and start < len(word):
            run.append(word[start : next_start[start]])
            start = next_start[start]
        return run
