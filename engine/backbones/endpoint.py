"""An OpenAI-compatible server. Nothing is sent to any address but the one that the user names."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import Any

lazy import httpx2
lazy import openai

from engine.errors import InputError, ModelError

API_KEY_VARIABLE = "STATEWISE_API_KEY"
TIMEOUT_SECONDS = 300.0
RETRIES = 3
_ROUTES = ("/chat/completions", "/images/generations", "/images/edits")
_HEADERS_SENT = {
    "accept",
    "accept-encoding",
    "content-length",
    "content-type",
    "host",
    "transfer-encoding",
    "user-agent",
}


class Endpoint:
    """An address such as ``http://localhost:11434/v1``, with the key that ``key_variable`` holds, if any."""

    def __init__(self, address: str, key_variable: str = API_KEY_VARIABLE) -> None:
        try:
            url = httpx2.URL(address.strip())
        except httpx2.InvalidURL as error:
            raise InputError(f"The endpoint is not a valid address: {error}.") from error
        if url.scheme not in ("http", "https") or not url.host:
            raise InputError("The endpoint should start with http:// or https://, like http://localhost:11434/v1.")
        if url.userinfo:
            raise InputError(f"Leave the password out of the endpoint's address, and put the key in {key_variable}.")
        path = url.path.rstrip("/")
        for route in _ROUTES:
            path = path.removesuffix(route)
        self.address = str(url.copy_with(path=path, query=None, fragment=None))
        """Safe to show: the query, which may hold a key, is left out."""
        self._query = dict(url.params)
        self._key_variable, self._key = key_variable, os.environ.get(key_variable, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError(f"{key_variable} holds characters that no key has. Copy it again.")
        self._refused: set[str] = set()

    @cached_property
    def client(self) -> Any:
        return openai.OpenAI(
            base_url=self.address,
            api_key=self._key or "none",  # Given none, the client would send OPENAI_API_KEY.
            default_query=self._query,
            timeout=openai.Timeout(TIMEOUT_SECONDS, connect=10),
            max_retries=RETRIES,
            http_client=openai.DefaultHttpxClient(follow_redirects=False, event_hooks={"request": [self._set_headers]}),
        )

    def _set_headers(self, request: Any) -> None:
        """The client adds headers from OPENAI_* variables, which are meant for another service."""
        for name in set(request.headers) - _HEADERS_SENT:
            del request.headers[name]
        if self._key:
            request.headers["Authorization"] = f"Bearer {self._key}"

    def call(self, method: Callable[..., Any], options: Callable[[set[str]], Mapping[str, Any]], **request: Any) -> Any:
        """Call a method of ``client``, with ``request`` and whichever options the model accepts.

        Models differ in the options that they take, and name the one that they refuse. ``options`` is given the names
        refused so far, so that it can offer a substitute. Those names are never sent again.
        """
        with self._explaining(request["model"]):
            while True:
                offered = {name: value for name, value in options(self._refused).items() if name not in self._refused}
                try:
                    return method(**request, **offered)
                except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
                    if not (named := [name for name in offered if name in (error.param or error.message)]):
                        raise
                    self._refused.update(named)

    @contextmanager
    def reading_answer(self) -> Iterator[None]:
        """The client does not check an answer's shape, so any web server's page can arrive as one."""
        try:
            yield
        except InputError:
            raise
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise ModelError(f"{self.address} did not answer like an OpenAI-compatible endpoint.") from error

    @contextmanager
    def _explaining(self, model: str) -> Iterator[None]:
        try:
            with self.reading_answer():
                yield
        except openai.APITimeoutError as error:
            raise ModelError(f"{self.address} did not answer within {TIMEOUT_SECONDS:g} s.") from error
        except openai.APIConnectionError as error:
            raise ModelError(f"{self.address} cannot be reached: {error.__cause__ or error}") from error
        except openai.APIStatusError as error:
            text = error.response.text
            # Some servers quote the key that they turn down.
            cause = " ".join((text.replace(self._key, "***") if self._key else text).split())[:300]
            advice = f" Check {self._key_variable}." if error.status_code in (401, 403) else ""
            raise ModelError(f"{self.address} refused {model} with HTTP {error.status_code}: {cause}{advice}") from None
