"""The turtle of *The Algorithmic Beauty of Plants*. It keeps its heading and its left; its up is their product."""

import math

from bocage.core.kernels import helper, inlined
from bocage.geometry.space import Vector, blend, cross, dot, load, scaled, store
from bocage.growth.tables import Action, Record

_NARROWING = 0.7
_MOST_COLOURS = 1_000_000.0
_VERTICAL = (0.0, 1.0, 0.0)
_NEARLY_NOTHING = 1e-12


@inlined
def ahead(turtle: Record, length: float) -> Vector:
    return blend(load(turtle.position), 1.0, load(turtle.heading), length)


@inlined
def up_of(turtle: Record) -> Vector:
    return cross(load(turtle.heading), load(turtle.left))


@helper
def steer(turtle: Record, symbol: Record, argument: float, state: Record) -> None:
    """Carries out a symbol that changes only the turtle. The argument counts if the symbol has one."""
    action = symbol.action
    if action <= Action.ROLL:
        cosine, sine = _cosine_and_sine(argument) if symbol.arity else (state.cosine, state.sine)
        _rotate(turtle, action, cosine, sine * symbol.sign)
    elif action == Action.REVERSE:
        _rotate(turtle, Action.TURN.value, -1.0, 0.0)
    elif action == Action.LEVEL:
        level = cross(_VERTICAL, load(turtle.heading))
        length = math.sqrt(dot(level, level))
        if length > 1e-9:
            store(turtle.left, scaled(level, 1 / length))
    elif action == Action.WIDTH:
        turtle.width = max(argument, 0.0) if symbol.arity else turtle.width * _NARROWING
    elif action == Action.COLOUR:
        turtle.colour = int(min(max(argument, 0.0), _MOST_COLOURS)) if symbol.arity else turtle.colour + 1
    else:
        turtle.severed = True


@helper
def bend(turtle: Record, toward: Vector, elasticity: float) -> None:
    """Tropism: turns the heading H toward T by e |H x T| radians."""
    axis = cross(load(turtle.heading), toward)
    torque = math.sqrt(dot(axis, axis))
    if torque > _NEARLY_NOTHING:
        axis = scaled(axis, 1 / torque)
        cosine, sine = math.cos(elasticity * torque), math.sin(elasticity * torque)
        _set_frame(
            turtle, _around(axis, load(turtle.heading), cosine, sine), _around(axis, load(turtle.left), cosine, sine)
        )


@inlined
def _cosine_and_sine(degrees: float) -> tuple[float, float]:
    """Exact at right angles, so that a flat figure stays flat."""
    cosine, sine = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return cosine * (abs(cosine) > _NEARLY_NOTHING), sine * (abs(sine) > _NEARLY_NOTHING)


@inlined
def _rotate(turtle: Record, action: int, cosine: float, sine: float) -> None:
    heading, left = load(turtle.heading), load(turtle.left)
    if action == Action.TURN:
        heading, left = blend(heading, cosine, left, sine), blend(left, cosine, heading, -sine)
    elif action == Action.PITCH:
        heading = blend(heading, cosine, up_of(turtle), -sine)
    else:
        left = blend(left, cosine, up_of(turtle), sine)
    _set_frame(turtle, heading, left)


@inlined
def _set_frame(turtle: Record, heading: Vector, left: Vector) -> None:
    """Up is made from these two, which would compound their rounding errors: one Newton step takes those out."""
    heading = scaled(heading, 1.5 - 0.5 * dot(heading, heading))
    store(turtle.heading, heading)
    store(turtle.left, blend(left, 1.5 - 0.5 * dot(left, left), heading, -dot(left, heading)))


@inlined
def _around(axis: Vector, vector: Vector, cosine: float, sine: float) -> Vector:
    """Rodrigues's rotation."""
    return blend(blend(vector, cosine, cross(axis, vector), sine), 1.0, axis, dot(axis, vector) * (1 - cosine))
