"""Chat models: a local transformers model, or one behind an OpenAI-compatible endpoint."""

import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from itertools import batched
from typing import Any, Protocol

lazy import torch

from engine.backbones.endpoint import Endpoint
from engine.errors import ModelError
lazy from engine.backbones.hub import best_device
lazy from engine.backbones.language import load_causal_model

BATCH_SIZE = 8
PARALLEL_REQUESTS = 4
REASONING_TOKENS = 8192
"""Added to the limit for a model that reasons before it answers, since its reasoning counts against the limit."""
# A chat template may write the opening tag itself, and a reply that is cut off has no closing tag.
_REASONING = re.compile(r"\A.*</think(?:ing)?>|<think(?:ing)?>.*\Z", re.DOTALL)

type Conversation = list[dict[str, Any]]
"""Messages, each with a ``role`` and a ``content``."""


class ChatModel(Protocol):
    """Answers each conversation, greedily where the model allows it. A model's reasoning is left out of its reply."""

    name: str

    def reply(self, conversations: Sequence[Conversation], max_tokens: int) -> list[str]: ...


class LocalChat:
    """An instruction-tuned model, by hub name or folder. It loads on first use."""

    def __init__(self, name: str) -> None:
        self.name = name

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        model, tokenizer = load_causal_model(self.name)
        if not tokenizer.chat_template:
            raise ModelError(f"{self.name} has no chat template. Use an instruction-tuned model.")
        tokenizer.pad_token, tokenizer.padding_side = tokenizer.pad_token or tokenizer.eos_token, "left"
        return model.to(best_device()), tokenizer

    def reply(self, conversations: Sequence[Conversation], max_tokens: int) -> list[str]:
        batches = batched(conversations, BATCH_SIZE, strict=False)
        replies = [reply for batch in batches for reply in self._generate(list(batch), max_tokens)]
        if any(reply.strip() and not _without_reasoning(reply) for reply in replies):
            raise ModelError(f"{self.name} spent its whole reply on reasoning. Serve it behind an endpoint instead.")
        return [_without_reasoning(reply) for reply in replies]

    def _generate(self, conversations: list[Conversation], max_tokens: int) -> list[str]:
        model, tokenizer = self._loaded
        tokens = tokenizer.apply_chat_template(
            conversations,
            add_generation_prompt=True,
            enable_thinking=False,
            padding=True,
            return_dict=True,
            return_tensors="pt",
        ).to(model.device)
        with torch.no_grad():
            output = model.generate(
                **tokens, max_new_tokens=max_tokens, do_sample=False, pad_token_id=tokenizer.pad_token_id
            )
        return list(tokenizer.batch_decode(output[:, tokens["input_ids"].shape[1] :], skip_special_tokens=True))


class EndpointChat:
    """A model behind an OpenAI-compatible address, such as ``http://localhost:11434/v1``."""

    def __init__(self, name: str, endpoint: str) -> None:
        self.name, self.endpoint = name, Endpoint(endpoint)
        self._reasons = False

    def reply(self, conversations: Sequence[Conversation], max_tokens: int) -> list[str]:
        create = self.endpoint.client.chat.completions.create
        pool = ThreadPoolExecutor(PARALLEL_REQUESTS)
        try:
            return list(pool.map(lambda messages: self._ask(create, messages, max_tokens), conversations))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _ask(self, create: Any, messages: Conversation, max_tokens: int) -> str:
        limit = max_tokens + REASONING_TOKENS * self._reasons

        def options(refused: set[str]) -> dict[str, Any]:
            # Some servers ignore the newer name of the limit, so the older one is tried first.
            return {"temperature": 0, "max_completion_tokens" if "max_tokens" in refused else "max_tokens": limit}

        response = self.endpoint.call(create, options, model=self.name, messages=messages)
        with self.endpoint.reading_answer():
            choice = response.choices[0]
            if refusal := choice.message.refusal:
                raise ModelError(f"{self.name} refused to answer: {refusal}")
            answer = _without_reasoning(choice.message.content or "")
            cut_short_by_reasoning = choice.finish_reason == "length" and (not answer or _has_reasoned(response))
        if not cut_short_by_reasoning:
            return answer
        if limit == max_tokens:
            self._reasons = True
            return self._ask(create, messages, max_tokens)
        raise ModelError(f"{self.name} reached its limit of {limit} tokens before it had answered. Try another model.")


def load_chat(name: str, endpoint: str | None = None) -> ChatModel:
    return EndpointChat(name, endpoint) if endpoint else LocalChat(name)


def _without_reasoning(reply: str) -> str:
    return _REASONING.sub("", reply).strip()


def _has_reasoned(response: Any) -> bool:
    """Servers show it in a field of the message, in tags within the text, or only in the count of tokens."""
    message, usage = response.choices[0].message, response.usage
    counted = usage and usage.completion_tokens_details and usage.completion_tokens_details.reasoning_tokens
    shown = any(getattr(message, field, None) for field in ("reasoning", "reasoning_content"))
    return bool(counted or shown or _REASONING.search(message.content or ""))
