"""Put the tabs and the endpoints together, and serve them with safe settings."""

import hmac
import os

import gradio as gr
from fastapi import Depends

from demo.endpoints import Endpoints
from demo.guard import uploads_only
from demo.illustrate_tab import IllustrateTab
from demo.memory import share_one_heap
from demo.models import Models
from demo.models_tab import models_tab
from demo.plan_tab import PlanTab
from demo.recipe_form import Values
from demo.rendering import EXAMPLES, HERE, PAGE_EVENT, notice, panel, render, static
from demo.storage import Storage
from demo.theme import THEME
from engine.errors import InputError

MAX_UPLOAD = "2gb"
MAX_WAITING = 100
# Models take turns by themselves. This only bounds the threads that wait for one.
REQUESTS_PER_HANDLER = 4
# Gradio sends this "secret" to every browser, so it protects nothing. It is fixed so that tokens outlive a restart.
STORAGE_KEY = "statewise-visitor"


def build(models: Models, storage: Storage, signed_in: bool = False) -> gr.Blocks:
    with gr.Blocks(title="Statewise", analytics_enabled=False, fill_width=True) as page:
        # Inside a tab, it would still be empty when the page's load event reads it.
        token = gr.BrowserState(None, storage_key=STORAGE_KEY, secret=STORAGE_KEY)
        panel(render("masthead", signed_in=signed_in), "page.js", elem_id="masthead")
        status = panel(elem_id="status")
        with gr.Tabs(elem_id="jobs") as tabs:
            with gr.Tab("Plan", id="plan"):
                planning = PlanTab(models, storage)
            with gr.Tab("Illustrate", id="illustrate", render_children=True):
                illustrating = IllustrateTab(models, storage, token)
            with gr.Tab("Models", id="models"):
                models_tab(models.offer)
        planning.listen(page)
        illustrating.listen(page)

        def hand_over(event: gr.EventData) -> Values:
            return {tabs: gr.Tabs(selected="illustrate")} | illustrating.form.with_text(str(event.recipe))

        handed = planning.result.submit(hand_over, None, [tabs, *illustrating.form.texts], **PAGE_EVENT)
        illustrating.start_after(handed)

        def show_status() -> tuple[str, gr.Timer]:
            text = models.status
            return notice(text, "working") if text else "", gr.Timer(1 if text else 10)

        timer = gr.Timer(1)
        timer.tick(show_status, None, [status, timer], queue=False, **PAGE_EVENT)
        Endpoints(models, storage).register()
    return page.queue(max_size=MAX_WAITING, default_concurrency_limit=REQUESTS_PER_HANDLER, api_open=False)


def launch(models: Models, storage: Storage, port: int | None = None, password: str | None = None) -> gr.Blocks:
    """Start serving, and return. The models load behind the page."""
    if port is not None and not 0 < port < 65536:
        raise InputError(f"A port is a number from 1 to 65535, not {port}.")
    share_one_heap()
    os.environ["GRADIO_TEMP_DIR"] = str(storage.uploads)
    page = build(models, storage, signed_in=bool(password))

    def admits(_: str, given: str) -> bool:
        return hmac.compare_digest(given.encode(), str(password).encode())

    try:
        page.launch(
            server_name="127.0.0.1",
            server_port=port,
            share=False,
            auth=admits if password else None,
            auth_message=render("sign_in"),
            app_kwargs={"dependencies": [Depends(uploads_only(storage))]},
            allowed_paths=[str(EXAMPLES)],
            max_file_size=MAX_UPLOAD,
            enable_monitoring=False,
            run_history=False,
            mcp_server=False,
            ssr_mode=False,
            theme=THEME,
            head=f"<style>{static('page.css')}{static('plan.css')}{static('sheet.css')}</style>",
            favicon_path=HERE / "static" / "icon.svg",
            footer_links=["api"],
            quiet=True,
            prevent_thread_lock=True,
        )
    except OSError as error:
        raise InputError(f"Port {port or 7860} is in use or not allowed. Choose another with --port.") from error
    storage.keep_expiring()
    models.warm()
    return page
