"""`/v1/grammars`: the library."""

from fastapi import APIRouter, Request

from bocage.api import problems
from bocage.jobs import catalogue


def add_routes(router: APIRouter) -> None:
    # These read files, so they are not `async`: FastAPI runs them in a thread.
    @router.get("/v1/grammars", operation_id="listGrammars", summary="The library")
    def list_grammars(request: Request) -> catalogue.GrammarList:
        return catalogue.list_grammars(library=request.app.state.service.library)

    @router.get(
        "/v1/grammars/{name}",
        operation_id="getGrammar",
        summary="A library grammar",
        responses=problems.documented(404, 422),
    )
    def get_grammar(request: Request, name: str) -> catalogue.GrammarDetails:
        return catalogue.describe_grammar(name, library=request.app.state.service.library)
