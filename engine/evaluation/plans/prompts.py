"""Which words best let a frozen encoder tell one step from another (SCHEMA's Table 5)."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from engine.backbones.encoder import SIGLIP, load_encoder
from engine.data.embeddings import embed_texts
from engine.data.planning.folder import PlannerData
from engine.data.planning.pairs import read_pairs
from engine.data.planning.state_sentences import SentenceIndex, vocabulary_for
from engine.errors import InputError
from engine.evaluation.plans.metrics import interval
from engine.planning.vocabulary import read_sentences

TEMPLATES = {
    "no prompt": ["{}"],
    "a photo of": ["A photo of {}"],
    "a video of": ["A video of {}"],
    "start and end state of": ["The start state of {}", "The end state of {}"],
}


def evaluate_prompts(data: PlannerData, files: Sequence[Path]) -> dict[str, Any]:
    """Each labelled frame chooses among the steps of every task that has one."""
    vocabulary, encoder = vocabulary_for(data), load_encoder(data.encoder or SIGLIP)
    pairs, others = (
        read_pairs(data, vocabulary, encoder, "all"),
        {str(file): SentenceIndex(read_sentences(file)) for file in files},
    )
    shown = {vocabulary.task_of[step] for step in pairs.steps.any(0).nonzero()[:, 0].tolist()}
    classes = {
        key: step
        for key, step in vocabulary.step_ids.items()
        if vocabulary.task_of[step] in shown and all(key in index for index in others.values())
    }
    if not classes:
        raise InputError("Those sentence files have no step in common with the labelled frames.")
    true = pairs.steps[:, list(classes.values())]
    kept, steps = true.any(1), [vocabulary.steps[step] for step in classes.values()]
    texts = {name: [[form.format(step.label) for form in forms] for step in steps] for name, forms in TEMPLATES.items()}
    texts["descriptions"] = [[step.description] for step in steps]
    texts["state sentences"] = [[*step.before, *step.after] for step in steps]
    for name, index in others.items():
        texts[name] = [[*index[key][1].before, *index[key][1].after] for key in classes]

    right = {}
    for name, rows in texts.items():
        prototypes = embed_texts(encoder, [text for row in rows for text in row]).unflatten(0, (len(rows), -1)).mean(1)
        chosen = (pairs.frames[kept] @ prototypes.T).argmax(1)
        right[name] = 100 * true[kept][torch.arange(len(chosen)), chosen].double().numpy()
    videos = pairs.videos[kept].numpy()
    return {
        **{name: round(float(values.mean()), 1) for name, values in right.items()},
        "intervals": {name: [round(bound, 1) for bound in interval(values, videos)] for name, values in right.items()},
        "frames": int(kept.sum()),
        "steps": len(classes),
        "encoder": encoder.name,
    }
