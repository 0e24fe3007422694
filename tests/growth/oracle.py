"""A slow, obvious rewriter and turtle. They share no code with the kernels, and take rules as data, not as text."""

import hashlib
import math
import struct
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

MASK = 2**64 - 1


def word(key, number):
    mixed = (key + (number + 1) * 0x9E3779B97F4A7C15) & MASK
    mixed = ((mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9) & MASK
    mixed = ((mixed ^ mixed >> 27) * 0x94D049BB133111EB) & MASK
    return mixed ^ mixed >> 31


def generation_key(seed, generation):
    message = struct.pack("<QI", seed, 0) + b"growth" + struct.pack("<QI", generation, 0)
    return int.from_bytes(hashlib.shake_128(message).digest(8), "little")


class Stream:
    def __init__(self, key):
        self.key, self.drawn = key, 0

    def word(self):
        self.drawn += 1
        return word(self.key, self.drawn - 1)

    def random(self, low, high):
        return low + (high - low) * ((self.word() >> 11) / 2**53)


class Module(NamedTuple):
    name: str
    arguments: tuple = ()
    """In a rule, expressions that read the same in Python. On a left side, names."""

    def __str__(self):
        shown = (one if isinstance(one, str) else f"{one + 0.0:.6g}" for one in self.arguments)
        return f"{self.name}({','.join(shown)})" if self.arguments else self.name


@dataclass(frozen=True)
class Rule:
    subject: Module
    alternatives: tuple
    """Each is (modules, weight)."""
    left: tuple = ()
    right: tuple = ()
    guard: str = ""
    fallback: bool = False

    def __str__(self):
        left = f"{spelled(self.left)} < " if self.left else ""
        right = f" > {spelled(self.right)}" if self.right else ""
        marks = " = false" * self.fallback + (f" : {self.guard}" if self.guard else "")
        sides = (f"{spelled(modules) or 'nil'} : {weight}" for modules, weight in self.alternatives)
        return f"{left}{self.subject}{right}{marks} -> {' | '.join(sides)}"


def spelled(modules):
    # A bar between spaces would start another alternative, so `f(0)` gives it a symbol to stand against.
    return " ".join(map(str, modules)).replace("| f", "|f")


def value(expression, names, stream):
    return float(eval(expression, {"random": stream.random, "min": min, "abs": abs}, names))


def choose(rule, names, stream):
    if rule.guard and not value(rule.guard, names, stream):
        return None
    weights = [weight for _, weight in rule.alternatives]
    if not sum(weights):
        return None
    drawn = stream.random(0, sum(weights)) if len(weights) > 1 else 0
    return next(modules for n, (modules, _) in enumerate(rule.alternatives) if drawn < sum(weights[: n + 1]))


def instance(module, names, stream):
    return Module(module.name, tuple(value(one, names, stream) for one in module.arguments))


def matches(patterns, modules):
    return [(one.name, len(one.arguments)) for one in patterns] == [(one.name, len(one.arguments)) for one in modules]


def bound(patterns, modules):
    pairs = zip(patterns, modules, strict=True)
    return {name: number for one, other in pairs for name, number in zip(one.arguments, other.arguments, strict=True)}


def path_to(string, at):
    """The modules from the root up to this one."""
    paths = [[]]
    for module in string[:at]:
        if module.name == "[":
            paths.append(list(paths[-1]))
        elif module.name == "]":
            paths.pop()
        else:
            paths[-1].append(module)
    return paths[-1]


def axis_after(string, at):
    """The modules that follow this one in its own branch, and where that branch ends."""
    axis, depth = [], 0
    for position in range(at + 1, len(string)):
        depth += (string[position].name == "[") - (string[position].name == "]")
        if depth < 0:
            return axis, position
        if depth == 0 and string[position].name != "]":
            axis.append(string[position])
    return axis, len(string)


def rewritten(string, rules, ignored, seed, generation):
    key, new, at = generation_key(seed, generation), [], 0
    while at < len(string):
        if string[at].name == "%":
            at = axis_after(string, at)[1]
            continue
        choosing, writing = Stream(word(key, 3 * at)), Stream(word(key, 3 * at + 1))
        successor = [string[at]]
        for rule in sorted(rules, key=lambda rule: not (rule.left or rule.right)):
            if rule.subject.name != string[at].name:
                continue
            before = [one for one in path_to(string, at) if one.name not in ignored] if rule.left else []
            after = [one for one in axis_after(string, at)[0] if one.name not in ignored] if rule.right else []
            patterns = [*rule.left, rule.subject, *rule.right]
            around = [*before[-len(rule.left) :], string[at], *after[: len(rule.right)]]
            if matches(patterns, around):
                names = bound(patterns, around) | {"generation": generation}
                if (chosen := choose(rule, names, choosing)) is not None:
                    successor = [instance(module, names, writing) for module in chosen]
                    break
        new += successor
        at += 1
    return new


def rotation(axis, degrees):
    x, y, z = axis / np.linalg.norm(axis)
    across = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return (
        np.eye(3) + math.sin(math.radians(degrees)) * across + (1 - math.cos(math.radians(degrees))) * across @ across
    )


@dataclass
class Turtle:
    angle: float
    tropism: tuple = (0, 0, 0, 0)
    position: np.ndarray = field(default_factory=lambda: np.zeros(3))
    frame: np.ndarray = field(default_factory=lambda: np.array([[0.0, 1, 0], [-1, 0, 0], [0, 0, 1]]))
    """Heading, left and up."""
    width: float = 0.1
    parent: int = -1

    def obey(self, module, segments):
        heading, left, up = self.frame
        first = module.arguments[0] if module.arguments else None
        axes = {"+": up, "-": -up, "&": left, "^": -left, "\\": heading, "/": -heading}
        if module.name in axes:
            self.turn(axes[module.name], self.angle if first is None else first)
        elif module.name == "|":
            self.turn(up, 180)
        elif module.name == "$" and np.linalg.norm(level := np.cross([0, 1, 0], heading)) > 1e-9:
            level /= np.linalg.norm(level)
            self.frame = np.array([heading, level, np.cross(heading, level)])
        elif module.name == "!":
            self.width = self.width * 0.7 if first is None else max(first, 0)
        elif module.name in ("f", "F", "branch"):
            self.forward(1 if first is None else first, None if module.name == "f" else segments)

    def forward(self, length, segments):
        torque = np.cross(self.frame[0], self.tropism[:3])
        if segments is not None and np.linalg.norm(torque) > 1e-12:
            self.turn(torque, math.degrees(self.tropism[3] * np.linalg.norm(torque)))
        start, self.position = self.position, self.position + length * self.frame[0]
        if segments is not None and (start != self.position).any():
            segments.append((*start, *self.position, self.width / 2, self.parent))
            self.parent = len(segments) - 1

    def turn(self, axis, degrees):
        self.frame = self.frame @ rotation(axis, degrees).T


def walk(modules, turtle, segments):
    """Yields each module, with the turtle once it has obeyed."""
    turtles = [replace(turtle)]
    for module in modules:
        if module.name == "[":
            turtles.append(replace(turtles[-1]))
        elif module.name == "]":
            turtles.pop()
        turtles[-1].obey(module, segments)
        yield module, replace(turtles[-1])


def drawn(string, turtle):
    segments = []
    list(walk(rewritten(string, [], "", 0, 0), turtle, segments))
    return segments


def grown(axiom, rules, turtle, seed, iterations, ceiling):
    """The segments of a functional grammar that may not grow above a ceiling."""
    segments, subjects = [], {rule.subject.name for rule in rules}
    rules = [Rule(Module("axiom"), ((axiom, 1),)), *rules]
    tips = [(Module("axiom"), turtle, generation_key(seed, 0))]
    for generation in range(iterations + 1):
        old, tips = tips, []
        for symbol, stood, key in old:
            stream, blocked, placed = Stream(key), False, False
            for rule in sorted(rules, key=lambda rule: rule.fallback):
                if placed or rule.subject.name != symbol.name or (blocked and not rule.fallback):
                    continue
                names = bound([rule.subject], [symbol]) | {"generation": generation}
                if (chosen := choose(rule, names, stream)) is None:
                    continue
                trial, sprouts, placed = list(segments), [], True
                for module, now in walk((instance(one, names, stream) for one in chosen), stood, trial):
                    if len(trial) > len(segments) and max(trial[-1][1], trial[-1][4]) > ceiling:
                        blocked, placed = True, False
                        break
                    if module.name in subjects:
                        sprouts.append((module, now, stream.word()))
                if placed:
                    segments, tips = trial, tips + sprouts
            if not placed and not blocked:
                tips.append((symbol, stood, stream.word()))
    return segments
