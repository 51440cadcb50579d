import json
import socket
import subprocess
import sys

import pytest

from engine.recipes.parsing import parse_recipe

STEPS = ["Chop the tomatoes.", "Season them well."]
SALSA = {"@context": "https://schema.org", "@type": "Recipe", "name": "Salsa", "recipeInstructions": STEPS}
DIP = SALSA | {"name": "Mint Dip", "recipeIngredient": ["mint"], "recipeInstructions": ["Shred the mint."]}
# A site that recipe-scrapers has rules for.
KNOWN_SITE = '<link rel="canonical" href="https://woop.co.nz/salsa/">'


@pytest.fixture(autouse=True)
def nothing_is_fetched(monkeypatch):
    calls = []
    monkeypatch.setattr(socket, "getaddrinfo", lambda *address: calls.append(address) or [])
    monkeypatch.setattr(socket.socket, "connect", lambda *address: calls.append(address))
    yield
    assert calls == []


def page(*records, head="<title>Salsa | A Kitchen</title>", body=""):
    scripts = "".join(f'<script type="application/ld+json">{json.dumps(record)}</script>' for record in records)
    return f"<html><head>{head}{scripts}</head><body>{body}</body></html>"


@pytest.mark.parametrize("address", ["", KNOWN_SITE, '<link rel="canonical" href="https://example.com/salsa">'])
@pytest.mark.parametrize("records", [(DIP, SALSA), (SALSA, DIP), ({"@graph": [DIP, SALSA]},)])
def test_a_page_gives_its_own_recipe_and_not_a_related_one(address, records):
    recipe = parse_recipe(page(*records, head=f"<title>Salsa | A Kitchen</title>{address}"))
    assert (recipe.title, recipe.steps, recipe.ingredients, recipe.doubt) == ("Salsa", STEPS, [], "")


def test_several_recipes_on_a_page_named_after_none_are_a_guess():
    assert "several recipes" in parse_recipe(page(DIP, SALSA, head="<title>Party food</title>")).doubt


def test_a_known_site_is_read_by_its_rules():
    body = '<div class="ingredients"><li>2 tomatoes</li></div><div class="cooking-instructions"><li>Chop.</li></div>'
    head = f'<meta property="og:title" content="Salsa">{KNOWN_SITE}'
    recipe = parse_recipe(page(head=head, body=f"<p>Preheat the oven. Then read on.</p>{body}"))
    assert (recipe.title, recipe.ingredients, recipe.steps, recipe.doubt) == ("Salsa", ["2 tomatoes"], ["Chop."], "")


def test_broken_data_gives_way_to_the_text():
    body = "<h1>Salsa</h1><h2>Ingredients</h2><ul><li><div>2</div><div>tomatoes</div><li>1 lime</ul><h2>Method</h2>"
    body += f"<ol><li>{STEPS[0]}<li>{STEPS[1]}</ol>"
    recipe = parse_recipe(page(head='<script type="application/ld+json">{"name": </script>', body=body))
    assert (recipe.title, recipe.ingredients, recipe.steps) == ("Salsa", ["2 tomatoes", "1 lime"], STEPS)
    assert recipe.doubt


@pytest.mark.slow
def test_plain_text_loads_no_library_for_pages():
    code = "import sys, engine; engine.parse_recipe('Boil the egg.'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "engine.recipes.parsing.page" in loaded
    assert {"recipe_scrapers", "trafilatura", "lxml", "yaml"}.isdisjoint(loaded)


def test_data_that_a_known_sites_rules_cannot_confirm_is_a_guess():
    body = '<div class="cooking-instructions"></div>'
    recipe = parse_recipe(page(SALSA, head=f"<title>Salsa</title>{KNOWN_SITE}", body=body))
    assert recipe.steps == STEPS
    assert "some may be missing" in recipe.doubt
