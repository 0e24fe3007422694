"""Short ways to evolve and search, and to meddle with a state."""

import json
import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from hashlib import sha256

import pytest

import bocage
from bocage.jobs.schemas.common import validated


def evolve(**fields):
    return bocage.evolve_levels(validated(bocage.EvolveRequest, fields))


def search(**fields):
    return bocage.search_levels(validated(bocage.SearchRequest, fields))


def refusal(job, **fields):
    with pytest.raises(bocage.BocageError) as refused:
        job(**fields)
    return refused.value.detail


def ask_and_tell(job, score, rounds, **fields):
    """Every answer, from the first."""
    answers = [job(**fields)]
    for _ in range(rounds):
        answers.append(job(**fields, state=answers[-1]["state"], scores=[*map(score, answers[-1]["candidates"])]))
    return answers


def candidates_of(score, rounds, **fields):
    return [answer["candidates"] for answer in ask_and_tell(evolve, score, rounds, **fields)]


def contents(state):
    return json.loads(zlib.decompress(urlsafe_b64decode(state.split(".")[1] + "==")))


def sealed(payload, label="bocage1"):
    body = f"{label}.{urlsafe_b64encode(payload).decode().rstrip('=')}"
    return f"{body}.{urlsafe_b64encode(sha256(body.encode()).digest()[:12]).decode()}"


def forged(state, **changes):
    """With other contents, and a checksum to match."""
    return sealed(zlib.compress(json.dumps(contents(state) | changes).encode()))
