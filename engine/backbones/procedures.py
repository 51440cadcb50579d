"""Ask a vision model behind an endpoint for the steps between two pictures."""

import base64
import io
import re
from itertools import groupby
from typing import Any

from PIL import Image, ImageOps

from engine.backbones.chat import ChatModel
from engine.errors import ModelError

MAX_SIDE = 768
MAX_STEPS = 12
MAX_STEP_CHARACTERS = 200
MAX_TOKENS = 600
_REQUEST = (
    "Write the procedure that leads from the start to the goal, as {count} numbered steps, one a line. "
    "Each step is one short imperative sentence that names what it acts on. Write nothing else."
)
_NUMBERED_LINE = re.compile(r"^[ #]*(?:step *)?\d{1,2} *[.):] *(?P<step>\S.*)", re.IGNORECASE | re.MULTILINE)


def write_procedure(
    chat: ChatModel, start: Image.Image, goal: Image.Image | str, step_count: int | None = None
) -> list[str]:
    """The steps from ``start`` to ``goal``, which is a picture or a sentence. Both are sent to the model."""
    content = [
        _text("This is the start."),
        _picture(start),
        *([_text(f"The goal: {goal}")] if isinstance(goal, str) else [_text("This is the goal."), _picture(goal)]),
        _text(_REQUEST.format(count=step_count or f"3 to {MAX_STEPS}")),
    ]
    [reply] = chat.reply([[{"role": "user", "content": content}]], MAX_TOKENS)
    steps = [" ".join(line["step"].split()) for line in _NUMBERED_LINE.finditer(reply.replace("**", ""))]
    if not steps or any(len(step) > MAX_STEP_CHARACTERS for step in steps):
        raise ModelError(f"{chat.name} did not answer with short numbered steps. It wrote: {reply[:200]!r}")
    return [step for step, _ in groupby(steps)]  # A small model can repeat its last step until the limit.


def _text(text: str) -> dict[str, Any]:
    return {"type": "text", "text": text}


def _picture(picture: Image.Image) -> dict[str, Any]:
    """Only the pixels are sent, and not the photo's metadata, which may say where it was taken."""
    small = ImageOps.contain(picture, (MAX_SIDE, MAX_SIDE)) if max(picture.size) > MAX_SIDE else picture
    file = io.BytesIO()
    Image.frombytes("RGB", small.size, small.convert("RGB").tobytes()).save(file, "JPEG", quality=90)
    address = f"data:image/jpeg;base64,{base64.b64encode(file.getvalue()).decode()}"
    return {"type": "image_url", "image_url": {"url": address}}
