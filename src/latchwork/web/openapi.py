"""The API's description. Litestar derives it from the routes; refusals and options are added."""

from copy import deepcopy
from importlib.metadata import version
from typing import Any

import msgspec
from litestar import Router, get
from litestar.exceptions import NotFoundException
from litestar.openapi import OpenAPIConfig
from litestar.openapi.plugins import JsonRenderPlugin
from litestar.openapi.spec import Components, SecurityScheme

from latchwork.rules.registry import all_tasks
from latchwork.web.problems import Problem
from latchwork.web.routes.context import AnyRequest

_LINK = SecurityScheme("http", "The last part of a GM's or player's link.", scheme="bearer")


def _shut(*_: object) -> None:
    raise NotFoundException


OPENAPI = OpenAPIConfig(
    title="Latchwork",
    version=version("latchwork"),
    description="Exact odds for anyone, and everything that a player or GM can do at the table.",
    components=Components(security_schemes={"link": _LINK}),
    use_handler_docstrings=True,
    operation_id_creator=lambda handler, *_: handler.handler_name,
    # Litestar's own pages need the internet, and its own copy of the document lacks the additions.
    render_plugins=[JsonRenderPlugin()],
    openapi_router=Router("/schema", route_handlers=[], guards=[_shut], include_in_schema=False),
)


@get("/openapi.json", include_in_schema=False, sync_to_thread=True)
def describe_api(request: AnyRequest) -> dict[str, Any]:
    document = deepcopy(request.app.openapi_schema.to_schema())
    schemas = document["components"]["schemas"]
    (problem,), parts = msgspec.json.schema_components(
        [Problem], ref_template="#/components/schemas/{name}"
    )
    schemas |= parts
    refusal = {"description": "Refused.", "content": {"application/json": {"schema": problem}}}
    for operations in document["paths"].values():
        for operation in operations.values():
            operation["responses"].pop("400", None)
            operation["responses"]["default"] = refusal

    by_task = {task.name.replace(" ", ".") + ".options": task.schema() for task in all_tasks()}
    schemas |= by_task
    question = schemas["OddsQuestion"]["properties"]
    question["task"]["enum"] = [task.name for task in all_tasks()]
    question["options"]["anyOf"] = [{"$ref": f"#/components/schemas/{name}"} for name in by_task]
    return document
