"""The planner that users call. It stands above both jobs, since it plans over recipes too."""

import os
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import ArrayLike

from engine import checkpoint
from engine.backbones.encoder import Encoder, load_encoder
from engine.backbones.memory import RememberingEncoder
from engine.cooking.own_steps import own_procedure
from engine.errors import InputError, ModelError
from engine.media.source import Source
from engine.planning.familiarity import unknown_side
from engine.planning.model import KIND, PlanningModel
from engine.planning.observation import observe_ends
from engine.planning.options import PlanOptions
from engine.planning.own_plan import StepStates, plan_own
from engine.planning.own_sentences import OwnSentences
from engine.planning.procedure import Procedure
from engine.planning.query import Query, embed_ends
from engine.planning.restrictions import UNRESTRICTED, Restrictions, restrictions_of
from engine.planning.result import Plan
from engine.planning.search import allowed_horizons
from engine.planning.task_plan import plan_task


class Planner:
    """Gives the steps between a start and a goal. Make one with ``Planner.load()``."""

    def __init__(self, model: PlanningModel, sentence_file: Path | None = None) -> None:
        self.model = model
        self._own_sentences = OwnSentences(sentence_file)

    @classmethod
    def load(cls, folder: str | os.PathLike[str] | None = None, *, sentence_file: Path | None = None) -> Self:
        """The shipped checkpoint, or one that ``python -m engine.train planner`` wrote.

        ``sentence_file`` keeps what ``sentences=True`` writes. Without it, nothing of a plan reaches the disk.
        """
        return cls(PlanningModel.load(checkpoint.shipped(KIND) if folder is None else folder), sentence_file)

    @cached_property
    def encoder(self) -> Encoder:
        if self.model.config.encoder is None:
            raise ModelError(
                "This checkpoint was trained on features of an unnamed encoder, so it cannot read pictures. "
                "Use plan_features, or name the encoder in the data folder's data.json and train again."
            )
        return load_encoder(self.model.config.encoder)

    def tasks(self) -> dict[str, str]:
        """The name of everything that can be planned, by id."""
        return {task.id: task.name for task in self.model.vocabulary.tasks}

    def plan(self, start: Source, goal: Source | None = None, *arguments: Any, **options: Any) -> Plan:
        """The steps from ``start`` to ``goal``, each a path, a PIL image or an array. See ``PlanOptions`` for the rest.

        With no ``goal``, it is ``goal_text``, or a later moment of a ``start`` video, or else the last step.
        """
        return self.plan_with(start, goal, PlanOptions(*arguments, **options))

    @torch.no_grad()
    def plan_with(self, start: Source, goal: Source | None, options: PlanOptions) -> Plan:
        return (self._plan_known if options.steps is None else self._plan_own)(start, goal, options)

    @torch.no_grad()
    def plan_features(self, start: ArrayLike, goal: ArrayLike, horizon: int | None = None) -> Plan:
        """A plan from two feature vectors of the checkpoint's own encoder, such as S3D."""
        width, rows = self.model.config.feature_width, [np.asarray(start), np.asarray(goal)]
        if any(row.shape != (width,) or row.dtype.kind not in "fiu" or not np.isfinite(row).all() for row in rows):
            raise InputError(f"The start and the goal must each be {width} finite numbers.")
        query = Query(torch.from_numpy(np.stack(rows).astype(np.float32)))
        every_task = dict.fromkeys(range(len(self.model.vocabulary.tasks)), UNRESTRICTED)
        plan = plan_task(self.model, query, PlanOptions(horizon), every_task)
        return replace(plan, doubt=unknown_side(self.model.familiarity, query))

    def _plan_known(self, start: Source, goal: Source | None, options: PlanOptions) -> Plan:
        vocabulary = self.model.vocabulary
        allowed_horizons(self.model, options.horizon)
        if options.goal_text and not self.model.probe.text_scale:
            raise InputError("This checkpoint was trained on video features, and needs a picture of the goal.")
        fixed = None if options.task is None else vocabulary.find_task(options.task)
        restrictions = restrictions_of(vocabulary.procedures, options, vocabulary.names_of_labels)
        allowed = {at: each for at, each in enumerate(restrictions) if each and fixed in (None, at)}
        query = self._query(start, goal, options)
        plan = plan_task(self.model, query, options, allowed)
        task = vocabulary.find_task(plan.task.id)
        plan = _understood(plan, vocabulary.procedures[task], allowed[task])
        plan = replace(plan, doubt=unknown_side(self.model.familiarity, query))
        return plan if fixed is None else replace(plan, task=replace(plan.task, probability=None))

    def _plan_own(self, start: Source, goal: Source | None, options: PlanOptions) -> Plan:
        own = own_procedure(options.steps)
        restrictions = restrictions_of([own], options)[0] or UNRESTRICTED
        query, states = self._query(start, goal, options), None
        if not (options.ordered or query.has_goal_picture or query.goal_text):
            raise InputError("Unordered skills have no last step, so they need a goal.")
        if options.sentences:
            written = self._own_sentences.of(own.steps)
            states = StepStates([list(step.before) for step in written], [list(step.after) for step in written])
        plan = plan_own(own, states, query, options, restrictions, self._texts, self.model.stages)
        return _understood(plan, own, restrictions)

    def _query(self, start: Source, goal: Source | None, options: PlanOptions) -> Query:
        first, last = observe_ends(start, goal, options)
        words = self._texts.encode_texts([options.goal_text])[0] if options.goal_text else None
        return Query(embed_ends(self.encoder, first, last), first, last, options.goal_text, words)

    @cached_property
    def _texts(self) -> Encoder:
        """Remembers in memory only, since a server's texts are its visitors'."""
        return RememberingEncoder(self.encoder)


def _understood(plan: Plan, procedure: Procedure, restrictions: Restrictions) -> Plan:
    done, excluded = ([procedure.steps[at] for at in sorted(s)] for s in (restrictions.done, restrictions.forbidden))
    return replace(plan, done=done, excluded=excluded)
