"""Plan over a catalogue: choose an entry, then follow its recipe or have the network plan its task."""

from collections.abc import Mapping
from dataclasses import replace

import torch

from engine.errors import InputError
from engine.planning import tuning
from engine.planning.catalogue import Catalogue
from engine.planning.choosing import Choice, choose_by_pictures, choose_by_words, word_scores
from engine.planning.cookbook import Cookbook
from engine.planning.dish_plan import plan_dish
from engine.planning.library import Library
from engine.planning.model import PlanningModel
from engine.planning.options import PlanOptions
from engine.planning.query import Query
from engine.planning.restrictions import NothingLeft, Restrictions
from engine.planning.result import ALTERNATIVES, NamedTask, Plan
from engine.planning.task_plan import plan_task


class LibraryPlanner:
    def __init__(self, model: PlanningModel, cookbook: Cookbook, own: Library | None = None) -> None:
        self._model, self._cookbook = model, cookbook
        self.catalogue = Catalogue(model, cookbook.dishes, cookbook.task_prompts, own)

    def plan(self, query: Query, options: PlanOptions, allowed: Mapping[int, Restrictions]) -> Plan:
        """``allowed`` has the entries to choose from, by number."""
        catalogue, ranker = self.catalogue, self._cookbook.ranker
        mask = torch.zeros(len(catalogue.procedures), dtype=torch.bool)
        mask[list(allowed)] = True
        if query.goal_text and query.goal_words is not None:
            scores = word_scores(catalogue, query.goal_text, query.goal_words)
            choice = choose_by_words(catalogue, ranker, query.pictures, scores, mask)
            plan = self._first_that_fits(choice, query, options, allowed)
            if options.task is None and (fit := scores[mask].max()) < tuning.NAMING_WORDS:
                plan = replace(plan, doubt="goal" if fit < tuning.KNOWN_WORDS else "unsure")
        elif (choice := choose_by_pictures(catalogue, ranker, query.pictures, mask)).food >= 0.5:
            plan = self._first_that_fits(choice, query, options, allowed)
        else:
            plan = self._other_task(choice, query, options, allowed)
        unsure = options.task is None and (plan.task.probability or 0) < tuning.UNSURE_BELOW
        return replace(plan, doubt=plan.doubt or ("unsure" if unsure else None))

    def shows_food(self, query: Query) -> bool:
        everything = torch.ones_like(self.catalogue.is_food)
        return choose_by_pictures(self.catalogue, self._cookbook.ranker, query.pictures, everything).food >= 0.5

    def with_facts(self, plan: Plan, query: Query) -> Plan:
        """A goal that is not a picture has nothing to describe."""
        start, *goal = map(self._cookbook.facts.describe, query.pictures)
        return replace(plan, start_states=start, goal_states=goal[0] if goal else [], states_are_facts=True)

    def _first_that_fits(
        self, choice: Choice, query: Query, options: PlanOptions, allowed: Mapping[int, Restrictions]
    ) -> Plan:
        """Where restrictions rule out the likeliest entries, the plan keeps the low chance of the one that is left."""
        errors, named = [], self._named(choice)
        for entry, task in zip(choice.entries, named, strict=True):
            try:
                plan = self._within(entry, query, options, allowed[entry])
            except NothingLeft:
                raise
            except InputError as error:
                errors.append(error)
                continue
            return replace(plan, task=task, other_tasks=named[len(errors) + 1 :][:ALTERNATIVES])
        raise errors[0]

    def _within(self, entry: int, query: Query, options: PlanOptions, restrictions: Restrictions) -> Plan:
        catalogue, stages = self.catalogue, self._model.stages
        if entry in catalogue.task_of:
            plan = plan_task(self._model, query, options, {catalogue.task_of[entry]: restrictions})
        else:
            assert stages is not None  # It is fitted before any library is.
            plan = plan_dish(catalogue.library, entry, query, options.horizon, restrictions, stages)
        return self.with_facts(plan, query) if catalogue.is_food[entry] else plan

    def _other_task(
        self, choice: Choice, query: Query, options: PlanOptions, allowed: Mapping[int, Restrictions]
    ) -> Plan:
        catalogue = self.catalogue
        tasks = {task: allowed[e] for e, task in catalogue.task_of.items() if e in allowed and not catalogue.is_food[e]}
        plan = plan_task(self._model, query, options, tasks)
        task, *others = (
            replace(each, probability=(1 - choice.food) * (each.probability or 0))
            for each in (plan.task, *plan.other_tasks)
        )
        rivals = sorted(others + self._named(choice), key=lambda each: -(each.probability or 0))
        return replace(plan, task=task, other_tasks=rivals[:ALTERNATIVES])

    def _named(self, choice: Choice) -> list[NamedTask]:
        entries = (self.catalogue.procedures[entry] for entry in choice.entries)
        return [NamedTask(entry.id, entry.name, chance) for entry, chance in zip(entries, choice.chances, strict=True)]
