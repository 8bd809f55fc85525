"""Odds for anyone: the API and the lab. Nothing here touches a campaign."""

from functools import partial
from typing import Annotated, Any

from litestar import MediaType, Response, Router, get, post
from litestar.di import NamedDependency
from litestar.params import FromQuery, JSONBody
from msgspec import Meta, Struct

from latchwork.core.errors import LatchworkError
from latchwork.rules.house import HouseRules
from latchwork.rules.registry import all_rulesets, all_tasks, find_task, ruleset_of
from latchwork.web.lab import Lab
from latchwork.web.plot import plot_curve
from latchwork.web.questions import (
    OddsAnswer,
    OddsQuestion,
    SweepAnswer,
    SweepQuestion,
    answer_odds,
    answer_sweep,
)
from latchwork.web.rendering import page
from latchwork.web.routes.context import AnyRequest, unless_client_leaves
from latchwork.web.workers import Workers
from latchwork.wording.odds import CURVE_CAPTION, expected_tally_name


class TaskInfo(Struct):
    name: str
    summary: str
    rolls_dice: bool
    goals: list[str]
    actions: list[str]
    example: dict[str, Any]
    options: Annotated[dict[str, Any], Meta(description="A JSON Schema of its options.")]


@get("/tasks", sync_to_thread=False)
def list_tasks() -> list[TaskInfo]:
    """Every task of every ruleset, with its options."""
    return [
        TaskInfo(
            task.name,
            task.summary,
            task.rolls_dice,
            [goal.id for goal in task.goals],
            list(task.action_ids),
            dict(task.example),
            task.schema(),
        )
        for task in all_tasks()
    ]


@post("/odds", status_code=200)
async def ask_odds(
    data: JSONBody[OddsQuestion], request: AnyRequest, workers: NamedDependency[Workers]
) -> OddsAnswer:
    """The exact odds of a task under best play."""
    return await unless_client_leaves(request, workers.lab.run(partial(answer_odds, data)))


@post("/sweep", status_code=200)
async def ask_sweep(
    data: JSONBody[SweepQuestion], request: AnyRequest, workers: NamedDependency[Workers]
) -> SweepAnswer:
    """A figure at every value of one or two options."""
    return await unless_client_leaves(request, workers.lab.run(partial(answer_sweep, data)))


@get("/", sync_to_thread=False)
def lab_page(request: AnyRequest, workers: NamedDependency[Workers]) -> Response[str]:
    workers.lab.start()
    return page("lab/page.html", lab=_lab(request), rulesets=all_rulesets())


@get("/answer")
async def lab_answer(request: AnyRequest, workers: NamedDependency[Workers]) -> Response[str]:
    try:
        lab = _lab(request)
        odds = await ask_odds.fn(lab.question, request, workers)
    except LatchworkError as error:
        return _not_answered(error)
    plot = plot_curve(odds.time.curve) if odds.time and odds.time.curve else None
    goal = lab.task.goal(lab.question.goal)
    return page(
        "lab/answer.html",
        odds=odds,
        goal=goal,
        plot=plot,
        caption=CURVE_CAPTION,
        tally_label=partial(expected_tally_name, lab.task),
    )


@get("/heat-map")
async def lab_heat_map(request: AnyRequest, workers: NamedDependency[Workers]) -> Response[str]:
    try:
        lab = _lab(request)
        grid = await ask_sweep.fn(lab.heat_map(), request, workers)
    except LatchworkError as error:
        return _not_answered(error)
    return page("lab/heat_map.html", grid=grid, here=[lab.number(name) for name in lab.axes])


@get("/house-rules", media_type=MediaType.TEXT, sync_to_thread=False)
def lab_house_rules(task: FromQuery[str]) -> str:
    return HouseRules().to_toml([ruleset_of(find_task(task))])


def _lab(request: AnyRequest) -> Lab:
    return Lab(request.query_params.multi_items())


def _not_answered(error: LatchworkError) -> Response[str]:
    return page("lab/refusal.html", message=str(error))


api = Router("/api", route_handlers=[list_tasks, ask_odds, ask_sweep], tags=["Odds"])
pages = Router(
    "/lab",
    route_handlers=[lab_page, lab_answer, lab_heat_map, lab_house_rules],
    include_in_schema=False,
)
