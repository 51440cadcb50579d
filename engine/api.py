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
from engine.backbones.chat import ChatModel, load_chat
from engine.backbones.encoder import Encoder, load_encoder
from engine.backbones.memory import RememberingEncoder
from engine.backbones.precision import warn_of_other_precision
from engine.backbones.procedures import write_procedure
from engine.cooking.collection import index_collection
from engine.cooking.own_steps import own_procedure
from engine.cooking.states import RecipeStates
from engine.errors import InputError, ModelError
from engine.media.source import Source
from engine.planning.familiarity import unknown_side
from engine.planning.library_plan import LibraryPlanner
from engine.planning.model import KIND, PlanningModel
from engine.planning.observation import Observation, observe_ends
from engine.planning.options import PlanOptions
from engine.planning.own_plan import plan_own
from engine.planning.own_sentences import OwnSentences
from engine.planning.procedure import Procedure, find_procedure
from engine.planning.query import Query, embed_ends
from engine.planning.restrictions import UNRESTRICTED, Restrictions, restrictions_of
from engine.planning.result import Description, Plan
from engine.planning.search import allowed_horizons
from engine.planning.stretches import StepStates
from engine.planning.task_plan import plan_task

type Folder = str | os.PathLike[str]


class Planner:
    """Gives the steps between a start and a goal. Make one with ``Planner.load()``."""

    def __init__(
        self,
        model: PlanningModel,
        library: Folder | None = None,
        sentence_file: Path | None = None,
        vision_model: ChatModel | None = None,
    ) -> None:
        self.model, self._vision_model = model, vision_model
        self._own_sentences, self._states = OwnSentences(sentence_file), RecipeStates()
        if library is not None and model.cookbook is None:
            raise InputError("This checkpoint has no library of dishes, so it cannot take yours. Use the shipped one.")
        own = None if library is None else index_collection(Path(library), self.encoder, self._states.after)
        self._library = model.cookbook and LibraryPlanner(model, model.cookbook, own)
        self.procedures = self._library.catalogue.procedures if self._library else model.vocabulary.procedures
        """Every task and dish that can be planned."""

    @classmethod
    def load(
        cls,
        folder: Folder | None = None,
        *,
        library: Folder | None = None,
        sentence_file: Path | None = None,
        vision_model: str | None = None,
        vision_endpoint: str | None = None,
    ) -> Self:
        """The shipped checkpoint, or one that ``python -m engine.train planner`` wrote.

        ``library`` is a folder of your own recipes, or an export, to plan among beside the shipped dishes.
        ``sentence_file`` keeps what ``sentences=True`` writes. Without it, nothing of a plan reaches the disk.
        ``vision_model``, served at ``vision_endpoint``, is sent the pictures whenever a plan is doubtful.
        """
        if (vision_model is None) != (vision_endpoint is None):
            raise InputError("Name both a vision model and its endpoint, or neither.")
        chat = None if vision_model is None else load_chat(vision_model, vision_endpoint)
        return cls(
            PlanningModel.load(checkpoint.shipped(KIND) if folder is None else folder), library, sentence_file, chat
        )

    @cached_property
    def encoder(self) -> Encoder:
        if self.model.config.encoder is None:
            raise ModelError(
                "This checkpoint was trained on features of an unnamed encoder, so it cannot read pictures. "
                "Use plan_features, or name the encoder in the data folder's data.json and train again."
            )
        warn_of_other_precision(self.model.config.precision)
        return load_encoder(self.model.config.encoder)

    def tasks(self) -> dict[str, str]:
        """The name of everything that can be planned, by id."""
        return {each.id: each.name for each in self.procedures}

    def plan(self, start: Source, goal: Source | None = None, *arguments: Any, **options: Any) -> Plan:
        """The steps from ``start`` to ``goal``, each a path, a PIL image or an array. See ``PlanOptions`` for the rest.

        With no ``goal``, it is ``goal_text``, or a later moment of a ``start`` video, or else the last step.
        """
        return self.plan_with(start, goal, PlanOptions(*arguments, **options))

    @torch.no_grad()
    def plan_with(self, start: Source, goal: Source | None, options: PlanOptions) -> Plan:
        plan = (self._plan_known if options.steps is None else self._plan_own)(start, goal, options)
        return _without_baseless_descriptions(plan)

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
        allowed_horizons(self.model, options.horizon)
        if options.goal_text and not self.model.probe.text_scale:
            raise InputError("This checkpoint was trained on video features, and needs a picture of the goal.")
        fixed = None if options.task is None else find_procedure(self.procedures, options.task)
        numbers = range(len(self.procedures)) if fixed is None else [fixed]
        restrictions = restrictions_of(
            [self.procedures[at] for at in numbers], options, self.model.vocabulary.names_of_labels
        )
        if not (allowed := {at: each for at, each in zip(numbers, restrictions, strict=True) if each}):
            raise InputError("No plan fits: the steps that are done are not all of one task.")
        query = self._query(start, goal, options)
        if self._library:
            plan = self._library.plan(query, options, allowed)
        else:
            plan = plan_task(self.model, query, options, allowed)
        chosen = next(at for at in allowed if self.procedures[at].id == plan.task.id)
        plan = _understood(plan, self.procedures[chosen], allowed[chosen])
        plan = replace(plan, doubt=unknown_side(self.model.familiarity, query) or plan.doubt)
        if fixed is not None:
            return replace(plan, task=replace(plan.task, probability=None))
        if plan.doubt and self._vision_model and not (query.start.is_blank or query.goal.is_blank):
            return self._plan_written(self._vision_model, query, options)
        return plan

    def _plan_written(self, chat: ChatModel, query: Query, options: PlanOptions) -> Plan:
        start, goal = (
            seen.frames[len(seen.frames) // 2] if seen.frames else None for seen in (query.start, query.goal)
        )
        assert start is not None
        own = own_procedure(write_procedure(chat, start, goal or query.goal_text or "it is finished", options.horizon))
        source = f"No known procedure fitted, so {chat.name} wrote these steps. Nobody has tried them."
        own = replace(own, name=f"Steps written by {chat.name}", source=source)
        return self._follow(own, query, options, restrictions_of([own], options)[0] or UNRESTRICTED)

    def _plan_own(self, start: Source, goal: Source | None, options: PlanOptions) -> Plan:
        own = own_procedure(options.steps)
        restrictions = restrictions_of([own], options)[0] or UNRESTRICTED  # Bad words are refused before slow work.
        query = self._query(start, goal, options)
        if not (options.ordered or query.has_goal_picture or query.goal_text):
            raise InputError("Unordered skills have no last step, so they need a goal.")
        return self._follow(own, query, options, restrictions)

    def _follow(self, own: Procedure, query: Query, options: PlanOptions, restrictions: Restrictions) -> Plan:
        """The states come from a language model if that is asked for, and otherwise from the tracker, for cooking."""
        cooking = self._library if self._library and not options.sentences and self._library.shows_food(query) else None
        if options.sentences:
            written = self._own_sentences.of(own.steps)
            states = StepStates([list(step.before) for step in written], [list(step.after) for step in written])
        else:
            tracked = options.ordered and (cooking or own.ingredients)
            states = StepStates.of(replace(own, states=self._states.after(own)) if tracked else own)
        plan = plan_own(own, states, query, options, restrictions, self._texts, self.model.stages)
        return _understood(cooking.with_facts(plan, query) if cooking else plan, own, restrictions)

    def _query(self, start: Source, goal: Source | None, options: PlanOptions) -> Query:
        first, last = observe_ends(start, goal, options)
        words = self._texts.encode_texts([options.goal_text])[0] if options.goal_text else None
        return Query(embed_ends(self.encoder, first, last), first, last, options.goal_text, words)

    @cached_property
    def _texts(self) -> Encoder:
        """Remembers in memory only, since a server's texts are its visitors'."""
        return RememberingEncoder(self.encoder)


def _without_baseless_descriptions(plan: Plan) -> Plan:
    """Facts about food say nothing of a picture that shows none, and nothing describes a blank one."""

    def kept(side: str, seen: Observation, states: list[Description]) -> list[Description]:
        shows_no_food = plan.doubt == side and plan.states_are_facts and not plan.is_own
        return [] if shows_no_food or (plan.doubt and seen.is_blank) else states

    start, goal = kept("start", plan.start, plan.start_states), kept("goal", plan.goal, plan.goal_states)
    return replace(plan, start_states=start, goal_states=goal)


def _understood(plan: Plan, procedure: Procedure, restrictions: Restrictions) -> Plan:
    done, excluded = ([procedure.steps[at] for at in sorted(s)] for s in (restrictions.done, restrictions.forbidden))
    return replace(plan, done=done, excluded=excluded)
