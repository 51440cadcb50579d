"""Seeded properties of the step table, the decoder and the saved formats. The parser's are beside its own tests."""

import csv
import io
import json

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import InputError, Recipe
from engine.data.planning.step_table import AnnotatedVideo, Segment, read_step_table, write_step_table
from engine.planning.decoding import best_paths, log_total
from engine.recipes.export import export_as_one_file
from engine.recipes.sheet import Sheet
from engine.recipes.sheet.starting import unpack
from tests.support.stand_ins import drawn_sheet

quick = settings(max_examples=60, deadline=None, derandomize=True, database=None)
names = st.text("abé1 ,;\"'=+-@", min_size=1, max_size=8).map(lambda text: " ".join(text.split())).filter(bool)
spans = st.lists(st.tuples(names, st.integers(0, 3000), st.integers(1, 500)), min_size=1, max_size=4)
json_values = st.recursive(
    st.none() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=3,
)


def contents(videos):
    return [(video.id, video.task, [(each.step, each.start, each.end) for each in video.segments]) for video in videos]


def videos_of(task, steps):
    return [
        AnnotatedVideo(
            "clip", task, "train", tuple(Segment(name, start, start + length) for name, start, length in steps)
        )
    ]


@quick
@given(names, spans)
def test_a_written_table_reads_back(tmp_path_factory, task, steps):
    file = tmp_path_factory.mktemp("table") / "steps.csv"
    write_step_table(file, videos_of(task, steps))
    assert contents(read_step_table(file)) == contents(videos_of(task, steps))


@quick
@given(
    spans, st.sampled_from(",;\t"), st.sampled_from([str.upper, str.title]), st.sampled_from(["utf-8-sig", "utf-16"])
)
def test_a_table_means_the_same_however_it_is_saved(tmp_path_factory, steps, separator, case, encoding):
    steps, text = [(f"do {name} it", start, length) for name, start, length in steps], io.StringIO()
    rows = [
        ["clip", "tea", name, *(f"{t // 60}:{t % 60:02}" for t in (start, start + length))]
        for name, start, length in steps
    ]
    header = map(case, ["video", "task", "step", "start", "end"])
    csv.writer(text, delimiter=separator).writerows([["My videos"], [], header, [], *rows])
    (file := tmp_path_factory.mktemp("table") / "steps.csv").write_bytes(text.getvalue().encode(encoding))
    assert contents(read_step_table(file)) == contents(videos_of("tea", steps))


@quick
@given(st.integers(0, 10**6), st.integers(1, 7), st.integers(1, 6))
def test_decoded_plans_are_distinct_in_order_and_never_repeat_when_told_not_to(seed, horizon, size):
    generator = torch.Generator().manual_seed(seed)
    emissions, transitions = (5 * torch.randn(rows, size, generator=generator) for rows in (horizon, size))
    found = best_paths(emissions, transitions, 4, torch.ones(size))
    scores = [score for _, score in found]
    assert bool(found) == (horizon <= size) and scores == sorted(scores, reverse=True)
    assert len({tuple(path) for path, _ in found}) == len(found) and all(len(set(path)) == horizon for path, _ in found)
    assert (torch.tensor(scores) - log_total(emissions, transitions)).exp().sum() < 1.001


@pytest.mark.slow
@settings(quick, max_examples=20)
@given(st.text(), st.lists(st.text(max_size=30), max_size=2))
def test_any_recipe_survives_saving_and_opening(tmp_path_factory, title, steps):
    folder = tmp_path_factory.mktemp("sheet")
    sheet = drawn_sheet(folder / "first", Recipe(title, "", [], [*steps, "Stir."]))
    (folder / "saved.zip").write_bytes(export_as_one_file(sheet, "zip")[1])
    assert unpack(folder / "saved.zip", folder / "second").to_dict() == sheet.to_dict()


@pytest.mark.slow
@quick
@given(st.data(), json_values)
def test_a_damaged_sheet_is_refused_or_opens_whole(tmp_path_factory, data, value):
    folder = tmp_path_factory.mktemp("sheet")
    stored = json.loads(json.dumps(drawn_sheet(folder, "Dice the onion.").to_dict()))
    part = data.draw(st.sampled_from([stored, stored["recipe"], stored["settings"], stored["steps"][0]]))
    part[data.draw(st.sampled_from(sorted(part)))] = value
    try:
        sheet = Sheet.from_dict(folder, stored)
    except InputError:
        return
    assert Sheet.from_dict(folder, sheet.to_dict()) == sheet
    assert export_as_one_file(sheet, "html")[1].decode().count("<li>") == len(
        sheet.recipe.ingredients + sheet.recipe.steps
    )
