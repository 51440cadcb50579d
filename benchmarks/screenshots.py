"""Make the Illustrate tab's sample pictures and the manual's screenshot of it, with the shipped models."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import expect, sync_playwright

from demo.models import Models
from demo.offer import Offer
from demo.rendering import EXAMPLES
from demo.server import launch
from demo.sheet_view import SHOWCASE
from demo.storage import Storage
from engine import Illustrator
from engine.files import read_text, write_json

SCREENSHOT = Path(__file__).parent.parent / "docs" / "images" / "illustrate.png"
SHOWCASE_STEPS, SHOWCASE_SIDE = 4, 448
PATIENCE_MILLISECONDS = 600_000


def make_showcase(scratch: Path) -> None:
    """Evenly spaced steps of an example, as they are drawn."""
    updates = Illustrator.load().illustrate(read_text(EXAMPLES / "shakshuka.txt"), scratch)
    drawn = [(update.step, update.image) for update in updates if update.image and update.step.visible]
    SHOWCASE.parent.mkdir(exist_ok=True)
    entries = []
    for place in range(SHOWCASE_STEPS):
        step, picture = drawn[round(place * (len(drawn) - 1) / (SHOWCASE_STEPS - 1))]
        entries.append({"text": step.text, "caption": step.caption, "file": f"{place + 1}.jpg"})
        picture.resize((SHOWCASE_SIDE,) * 2, Image.Resampling.LANCZOS).save(
            SHOWCASE.with_name(entries[-1]["file"]), quality=90
        )
    write_json(SHOWCASE, entries)


def take_screenshot(scratch: Path) -> None:
    app = launch(Models(Offer.of()), Storage(scratch))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1360, "height": 1292})
        page.goto(f"{app.local_url}#illustrate")
        page.get_by_role("button", name="Shakshuka").click()
        expect(page.locator(".sheet[aria-busy=false]")).to_be_visible(timeout=PATIENCE_MILLISECONDS)
        expect(page.locator("#status .notice")).to_have_count(0, timeout=PATIENCE_MILLISECONDS)
        page.screenshot(path=SCREENSHOT)
    app.close()


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        make_showcase(Path(folder) / "sheet")
        take_screenshot(Path(folder))
