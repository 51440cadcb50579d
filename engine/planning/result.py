"""A plan, as users get it."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from engine.planning.observation import Observation

ALTERNATIVES = 3


@dataclass(frozen=True)
class NamedTask:
    id: str
    name: str
    probability: float


OWN_TASK = NamedTask("own/steps", "Your own steps", 1.0)


@dataclass(frozen=True)
class NamedStep:
    id: int
    """Its place in the checkpoint's vocabulary or in your own list, from 0."""
    name: str


@dataclass(frozen=True)
class PlannedStep(NamedStep):
    probability: float
    before: list[str]
    after: list[str]


@dataclass(frozen=True)
class Description:
    text: str
    score: float
    """A cosine similarity."""


@dataclass(frozen=True)
class Alternative:
    steps: list[NamedStep]
    probability: float


@dataclass(frozen=True)
class Plan:
    """The probabilities of the plan, its steps and its alternatives are given the task and the length."""

    task: NamedTask
    steps: list[PlannedStep]
    probability: float
    start_states: list[Description]
    goal_states: list[Description]
    mid_states: list[Description]
    alternatives: list[Alternative]
    other_tasks: list[NamedTask]
    unfamiliar: bool
    start: Observation
    goal: Observation

    @property
    def is_own(self) -> bool:
        """It is over the user's own steps."""
        return self.task.id == OWN_TASK.id

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON values. The frames are left out, and their times kept."""
        plain = asdict(replace(self, start=Observation(), goal=Observation()))
        del plain["start"], plain["goal"]
        return plain | {"start_times": self.start.times, "goal_times": self.goal.times}
