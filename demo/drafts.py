"""Text boxes whose typed text is never lost."""

from typing import Any

import gradio as gr

from demo.rendering import panel, render


def kept_textbox(elem_id: str, **options: Any) -> gr.Textbox:
    """A text box that survives a reload. If the page replaces what was typed in it, a button brings that back."""
    box = gr.Textbox(elem_id=elem_id, interactive=True, **options)
    panel(render("draft", box=elem_id), "draft.js")
    box.change(None, js=f"() => {{ dispatchEvent(new Event('changed-{elem_id}')); }}")
    return box
