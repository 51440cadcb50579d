"""The /plan endpoint, whose parameters are the fields of ``PlanOptions``."""

from collections.abc import Callable
from dataclasses import fields
from inspect import Parameter, Signature
from typing import Any

import gradio as gr

from demo.models import Models
from demo.storage import Storage
from engine.planning.options import PlanOptions

_AS_JSON = {"steps": str | list[str] | None, "exclude": list[str] | None, "done": list[str] | None}
# Clients may pass arguments by position, so this one keeps its place.
_PLANNER_POSITION = 10


def plan_endpoint(models: Models, storage: Storage) -> Callable[..., dict[str, Any]]:
    signature = _signature()

    def plan(*arguments: Any, **named: Any) -> dict[str, Any]:
        """Give the steps between an uploaded start and goal, or between two times of one video."""
        given = signature.bind(*arguments, **named).arguments
        start, goal = (file and storage.upload(file.path) for file in (given.pop("start"), given.pop("goal", None)))
        return models.plan(given.pop("planner", None), start, goal, **given).to_dict()

    plan.__signature__ = signature  # type: ignore[attr-defined]
    hints = {name: each.annotation for name, each in signature.parameters.items()}
    plan.__annotate__ = lambda _: hints | {"return": signature.return_annotation}
    return plan


def _signature() -> Signature:
    described: list[tuple[str, Any, Any]] = [
        ("start", gr.FileData, Parameter.empty),
        ("goal", gr.FileData | None, None),
    ]
    for option in fields(PlanOptions):
        kind = _AS_JSON.get(option.name, option.type)
        described.append((option.name, kind, None if option.name in _AS_JSON else option.default))
    described.insert(_PLANNER_POSITION, ("planner", str | None, None))
    parameters = [
        Parameter(name, Parameter.POSITIONAL_OR_KEYWORD, annotation=kind, default=default)
        for name, kind, default in described
    ]
    return Signature(parameters, return_annotation=dict[str, Any])
