"""A slow, obvious expander: it backtracks by trying everything, and shares no code with the engine.

It works on a `Grammar` of plain data, which can write itself out in the notation.
"""

import hashlib
import itertools
import struct
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple


@dataclass(frozen=True)
class Choice:
    """An alternative. Its pieces are ("word", text), ("range", low, high) or ("rule", name, argument)."""

    pieces: tuple
    weight: float = 1
    tag: int | None = None
    guard: tuple | None = None
    """("argument", n) for `n >= ...`, or (kept rule, n) for `rule.t >= ...`."""
    fact: tuple | None = None
    """(whether it must be true, its first word, a kept rule or None, and whether its second word is that rule's `t`)"""


@dataclass(repr=False)
class Grammar:
    rules: dict
    with_parameter: set = field(default_factory=set)
    keep: dict = field(default_factory=dict)
    distinct: dict = field(default_factory=dict)
    scopes: set = field(default_factory=set)
    pairs: list = field(default_factory=list)
    """(leader, follower, "by" or "where")"""
    pins: dict = field(default_factory=dict)
    max_steps: int = 1000
    facts: list | None = None

    def written(self):
        lines = ["notation: words"]
        for name, choices in self.rules.items():
            for choice in choices:
                head = name + "(n)" * (name in self.with_parameter)
                guards = []
                if choice.guard:
                    subject, least = choice.guard
                    guards.append(f"{'n' if subject == 'argument' else subject + '.t'} >= {least}")
                if choice.fact:
                    is_true, word, subject, by_tag = choice.fact
                    second = f", {subject}{'.t' * by_tag}" if subject else ""
                    guards.append(f'{"" if is_true else "not "}has("{word}"{second})')
                head += f" : {' and '.join(guards)}" if guards else ""
                tags = "" if choice.tag is None else f"{{t: {choice.tag}}}"
                lines.append(f"{head} -> {' '.join(map(_written, choice.pieces)) or 'nil'} {tags} : {choice.weight}")
        for setting, extents in (("keep", self.keep), ("distinct", self.distinct)):
            lines += [f"{setting}: {'global ' * (extent == 'global')}{name}" for name, extent in extents.items()]
        lines += [f"scope: {name}" for name in sorted(self.scopes)]
        for leader, follower, form in self.pairs:
            condition = "by t" if form == "by" else f"where {follower}.t <= {leader}.t"
            lines.append(f"pair {leader} with {follower} {condition}")
        return "\n".join(lines)

    def kept(self, name):
        return self.keep.get(name) or ("scope" if any(pair[0] == name for pair in self.pairs) else None)

    def stands_for(self, name, choice):
        only = choice.pieces[0] if len(choice.pieces) == 1 else ("several",)
        return only[1] if only[0] == "rule" and only[2] is None and name not in self.scopes else None

    def below(self, name, through_kept):
        found, unvisited = set(), [name]
        while unvisited:
            outer = unvisited.pop()
            for inner in {self.stands_for(outer, choice) for choice in self.rules[outer]} - {None} - found:
                found.add(inner)
                if through_kept or not self.kept(inner):
                    unvisited.append(inner)
        return found

    def descends(self, name):
        constrained = {*self.distinct, *self.pins, *(side for pair in self.pairs for side in pair[:2])}
        return name in constrained or (self.kept(name) and any(name in self.below(top, True) for top in constrained))

    def drawn_first(self, name):
        below = self.below(name, False) - {name} if self.descends(name) else set()
        first = {inner for inner in below if self.kept(inner)}
        for level in {name} | below - first:
            first |= {leader for leader, follower, _ in self.pairs if follower == level}
            first |= {choice.guard[0] for choice in self.rules[level] if choice.guard} - {"argument"}
            first |= {choice.fact[2] for choice in self.rules[level] if choice.fact} - {None}
        return sorted(first)


