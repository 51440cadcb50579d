"""The planner that users call."""

import os
from collections.abc import Iterable, Sequence
from functools import cached_property
from numbers import Integral
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor
from torch.nn.functional import normalize

from engine import checkpoint
from engine.backbones.encoder import Encoder, for_close_calls, load_encoder
from engine.backbones.memory import RememberingEncoder
from engine.errors import InputError, ModelError
from engine.media.source import Source
from engine.planning import retrieval
from engine.planning.model import KIND, PlanningModel
from engine.planning.observation import Observation, observe
from engine.planning.own_plan import OwnSteps, plan_own
from engine.planning.own_steps import clean_steps
from engine.planning.result import ALTERNATIVES, Alternative, NamedStep, NamedTask, Plan, PlannedStep
from engine.planning.search import Constraints, allowed_horizons, search
from engine.planning.vocabulary import Step


class Planner:
    def __init__(self, model: PlanningModel) -> None:
        self.model = model
        self._sentences = model.network.project_sentences()

    @classmethod
    def load(cls, folder: str | os.PathLike[str] | None = None) -> Self:
        """The shipped checkpoint, or one that ``python -m engine.train planner`` wrote."""
        return cls(PlanningModel.load(checkpoint.shipped(KIND) if folder is None else folder))

    @cached_property
    def encoder(self) -> Encoder:
        if self.model.config.encoder is None:
            raise ModelError(
                "This checkpoint was trained on features of an unnamed encoder, so it cannot read pictures. "
                "Use plan_features, or name the encoder in the data folder's data.json and train again."
            )
        return for_close_calls(load_encoder(self.model.config.encoder))

    @torch.no_grad()
    def plan(
        self,
        start: Source,
        goal: Source | None = None,
        horizon: int | None = None,
        task: str | None = None,
        steps: Any = None,
        *,
        start_time: float | None = None,
        goal_time: float | None = None,
        goal_text: str | None = None,
        exclude: Iterable[str] = (),
        repeats: bool = True,
        done: Iterable[str] = (),
        ordered: bool = True,
        sentences: bool = False,
    ) -> Plan:
        """The steps from ``start`` to ``goal``, each a path, a PIL image or an array.

        With no ``goal``, it is ``goal_text``, or else a later moment of the ``start`` video.
        ``steps`` is your own list or recipe, in place of the vocabulary: a sequence or, if not ``ordered``, a set of
        skills. With ``sentences``, a language model first writes their states, once.
        ``exclude`` names forbidden steps, and ``done`` those that the plan comes after.
        """
        if horizon is not None and (isinstance(horizon, bool) or not isinstance(horizon, Integral) or horizon < 1):
            raise InputError(f"The horizon must be a whole number of steps, 1 or more, not {horizon!r}.")
        if steps is not None and task is not None:
            raise InputError("Give a task or your own steps, not both.")
        if steps is None and (sentences or not ordered):
            raise InputError("Unordered skills and new state sentences are options of your own steps. Give some.")
        vocabulary, own = self.model.vocabulary, None if steps is None else self._own_steps(steps)
        spellings = [(text,) for text in own] if own else [(step.name, step.label) for step in vocabulary.steps]
        finished, tasks = _named(done, spellings), None if task is None else frozenset([vocabulary.find_task(task)])
        barred = frozenset[int]().union(*_named(exclude, spellings), *([] if own else finished))
        if own:
            barred |= _behind(finished, ordered)
        else:
            allowed_horizons(self.model, horizon)  # Refuse before any slow work.
            for matches in finished:
                having = frozenset(vocabulary.task_of[step] for step in matches)
                if not (tasks := having if tasks is None else tasks & having):
                    raise InputError(
                        "No plan fits: the steps that are done are not all of one task, or not of this one."
                    )
        constraints = Constraints(horizon and int(horizon), tasks, barred, repeats)
        seen = _observe_both(start, goal, start_time, goal_time, goal_text)
        features = self._features(seen, goal_text)
        if not own:
            return self._plan_known(features, constraints, seen)
        steps = OwnSteps(own, ordered, self._describe(own) if sentences else None)
        return plan_own(steps, features, constraints, seen, self._remembering, self.model.stages)

    @torch.no_grad()
    def plan_features(self, start: ArrayLike, goal: ArrayLike, horizon: int | None = None) -> Plan:
        """The same from two feature vectors of the checkpoint's own encoder, such as S3D."""
        width, rows = self.model.config.feature_width, [np.asarray(start), np.asarray(goal)]
        if any(row.shape != (width,) or row.dtype.kind not in "fiu" or not np.isfinite(row).all() for row in rows):
            raise InputError(f"The start and the goal must each be {width} finite numbers.")
        features = torch.from_numpy(np.stack(rows).astype(np.float32))
        return self._plan_known(features, Constraints(horizon), [Observation(), Observation()])

    def _own_steps(self, steps: Any) -> list[str]:
        return clean_steps(steps)

    def _describe(self, steps: list[str]) -> list[Step]:
        raise NotImplementedError("engine.Planner writes state sentences.")

    @cached_property
    def _remembering(self) -> Encoder:
        """For texts, whose tower the painter shares."""
        return RememberingEncoder(load_encoder(self.encoder.name))

    def _features(self, seen: list[Observation], goal_text: str | None) -> Tensor:
        """[2, D]."""
        rows = self.encoder.encode_images([frame for observation in seen for frame in observation.frames])
        states = [part.mean(0) for part in rows.split([len(each.frames) for each in seen if each.frames])]
        if goal_text:
            matcher = self.model.matcher
            if not matcher.text_scale:
                raise InputError("This checkpoint was trained on video features, and needs a picture of the goal.")
            states.append(matcher.text_offset + matcher.text_scale * self.encoder.encode_texts([goal_text])[0])
        features = torch.stack(states)
        return normalize(features, dim=-1) if self.model.config.trained_on == "sentences" else features

    def _plan_known(self, features: Tensor, constraints: Constraints, seen: list[Observation]) -> Plan:
        model, steps = self.model, self.model.vocabulary.steps
        reading = model.read(features[None], self._sentences)
        found = search(model, reading, constraints, 1 + ALTERNATIVES)
        (path, probability), *others = found.paths
        start_states, goal_states = retrieval.end_states(model, features, reading, found.task_probabilities)

        def named_task(index: int) -> NamedTask:
            task = model.vocabulary.tasks[index]
            return NamedTask(task.id, task.name, float(found.task_probabilities[index]))

        rivals = [task for task in found.task_probabilities.argsort(descending=True).tolist() if task != found.task]
        return Plan(
            named_task(found.task),
            [
                PlannedStep(at, steps[at].name, chance, list(steps[at].before), list(steps[at].after))
                for at, chance in zip(path, found.step_probabilities, strict=True)
            ],
            probability,
            start_states,
            goal_states,
            retrieval.mid_states(model, reading, path, found.mid_states),
            [Alternative([NamedStep(at, steps[at].name) for at in other], chance) for other, chance in others],
            [named_task(task) for task in rivals[:ALTERNATIVES] if found.task_probabilities[task] > 0],
            self._is_unfamiliar(features, seen),
            *seen,
        )

    def _is_unfamiliar(self, features: Tensor, seen: list[Observation]) -> bool:
        in_words = bool(seen[0].frames) and not seen[1].frames
        familiarity = self.model.familiarity
        return familiarity is not None and familiarity.is_unfamiliar(features[:1] if in_words else features)


