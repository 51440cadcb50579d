"""Find the steps that the user calls done or forbidden, whether copied from a plan or put in their own words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from engine.errors import InputError
from engine.planning.options import PlanOptions
from engine.planning.procedure import Procedure
from engine.planning.tuning import DONE_SHARE_IN_ONE_PROCEDURE, NAMED_SHARE
from engine.planning.words import action_stems


@dataclass(frozen=True)
class Restrictions:
    """Places in one procedure's steps."""

    done: frozenset[int] = frozenset()
    forbidden: frozenset[int] = frozenset()


UNRESTRICTED = Restrictions()


def restrictions_of(
    procedures: Sequence[Procedure], options: PlanOptions, names: Mapping[str, str] | None = None
) -> list[Restrictions | None]:
    """For each procedure; None if it lacks a step that is done. ``names`` translates a dataset's step labels."""
    if not options.done and not options.exclude:
        return [UNRESTRICTED] * len(procedures)
    done, forbidden = (
        [_find(phrase, procedures, names or {}, only_best) for phrase in phrases]
        for phrases, only_best in ((options.done, True), (options.exclude, False))
    )
    return [
        Restrictions(_in_turn([found[at] for found in done]), frozenset(s for found in forbidden for s in found[at]))
        if all(found[at] for found in done)
        else None
        for at in range(len(procedures))
    ]


def _find(phrase: str, procedures: Sequence[Procedure], names: Mapping[str, str], only_best: bool) -> list[list[int]]:
    """Each procedure's steps that are spelt like the phrase or, failing that, have most of its words."""
    key, wanted = _spelling(phrase), action_stems(phrase)
    spellings = {key, _spelling(names.get(key, phrase))}
    least = DONE_SHARE_IN_ONE_PROCEDURE if only_best and len(procedures) == 1 else NAMED_SHARE

    def within(procedure: Procedure) -> list[int]:
        if exact := [at for at, step in enumerate(procedure.steps) if _spelling(step) in spellings]:
            return exact
        shares = [len(wanted & step) / max(len(wanted), 1) for step in procedure.step_stems]
        enough = max(least, *shares) if only_best else least
        return [at for at, share in enumerate(shares) if share >= enough]

    if not any(found := [within(procedure) for procedure in procedures]):
        raise InputError(f"There is no step {phrase!r}, nor one in similar words. Spell it as a plan shows it.")
    return found


def _spelling(step: str) -> str:
    return step.casefold().rstrip(" .")


def _in_turn(matches: list[list[int]]) -> frozenset[int]:
    """Where a procedure has the same step twice, each mention of it ticks off the next one."""
    ticked: set[int] = set()
    for places in matches:
        ticked.add(min(set(places) - ticked or places))
    return frozenset(ticked)


def nothing_fits() -> InputError:
    return InputError("No plan fits: too few steps are left. Ask for fewer steps, or lift a restriction.")


class NothingLeft(InputError):
    def __init__(self) -> None:
        super().__init__("Nothing is left to do: no step comes after those that are done.")
