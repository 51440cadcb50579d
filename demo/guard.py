"""Gradio fetches any public address that a request gives as a file. Here, a file is an upload or nothing."""

from collections.abc import Awaitable, Callable
from typing import Any

from fastapi import HTTPException, Request

from demo.storage import Storage

_FORMS = ("multipart/form-data", "application/x-www-form-urlencoded")


def uploads_only(storage: Storage) -> Callable[[Request], Awaitable[None]]:
    def names_other_file(value: Any) -> bool:
        if isinstance(value, dict):
            if isinstance(value.get("path"), str) and not storage.is_upload(value["path"]):
                return True
            value = list(value.values())
        return isinstance(value, list) and any(map(names_other_file, value))

    async def check(request: Request) -> None:
        given = [request.path_params[key] for key in ("path_or_url", "url_path") if key in request.path_params]
        if "/gradio_api/file/" in request.url.path:
            given.append(request.path_params.get("path", ""))
        body = None
        if request.method == "POST" and not request.headers.get("content-type", "").lower().startswith(_FORMS):
            try:
                body = await request.json()
            except ValueError:
                body = None
        if names_other_file([body, *({"path": path} for path in given)]):
            raise HTTPException(403, "Only uploaded files are accepted, not paths or URLs. Use /gradio_api/upload.")

    return check
