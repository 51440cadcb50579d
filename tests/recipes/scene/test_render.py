import numpy as np
import pytest

from engine.recipes.scene import materials
from engine.recipes.scene.pieces import copies
from engine.recipes.scene.render.camera import Camera
from engine.recipes.scene.render.picture import render
from engine.recipes.scene.solids import ball, puck, sheet
from engine.recipes.scene.stage import Area, Stage

pytestmark = pytest.mark.slow  # The first run on a machine compiles the renderer.

SIDE = 96
CAMERA = Camera(np.zeros(3), 20, 60)
FLOOR = sheet(lambda u, v: (25 * u, 25 * v, 0), (0.6, 0.6, 0.6))
RED_BALL = ball(2.5, (0.7, 0.02, 0.02)).moved(z=2.5)


def colour_at(meshes, point):
    picture = np.asarray(render(meshes, FLOOR, CAMERA, SIDE)).astype(int)
    column, row, _ = CAMERA.project(np.array([point], np.float32), SIDE)[0]
    return picture[int(row), int(column)]


def test_the_nearer_thing_hides_the_farther_in_either_order():
    lid = puck(4, 6, (0.02, 0.02, 0.7))
    for meshes in ([RED_BALL, lid], [lid, RED_BALL]):
        red, _, blue = colour_at(meshes, (0, 0, 5))
        assert blue > 2 * red


def test_a_shadow_falls_away_from_the_window():
    assert colour_at([RED_BALL], (4, -1.6, 0)).mean() < colour_at([RED_BALL], (-4, -1.6, 0)).mean() - 25


def test_a_clear_liquid_shows_what_is_in_it_and_a_murky_one_does_not():
    def redness(murk):
        liquid = puck(8, 6.5, (0.7, 0.7, 0.7)).made_of(materials.LIQUID.but(murk=murk))
        red, green, _ = colour_at([RED_BALL, liquid], (0, -1, 4.5))
        return red - green

    assert redness(0.05) > 80
    assert redness(9) < 15


def test_toast_turns_pale_dough_brown():
    dough = puck(5, 1, (0.8, 0.7, 0.5))
    raw, baked = (colour_at([dough.toasted(amount)], (0, 0, 1)) for amount in (0, 1))
    assert baked[0] < raw[0] and baked[2] < 0.5 * raw[2]


def test_the_camera_frames_what_it_is_given():
    points = puck(7, 3).moved(4, -2).points
    seen = Camera.framing(points, 40, 0.8).project(points, 100)
    assert seen[:, 0].min() == pytest.approx(10, abs=1) and seen[:, 0].max() == pytest.approx(90, abs=1)


def test_pieces_pile_up_within_their_area():
    stage = Stage(0)
    stage.pile(copies(stage, "peas", [ball(0.5)], 300, Area(3, 3)))
    (peas,) = stage.meshes
    assert peas.z.min() >= 0 and peas.z.max() > 3
    assert peas.radius.max() < 3.6


@pytest.mark.parametrize("area", [Area(10, 10), Area(15, 11, 9)])
@pytest.mark.parametrize("count", [1, 2, 4, 7, 12])
def test_places_are_inside_the_area_and_apart(area, count):
    centres, room = area.places(count)
    gaps = np.linalg.norm(centres[:, None] - centres, axis=-1) + 99 * np.eye(count)
    assert len(centres) == count and room > 1.5
    assert gaps.min() > 1.6 * room and area.reach(*centres.T).max() < 1
