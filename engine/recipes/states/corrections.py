"""Turn an author's corrected caption, or corrected lines of changes, into a step's new note."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from engine.errors import InputError
from engine.recipes.recipe import Recipe, one_line
from engine.recipes.states.ledger import NO_CAPTION, StepState
from engine.recipes.states.notation import CAPTION_MARK, FRESH, NOTHING_TO_SEE, read_line
from engine.recipes.states.words import stems

if TYPE_CHECKING:
    from engine.recipes.writers import Writer

MAX_CAPTION_CHARACTERS = 500
MAX_CHANGES_CHARACTERS = 2000


def change_lines(note: str) -> str:
    """A note without its caption: the part of the ledger that one step writes."""
    return "\n".join(line for line in note.splitlines() if not line.startswith(CAPTION_MARK))


def corrected_note(
    recipe: Recipe,
    states: Sequence[StepState],
    index: int,
    writer: Writer | None,
    caption: str | None,
    changes: str | None,
) -> str | None:
    """The note that a corrected caption or corrected changes give step ``index``, or None if neither differs."""
    step, done = states[index], [state.note for state in states[:index]]
    old_changes = change_lines(step.note)
    caption = step.caption if caption is None else _checked_caption(caption)
    changes = old_changes if changes in (None, old_changes) else _checked_changes(str(changes))
    if (caption, changes) == (step.caption, old_changes):
        return None
    if writer and changes == old_changes:
        written = change_lines(next(writer.write(_reworded(recipe, index, caption), done)).note)
        changes = _with_other_places(written, old_changes) if written else old_changes
    elif writer and changes and caption == step.caption:
        caption = _caption_for(recipe, states, index, writer, changes)
    return f"{changes}\n{CAPTION_MARK}{NOTHING_TO_SEE if caption == NO_CAPTION else caption}".lstrip()


def _reworded(recipe: Recipe, index: int, text: str) -> Recipe:
    """The writer reads the correction in place of the step, or it would follow the step and repeat itself."""
    return replace(recipe, steps=[text if at == index else step for at, step in enumerate(recipe.steps)])


def _caption_for(recipe: Recipe, states: Sequence[StepState], index: int, writer: Writer, changes: str) -> str:
    """The writer's caption or, if that misses the correction, the pictured line in plain words."""
    pictured = read_line(changes.splitlines()[-1])
    foods = []
    for change in pictured:
        sources = " and ".join(source.removeprefix(FRESH) for source in change.sources if not source.startswith("["))
        foods.append(f"{change.state or ''} {' with '.join(filter(None, (change.mixture, sources))) or 'food'}")
    plain = one_line(f"{' and '.join(foods)} in the {pictured[0].place}.")
    caption = writer.caption(
        _reworded(recipe, index, f"Put the {plain}"), [state.note for state in states[:index]], changes
    )
    corrected = set(stems(plain)) & set(stems(changes)) - set(stems(change_lines(states[index].note)))
    return caption if corrected <= set(stems(caption)) else plain.capitalize()


def _with_other_places(written: str, old_changes: str) -> str:
    """A caption shows one vessel, so what the step did elsewhere still holds."""
    places = {line.partition(":")[0] for line in written.splitlines()}
    elsewhere = [line for line in old_changes.splitlines()[:-1] if line.partition(":")[0] not in places]
    return "\n".join([*elsewhere, written])


def _checked_caption(caption: str) -> str:
    if not 0 < len(one_line(caption)) <= MAX_CAPTION_CHARACTERS:
        raise InputError(f"A caption must have from 1 to {MAX_CAPTION_CHARACTERS} characters.")
    return one_line(caption)


def _checked_changes(changes: str) -> str:
    if len(changes) > MAX_CHANGES_CHARACTERS:
        raise InputError(f"A step's changes must fit in {MAX_CHANGES_CHARACTERS} characters.")
    lines = [line for line in map(one_line, changes.lower().splitlines()) if line]
    for line in lines:
        read = read_line(line)
        if not read or line.startswith(CAPTION_MARK) or sum(bool(change.state) for change in read) != line.count("("):
            raise InputError(f'Cannot read "{line}". Write it like this: skillet: onion (softened), garlic (minced)')
    return "\n".join(lines)
