"""schemathesis makes requests from the OpenAPI document, and holds each answer against it.

`--hypothesis-profile=deep` makes many more, and others each time.
"""

import json
from base64 import b64encode
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from tests.support.heightmaps import png_of
from tests.support.server import serving

pytestmark = pytest.mark.clients

PATHS = json.loads((Path(__file__).parents[3] / "openapi/openapi.json").read_bytes())["paths"]
OPERATIONS = [f"{method.upper()} {path}" for path, methods in PATHS.items() for method in methods]
EXAMPLES = settings(max_examples=max(settings().max_examples // 20, 12), phases=[Phase.generate])
LOW_LIMITS = {"max_count": 50, "max_evaluations": 500, "max_cells": 2000, "max_nodes": 5000, "max_lots": 5000}
"""So that no request takes long."""


@pytest.fixture(scope="module")
def api():
    import schemathesis

    with serving(deadline=600, log_level="error", max_play_work=10**7, **LOW_LIMITS) as server:
        schema = schemathesis.openapi.from_dict(server.client.get("/openapi.json").json())
        schema.config.update(base_url=str(server.client.base_url))
        yield SimpleNamespace(schema=schema, subjects=subjects(server.client))


def subjects(client):
    """What no schema can tell: the grammars, levels and pictures that there are. By resource."""
    problems = client.get("/v1/levels/problems").json()["problems"]
    return {
        "quests": [{"library": "village"}, {"library": "names"}],
        "grammars": [{"library": "village"}, {"library": "fern"}],
        "trees": [{"library": "fern"}, {"library": "bush"}],
        "roads": [{"library": "grid", "size": [500, 400]}],
        "terrain": [{"heightmap": b64encode(png_of([[0, 900, 70], [65535, 4, 30_000]])).decode()}],
        "land": [{"size": [800, 200]}],
        "dungeons": [{"library": "crypt"}],
        "worlds": [{"grammar": "kind: world\nplant -> fern", "size": [1600, 200]}],
        "levels": [{"problem": one["name"], "dna": one["example"]} for one in problems],
    }


def answer_to(case):
    from schemathesis.checks import not_a_server_error
    from schemathesis.specs.openapi import checks

    conformance = ("status_code", "content_type", "response_headers", "response_schema")
    return case.call_and_validate(
        checks=[not_a_server_error, *(getattr(checks, f"{what}_conformance") for what in conformance)], timeout=600
    )


def mended(send, fields, kept):
    """Leaves out the fields that are refused until the request is answered, or none is left. Gives the last status."""
    while (answer := send(fields)).status_code != 200:
        refused = {error["field"].partition(".")[0] for error in answer.json().get("errors", [])}
        spare = fields.keys() - kept
        if not spare:
            break
        blamed = (refused & spare) or {min(spare)}
        fields = {name: value for name, value in fields.items() if name not in blamed}
    return answer.status_code


@pytest.mark.parametrize("mode", ["positive", "negative"])
@pytest.mark.parametrize("name", OPERATIONS)
def test_no_request_gets_a_server_error_or_an_answer_that_breaks_the_schema(api, name, mode):
    from schemathesis import GenerationMode

    method, path = name.split()
    operation = api.schema[path][method]
    takes_nothing = not (operation.query or operation.body)

    @EXAMPLES
    @given(operation.as_strategy(GenerationMode("positive" if takes_nothing else mode)))
    def holds(case):
        answer_to(case)

    holds()


@pytest.mark.parametrize("path", [path for path in PATHS if "post" in PATHS[path]])
def test_nor_does_a_request_that_is_mended_until_it_is_answered(api, path):
    """A request that is all random is nearly always refused, and so would never reach a generator."""
    operation, statuses = api.schema[path]["POST"], Counter()
    bodies = operation.as_strategy().map(lambda case: case.body).filter(lambda body: isinstance(body, dict))

    def send(fields):
        return answer_to(operation.Case(body=fields, media_type="application/json"))

    @EXAMPLES
    @given(bodies, st.sampled_from(api.subjects[path.split("/")[2]]))
    def holds(body, subject):
        subject = {"problem": subject["problem"]} if path.endswith("evolve") else subject
        if path.endswith("/learn") or "/generate" in path:  # A GAN would train for as long as it is asked to.
            subject = {"examples": ["meadows"]} | ({"steps": 2} if body.get("method") == "gan" else {})
            subject |= {"method": "gan"} if "steps" in subject else {}
        fields = {name: value for name, value in body.items() if name not in ("grammar", "limits")} | subject
        statuses[mended(send, fields, kept=subject)] += 1

    holds()
    assert statuses[200], statuses


@pytest.mark.parametrize("path", [path for path in PATHS if path.endswith("/{name}")])
def test_nor_does_one_that_names_a_grammar_of_the_library(api, path):
    operation, statuses = api.schema[path]["GET"], Counter()

    @EXAMPLES
    @given(operation.as_strategy(), st.sampled_from(api.subjects[path.split("/")[2]]))
    def holds(case, subject):
        def send(query):
            return answer_to(operation.Case(path_parameters={"name": subject.get("library", "shire")}, query=query))

        size = {"size": "1200,1200"} if "worlds" in path else {}
        statuses[mended(send, (case.query or {}) | size, kept=size)] += 1

    holds()
    assert statuses[200], statuses
