"""The options of a plan, shared by Python, the command, HTTP and the page. They import no PyTorch."""

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from numbers import Integral
from typing import Protocol

from engine.errors import InputError

MAX_NAMED_STEPS = 200
MAX_PHRASE_CHARACTERS = 3000


class HasSteps(Protocol):
    """Such as a ``Recipe``."""

    @property
    def steps(self) -> Sequence[str]: ...


@dataclass(frozen=True)
class PlanOptions:
    horizon: int | None = None
    """How many steps. Without it, the planner decides."""
    task: str | None = None
    """A task or dish, by id or name, such as coin/MakePizza or Meatloaf. Without it, the planner decides."""
    steps: str | Sequence[str] | HasSteps | None = None
    """Your own steps, one a line, or a recipe."""
    _: KW_ONLY
    start_time: float | None = None
    """The start's moment in a clip. Without it, the first three seconds."""
    goal_time: float | None = None
    """The goal's moment in a clip. Without it, the last three seconds."""
    goal_text: str | None = None
    """The goal in words, in place of a picture."""
    exclude: tuple[str, ...] = ()
    """Forbidden steps, as a plan shows them or in your own words."""
    repeats: bool = True
    """Whether a step may come again where its task repeats it."""
    done: tuple[str, ...] = ()
    """Steps that are done, as a plan shows them or in your own words. The plan comes after them."""
    ordered: bool = True
    """Whether your own steps are a sequence, or a set of skills."""
    sentences: bool = False
    """Have a language model write the states of your own steps."""

    def __post_init__(self) -> None:
        horizon, goal = self.horizon, self.goal_text
        if horizon is not None and (isinstance(horizon, bool) or not isinstance(horizon, Integral) or horizon < 1):
            raise InputError(f"The horizon must be a whole number of steps, 1 or more, not {horizon!r}.")
        if self.steps is not None and self.task is not None:
            raise InputError("Give a task or your own steps, not both.")
        if self.steps is None and (self.sentences or not self.ordered):
            raise InputError("Unordered skills and new state sentences are options of your own steps. Give some.")
        if goal is not None and not (isinstance(goal, str) and 0 < len(goal.strip()) <= MAX_PHRASE_CHARACTERS):
            raise InputError(f"A goal in words is a sentence of up to {MAX_PHRASE_CHARACTERS} characters.")
        object.__setattr__(self, "horizon", horizon and int(horizon))
        object.__setattr__(self, "exclude", _phrases(self.exclude, "forbidden"))
        object.__setattr__(self, "done", _phrases(self.done, "done"))


def _phrases(given: str | Iterable[str] | None, kind: str) -> tuple[str, ...]:
    listed = [given] if isinstance(given, str) else () if given is None else given
    phrases = tuple(phrase for each in listed if (phrase := str(each).strip()))
    if len(phrases) > MAX_NAMED_STEPS or any(len(phrase) > MAX_PHRASE_CHARACTERS for phrase in phrases):
        raise InputError(f"Name up to {MAX_NAMED_STEPS} {kind} steps, of up to {MAX_PHRASE_CHARACTERS} characters.")
    return phrases