def _written(piece):
    if piece[0] == "rule":
        argument = piece[2]
        return (
            piece[1]
            if argument is None
            else f"{piece[1]}({_written(argument) if isinstance(argument, tuple) else argument})"
        )
    return piece[1] if piece[0] == "word" else f"{piece[1]}..{piece[2]}"


class Moment(NamedTuple):
    """A derivation part of the way through."""

    todo: tuple
    words: tuple = ()
    kept: tuple = ()
    """(rule, tag, words), with None for the words while it is being expanded."""
    used: frozenset = frozenset()
    met: frozenset = frozenset()
    steps: int = 0
    last_tag: int | None = None
    clashed: bool = False


class Oracle:
    def __init__(self, grammar):
        self.grammar = grammar
        self.start = Moment((("rule", next(iter(grammar.rules)), None),))
        self.moments_left = 10_000

    def derivations(self, moment=None, *, ignoring_distinct=False):
        """Every finished derivation, in written order."""
        moment = moment or self.start
        self.moments_left -= 1
        if self.moments_left < 0:
            raise TimeoutError
        if moment.steps > self.grammar.max_steps or (moment.clashed and not ignoring_distinct):
            return
        if not moment.todo:
            if moment.met == set(self.grammar.pins):
                yield moment
            return
        for _, following in self._next(moment):
            yield from self.derivations(following, ignoring_distinct=ignoring_distinct)

    def weighted(self, seed, number):
        """The text of a result, or None if there is none."""
        first, second = _words(seed, b"1", number), _words(seed, b"2", number)
        moment = self.start
        if not self._can_finish(moment):
            return None
        while moment.todo:
            is_range = moment.todo[0][0] == "range" or (
                isinstance(moment.todo[0][-1], tuple) and moment.todo[0][0] == "rule"
            )
            offered = [(weight, following) for weight, following in self._next(moment) if not following.clashed]
            moment = offered[0][1]
            if len(offered) > 1:
                draws = [_fraction(stream, 2 if is_range else 1) for stream in (first, second)]
                moment = _drawn(offered, draws[0])
                if not self._can_finish(moment):
                    moment = _drawn([one for one in offered if self._can_finish(one[1])], draws[1])
        return " ".join(moment.words)

    def _can_finish(self, moment):
        return any(self.derivations(moment))

    def _next(self, moment):
        """What can come of the next thing to do, each with its weight."""
        item, after = moment.todo[0], moment._replace(todo=moment.todo[1:])
        match item:
            case ("word", word):
                return [(1, after._replace(words=(*after.words, word)))]
            case ("range", low, high):
                return [(1, after._replace(words=(*after.words, str(n)))) for n in range(low, high + 1)]
            case ("rule", name, ("range", low, high)):
                return [(1, after._replace(todo=(("rule", name, n), *after.todo))) for n in range(low, high + 1)]
            case ("unprint", length):
                return [(1, after._replace(words=after.words[:length]))]
            case ("leave", kept, used):
                outer_kept = [pick for pick in after.kept if self.grammar.kept(pick[0]) == "global"]
                outer_used = {use for use in after.used if self.grammar.distinct[use[0]] == "global"}
                return [(1, after._replace(kept=(*kept, *outer_kept), used=used | outer_used))]
            case ("close", name, tag, start, passes_up):
                tag = after.last_tag if passes_up and after.last_tag is not None else tag
                kept = tuple((name, tag, after.words[start:]) if pick[0] == name else pick for pick in after.kept)
                return [(1, after._replace(kept=kept, last_tag=tag))]
        return self._expand(item[1], item[2], moment, after)

    def _expand(self, name, argument, moment, after):
        picks = {pick[0]: pick for pick in moment.kept}
        if name in picks:
            _, tag, words = picks[name]
            return [] if words is None else [(1, after._replace(words=after.words + words, last_tag=tag))]
        for needed in self.grammar.drawn_first(name):
            if needed not in picks:
                return [
                    (1, moment._replace(todo=(("rule", needed, None), ("unprint", len(moment.words)), *moment.todo)))
                ]
        ways = self._ways(name, argument, picks, self.grammar.descends(name), (name,))
        return [(weight, self._enter(way, argument, after)) for weight, way in ways if self._allowed(way, picks)]

    def _ways(self, name, argument, picks, descends, path):
        """Each way down, as a list of (rule, position, tag), with its odds."""

        def holds(guard):
            return not guard or (argument if guard[0] == "argument" else picks[guard[0]][1]) >= guard[1]

        def is_so(is_true, word, subject, by_tag):
            more = () if not subject else (str(picks[subject][1]),) if by_tag else picks[subject][2] or ()
            return (" ".join([word, *more]) in self.grammar.facts) == is_true

        offered = [(at, one) for at, one in enumerate(self.grammar.rules[name]) if holds(one.guard) and one.weight]
        offered = [(at, one) for at, one in offered if not one.fact or is_so(*one.fact)]
        for position, choice in offered:
            odds = Fraction(choice.weight) / sum(Fraction(one.weight) for _, one in offered)
            inner = self.grammar.stands_for(name, choice) if descends else None
            if inner is None or inner in path:
                yield odds, [(name, position, choice.tag)]
            elif self.grammar.kept(inner):
                yield odds, [(name, position, _first(picks[inner][1], choice.tag))]
            else:
                for share, below in self._ways(inner, None, picks, True, (*path, inner)):
                    yield odds * share, [(name, position, _first(below[0][2], choice.tag)), *below]

    def _allowed(self, way, picks):
        for name, _, tag in way:
            if self.grammar.pins.get(name, tag) != tag:
                return False
            for leader, follower, form in self.grammar.pairs:
                theirs = picks[leader][1] if follower == name else None
                if None not in (tag, theirs) and (tag != theirs if form == "by" else tag > theirs):
                    return False
        return True

    def _enter(self, way, argument, moment):
        grammar, (name, _, tag), leaf = self.grammar, way[0], way[-1][:2]
        marks = {(level[0], leaf) for level in way if level[0] in grammar.distinct}
        kept = (*moment.kept, (name, tag, None)) if grammar.kept(name) else moment.kept
        used = moment.used | marks
        pieces = grammar.rules[leaf[0]][leaf[1]].pieces
        todo = [("rule", piece[1], argument - 1) if piece[-1] == "n - 1" else piece for piece in pieces]
        if leaf[0] in grammar.scopes:
            own_kept = tuple(pick for pick in kept if grammar.kept(pick[0]) == "scope")
            own_used = frozenset(use for use in used if grammar.distinct[use[0]] == "scope")
            todo.append(("leave", own_kept, own_used))
            kept, used = tuple(pick for pick in kept if pick not in own_kept), used - own_used
        todo.append(("close", name, tag, len(moment.words), len(pieces) == 1 and pieces[0][0] == "rule"))
        met = moment.met | {level[0] for level in way if level[0] in grammar.pins}
        clashed = moment.clashed or bool(marks & moment.used)
        return Moment((*todo, *moment.todo), moment.words, kept, used, met, moment.steps + len(way), None, clashed)


def _first(inner, outer):
    return outer if inner is None else inner


def _words(seed, label, number):
    for block in itertools.count():
        message = struct.pack("<QI", seed, 0) + label + struct.pack("<QI", number, block)
        yield from struct.unpack("<42I", hashlib.shake_128(message).digest(168))


def _fraction(stream, words):
    return sum(Fraction(next(stream), 2 ** (32 * place)) for place in range(1, words + 1))


def _drawn(offered, fraction):
    point = fraction * sum(weight for weight, _ in offered)
    ends = itertools.accumulate(weight for weight, _ in offered)
    return next(moment for (_, moment), end in zip(offered, ends, strict=True) if point < end)
