"""Chat models: a local transformers model, or an OpenAI-compatible endpoint."""

import os
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import Any, Protocol

import httpx
import torch

from engine.backbones.hub import best_device
from engine.backbones.language import load_causal_model
from engine.errors import InputError, ModelError

API_KEY_VARIABLE = "STATEWISE_API_KEY"
BATCH = 8
PARALLEL_REQUESTS = 4
TIMEOUT_SECONDS = 120.0
RETRY_PAUSES_SECONDS = (1.0, 4.0, 15.0)
_BUSY = {429, 502, 503, 504}


class ChatModel(Protocol):
    """Answers each conversation, a list of ``{"role", "content"}`` messages, without sampling."""

    name: str

    def reply(self, conversations: Sequence[list[dict[str, str]]], max_tokens: int) -> list[str]: ...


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

    @torch.no_grad()
    def reply(self, conversations: Sequence[list[dict[str, str]]], max_tokens: int) -> list[str]:
        model, tokenizer = self._loaded
        replies = []
        for first in range(0, len(conversations), BATCH):
            tokens = tokenizer.apply_chat_template(
                list(conversations[first : first + BATCH]),
                add_generation_prompt=True,
                padding=True,
                return_dict=True,
                return_tensors="pt",
            ).to(model.device)
            output = model.generate(
                **tokens, max_new_tokens=max_tokens, do_sample=False, pad_token_id=tokenizer.pad_token_id
            )
            replies += tokenizer.batch_decode(output[:, tokens["input_ids"].shape[1] :], skip_special_tokens=True)
        return [reply.strip() for reply in replies]


class EndpointChat:
    """A model behind an OpenAI-compatible address, such as ``http://localhost:11434/v1``."""

    def __init__(self, name: str, endpoint: str) -> None:
        self.name = name
        try:
            base = httpx.URL(endpoint.strip())
        except httpx.InvalidURL as error:
            raise InputError(f"The endpoint is not a valid address: {error}.") from error
        if base.scheme not in ("http", "https") or not base.host:
            raise InputError("The endpoint should start with http:// or https://, like http://localhost:11434/v1.")
        if base.userinfo:
            raise InputError(
                f"Leave the password out of the endpoint's address, and put the key in {API_KEY_VARIABLE}."
            )
        self._url = base.copy_with(path=base.path.rstrip("/").removesuffix("/chat/completions") + "/chat/completions")
        self._shown = str(self._url.copy_with(query=None))
        self._key = os.environ.get(API_KEY_VARIABLE, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError(f"{API_KEY_VARIABLE} holds characters that no key has. Copy it again.")

    def reply(self, conversations: Sequence[list[dict[str, str]]], max_tokens: int) -> list[str]:
        headers = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        with httpx.Client(headers=headers, timeout=TIMEOUT_SECONDS) as client:
            pool = ThreadPoolExecutor(PARALLEL_REQUESTS)
            try:
                return list(pool.map(lambda messages: self._ask(client, messages, max_tokens), conversations))
            finally:
                pool.shutdown(wait=False, cancel_futures=True)

    def _ask(self, client: httpx.Client, messages: list[dict[str, str]], max_tokens: int) -> str:
        request = {"model": self.name, "messages": messages, "max_tokens": max_tokens, "temperature": 0}
        response = self._post(client, request)
        for pause in RETRY_PAUSES_SECONDS:
            if response.status_code in _BUSY:
                time.sleep(pause)
                response = self._post(client, request)
        if not response.is_success:
            # Some servers quote the key that they turn down.
            cause = " ".join((response.text.replace(self._key, "***") if self._key else response.text).split())[:300]
            advice = f" Check {API_KEY_VARIABLE}." if response.status_code in (401, 403) else ""
            raise ModelError(f"{self._shown} refused {self.name} with HTTP {response.status_code}: {cause}{advice}")
        try:
            message = response.json()["choices"][0]["message"]
            if message.get("refusal"):
                raise ModelError(f"{self.name} refused to answer: {message['refusal']}")
            return (message["content"] or "").strip()
        except ModelError:
            raise
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise ModelError(f"{self._shown} did not answer like an OpenAI-compatible chat endpoint.") from error

    def _post(self, client: httpx.Client, request: dict[str, Any]) -> httpx.Response:
        try:
            return client.post(self._url, json=request)
        except httpx.TimeoutException as error:
            raise ModelError(f"{self._shown} did not answer within {TIMEOUT_SECONDS:g} s.") from error
        except httpx.HTTPError as error:
            raise ModelError(f"{self._shown} cannot be reached: {error}") from error


def load_chat(name: str, endpoint: str | None = None) -> ChatModel:
    return EndpointChat(name, endpoint) if endpoint else LocalChat(name)
