"""Have a language model describe the states before and after a step (SCHEMA, section 3.2)."""

import re
import sys
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Literal

from tqdm import tqdm

from engine.planning.vocabulary import SENTENCES_PER_STATE, Step

if TYPE_CHECKING:
    from engine.backbones.chat import ChatModel

Prompt = Literal["chain-of-thought", "baseline"]
DEFAULT_PROMPT: Prompt = "chain-of-thought"
DEFAULT_WRITER = "HuggingFaceTB/SmolLM2-360M-Instruct"
BATCH = 8
MAX_TOKENS = 160
MAX_SENTENCE_CHARACTERS = 200

_CHAIN_OF_THOUGHT = (
    "First, describe the details of [step] for [goal] with one verb.\n"
    "Second, use 3 sentences to describe the status changes of objects before and after [step], "
    "avoiding using [verb].\n\n"
    "[goal]: {goal}\n[step]: {step}\n[verb]: {verb}"
)
_BASELINE = (
    "Q: What are useful features for distinguishing the states before and after {step} for {goal} in a frame?\n"
    "A: There are several useful visual features to tell the state changes before and after {step} for {goal}:"
)
_EXAMPLES = {
    "Make mashed potatoes": Step(
        "drain potatoes",
        "drain potatoes",
        "Drain the boiled potatoes through a colander",
        ("The potatoes are under water.", "The pot is full of hot water.", "The colander is empty."),
        ("The potatoes are in the colander.", "The pot has no water in it.", "The potatoes are dry and steaming."),
    ),
    "Hang a picture": Step(
        "hammer in the nail",
        "hammer in the nail",
        "Drive a nail into the wall at the pencil mark",
        ("The wall is bare.", "The nail is in a hand.", "The pencil mark is visible."),
        ("The wall has a nail in it.", "The nail is fixed at an angle.", "The pencil mark is hidden by the nail."),
    ),
    "Wash a dog": Step(
        "apply shampoo",
        "apply shampoo",
        "Rub shampoo into the dog's wet coat",
        ("The shampoo is in the bottle.", "The coat is wet and flat.", "The dog has no foam on it."),
        ("The shampoo is on the dog.", "The coat is white with lather.", "The hands are covered in foam."),
    ),
}
_ANSWER = re.compile(
    r"(?:description:(?P<description>.*?))?^before:(?P<before>.*?)^after:(?P<after>.*)", re.I | re.M | re.S
)
_BULLET = re.compile(r"\s*(?:[-•*]|\d[.)])\s*(.+)")


def write_steps(
    chat: ChatModel, requests: Sequence[tuple[str, str]], prompt: Prompt = DEFAULT_PROMPT
) -> Iterator[list[Step]]:
    """A Step for each (task, step), in order and a batch at a time, so that the caller can save as it goes."""
    with tqdm(total=len(requests), desc="Writing sentences", unit="step", disable=None) as progress:
        for first in range(0, len(requests), BATCH):
            batch = requests[first : first + BATCH]
            written = _ask(chat, batch, prompt)
            for goal, label in batch:
                if (goal, label) not in written:
                    progress.write(
                        f"No well-formed answer for {label!r} ({goal}): it gets plain sentences.", sys.stderr
                    )
            progress.update(len(batch))
            yield [written.get(request) or _plain(*request) for request in batch]


def _ask(chat: ChatModel, batch: Sequence[tuple[str, str]], prompt: Prompt) -> dict[tuple[str, str], Step]:
    written = {}
    examples = list(_EXAMPLES.items())
    # A greedy model repeats itself, so each try shows the examples in another order.
    for turn in range(len(examples)):
        pending = [request for request in batch if request not in written]
        if not pending:
            break
        shown = []
        for goal, step in examples[turn:] + examples[:turn]:
            shown += [_question(goal, step.label, prompt), _answer(step, prompt)]
        replies = chat.reply([[*shown, _question(goal, label, prompt)] for goal, label in pending], MAX_TOKENS)
        for (goal, label), reply in zip(pending, replies, strict=True):
            if parsed := _parse(reply, label, prompt):
                written[goal, label] = parsed
    return written


def _question(goal: str, label: str, prompt: Prompt) -> dict[str, str]:
    template = _BASELINE if prompt == "baseline" else _CHAIN_OF_THOUGHT
    return {"role": "user", "content": template.format(goal=goal, step=label, verb=label.split()[0].lower())}


def _answer(step: Step, prompt: Prompt) -> dict[str, str]:
    lines = [] if prompt == "baseline" else ["Description:", step.description]
    lines += ["Before:", *(f"- {text}" for text in step.before), "After:", *(f"- {text}" for text in step.after)]
    return {"role": "assistant", "content": "\n".join(lines)}


def _parse(reply: str, label: str, prompt: Prompt) -> Step | None:
    answer = _ANSWER.search(re.sub(r"\*\*|^[# ]+", "", reply, flags=re.M))
    if not answer:
        return None
    description = label if prompt == "baseline" else " ".join((answer["description"] or "").split())
    before, after = _sentences(answer["before"]), _sentences(answer["after"])
    copied = any(step.label != label and (before == step.before or after == step.after) for step in _EXAMPLES.values())
    if copied or not description or set(before) == set(after):
        return None
    if not len(set(before)) == len(set(after)) == SENTENCES_PER_STATE:
        return None
    return Step(label, label, description, before, after)


def _sentences(block: str) -> tuple[str, ...]:
    bullets = [bullet[1].strip() for line in block.splitlines() if (bullet := _BULLET.fullmatch(line))]
    # Where the others end in a full stop, a last one that does not was cut off by the token limit.
    if len(bullets) > 1 and bullets[0].endswith(".") and not bullets[-1].endswith("."):
        bullets.pop()
    whole = [text for text in bullets if len(text) <= MAX_SENTENCE_CHARACTERS and "[" not in text]
    return tuple(dict.fromkeys(whole))[:SENTENCES_PER_STATE]


def _plain(goal: str, label: str) -> Step:
    step = label.rstrip(".")
    before = (f"Someone is about to {step}.", f"The next step of {goal} is: {step}.", f"Not yet done: {step}.")
    after = (f"Someone has finished the step: {step}.", f"The last step of {goal} was: {step}.", f"Done: {step}.")
    return Step(label, label, label, before, after)
