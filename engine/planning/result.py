"""A plan, as users get it."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal

from engine.planning.observation import Observation
from engine.planning.procedure import OWN_STEPS, Procedure

ALTERNATIVES = 3
DESCRIPTIONS = 5

type Doubt = Literal["start", "goal", "unsure"]
DOUBTS: dict[Doubt, str] = {
    "start": "The start shows no food or task that the planner knows.",
    "goal": "The goal is no food or task that the planner knows.",
    "unsure": "The planner is not sure what is being made or done.",
}


@dataclass(frozen=True)
class NamedTask:
    id: str
    name: str
    probability: float | None
    """The chance that this is the right task or dish. None if the user fixed it."""


@dataclass(frozen=True)
class NamedStep:
    id: int
    """Its place, from 0, in the checkpoint's vocabulary, in its recipe or in your own list."""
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
    """A cosine similarity or, for a fact, its probability."""


@dataclass(frozen=True)
class Alternative:
    steps: list[NamedStep]
    probability: float


@dataclass(frozen=True)
class Plan:
    """The probabilities of the sequence, its steps and its alternatives are given the task."""

    task: NamedTask
    steps: list[PlannedStep]
    probability: float
    start_states: list[Description]
    goal_states: list[Description]
    mid_states: list[Description]
    alternatives: list[Alternative]
    start: Observation
    goal: Observation
    source: str
    other_tasks: list[NamedTask] = field(default_factory=list)
    doubt: Doubt | None = None
    done: list[str] = field(default_factory=list)
    excluded: list[str] = field(default_factory=list)
    """These two are the steps that the user's words were taken to mean."""
    recipe: Procedure | None = None
    """The whole recipe or list that the steps are a part of."""
    pictured_step: NamedStep | None = None
    """With no goal, the step of the recipe that the start seems to show."""
    goal_text: str | None = None
    states_are_facts: bool = False
    """The start and the goal are described by facts with probabilities, and not by sentences with cosines."""

    @property
    def unfamiliar(self) -> bool:
        """The plan is only a guess, for the reason in ``doubt``."""
        return self.doubt is not None

    @property
    def is_own(self) -> bool:
        """It is over the user's own steps."""
        return self.task.id == OWN_STEPS

    @property
    def warning(self) -> str | None:
        if self.doubt and self.is_own:
            return f"The {self.doubt} resembles none of your steps."
        return DOUBTS[self.doubt] if self.doubt else None

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON values. The frames are left out, and their times kept."""
        plain = asdict(replace(self, start=Observation(), goal=Observation()))
        del plain["start"], plain["goal"]
        if recipe := self.recipe:
            plain["recipe"] = {"ingredients": list(recipe.ingredients), "steps": list(recipe.steps)}
        return plain | {"unfamiliar": self.unfamiliar, "start_times": self.start.times, "goal_times": self.goal.times}
