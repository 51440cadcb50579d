"""Eight clients make 200 mixed requests of the real server, with stand-in models."""

import gc
import random
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from gradio_client import Client, handle_file
from gradio_client.exceptions import AppError

from demo.rendering import EXAMPLES
from tests.support.serving import serving, wait_until
from tests.support.stand_ins import RECIPE, Planner

CLIP = EXAMPLES / "omelet.mp4"
CLIENTS, ROUNDS, REQUESTS_IN_A_ROUND = 8, 5, 5


def request(client, chance, mark, painter):
    """``mark`` is in no other request, so an answer that went to the wrong client would show."""
    recipe = f"1. Fry onion {mark}.\n2. Serve it."
    match chance.randrange(7):
        case 0:
            assert mark in client.predict(recipe, api_name="/parse")["steps"][0]
        case 1:
            assert mark in client.predict(recipe, api_name="/describe")[0]["caption"]
        case 2:
            assert mark in client.predict(recipe, api_name="/illustrate")[0]["steps"][0]["caption"]
        case 3:
            planned = client.predict(handle_file(CLIP), steps=mark, api_name="/plan")
            assert planned == Planner().plan(CLIP, steps=mark).to_dict()
        case 4:
            with pytest.raises(AppError, match="past the end"):
                client.predict(handle_file(CLIP), goal_time=999, api_name="/plan")
        case 5:
            with pytest.raises(AppError, match=mark):
                client.predict(RECIPE, painter=mark, api_name="/illustrate")
        case 6:
            job = client.submit(
                "\n".join(f"{step}. Fry {mark} {step}." for step in range(1, 201)), api_name="/illustrate"
            )
            wait_until(lambda: f"Fry {mark} 1." in painter.painted)
            job.cancel()


@pytest.mark.slow
def test_every_client_gets_its_own_answer_or_a_clear_error_and_memory_stays_flat(tmp_path):
    with serving(tmp_path / "app") as app, ThreadPoolExecutor(CLIENTS) as pool:
        painter, memory = app.models.the_painter, []
        painter.seconds = 0.005
        clients = [
            Client(app.url, verbose=False, analytics_enabled=False, download_files=tmp_path) for _ in range(CLIENTS)
        ]

        def visit(number):
            chance = random.Random(number)
            for turn in range(REQUESTS_IN_A_ROUND):
                request(clients[number % CLIENTS], chance, f"n{number}x{turn}", painter)

        for first in range(0, ROUNDS * CLIENTS, CLIENTS):
            list(pool.map(visit, range(first, first + CLIENTS)))
            gc.collect()
            memory.append(psutil.Process().memory_info().rss)
        for client in clients:
            client.close()
        wait_until(lambda: not any(app.blocks._queue.active_jobs))
    # The cancelled calls began their 200 steps, and none reached the last.
    ends = [caption.rpartition(" ")[2] for caption in painter.painted]
    assert "1." in ends and "200." not in ends
    assert memory[-1] - memory[1] < 200e6