def _observe_both(
    start: Source, goal: Source | None, start_time: float | None, goal_time: float | None, goal_text: str | None
) -> list[Observation]:
    if goal_text is not None and (goal is not None or not isinstance(goal_text, str) or not goal_text.strip()):
        raise InputError("Give the goal either as a picture or as a sentence.")
    first = observe(start, "start", start_time)
    if goal_text:
        return [first, Observation()]
    one_video = bool(first.times) and (goal is None or (isinstance(goal, str | os.PathLike) and goal == start))
    last = observe(start if one_video else goal, "goal", goal_time)
    if one_video and start_time is not None and goal_time is not None and goal_time < start_time:
        raise InputError("In one video, the goal time must not come before the start time.")
    return [first, last]


def _named(names: Iterable[str], spellings: Sequence[tuple[str, ...]]) -> list[set[int]]:
    """For each name, every step that goes by it."""
    found = []
    for name in [names] if isinstance(names, str) else names:
        wanted = str(name).strip().casefold()
        if not (matches := {at for at, known in enumerate(spellings) if wanted in map(str.casefold, known)}):
            raise InputError(f"There is no step {name!r} to leave out. Spell it as a plan shows it.")
        found.append(matches)
    return found


def _behind(finished: list[set[int]], ordered: bool) -> set[int]:
    """In an ordered list, whatever comes before a finished step is behind too. A repeated step is done in turn."""
    used: set[int] = set()
    for matches in finished:
        used.add(min(matches - used or matches))
    return set(range(max(used) + 1)) if ordered and used else used
