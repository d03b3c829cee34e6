"""Pictures as people save them, and drawings as pixels."""

import io

import numpy as np
import pytest
from PIL import Image, ImageDraw

from puzzle_io import InputError
from puzzle_io.drawing import Area, Drawing, Label, Photo, to_image
from puzzle_io.pictures import open_picture

ORIENTATION = 0x0112
SQUARE = np.array([[10, 10], [30, 10], [30, 30], [10, 30]])


def flag():
    image = Image.new("RGB", (96, 64), "white")
    ImageDraw.Draw(image).rectangle([0, 0, 31, 15], "black")
    return image


def turned_on_its_side(path):
    exif = Image.Exif()
    exif[ORIENTATION] = 6
    flag().rotate(90, expand=True).save(path, exif=exif.tobytes(), quality=95)
    return path


def assert_is_flag(pixels):
    assert np.abs(pixels - np.asarray(flag(), int)).mean() < 3


@pytest.mark.parametrize("name", ["a.jpg", "a.heic", "a.png", "a.webp", "a.tif"])
def test_files_and_pillow_objects_are_turned_alike(tmp_path, name):
    path = tmp_path / name
    if name == "a.tif":
        flag().rotate(90, expand=True).save(path, tiffinfo={ORIENTATION: 6})
    else:
        turned_on_its_side(path)
    assert_is_flag(open_picture(path))
    with Image.open(path) as image:
        for _ in range(2):  # the caller's image is left as it was
            assert_is_flag(open_picture(image))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_junk_exif_does_not_spoil_a_picture(tmp_path, kind):
    rng, exif = np.random.default_rng(0), Image.Exif()
    exif.update({ORIENTATION: 1, 0x010F: "maker", 0x011A: 72.0, 0x0128: 2, 0x8769: {0x9003: "now"}})
    for _ in range(60):
        junk = np.frombuffer(exif.tobytes(), np.uint8).copy()
        junk[rng.integers(6, len(junk), 6)] = rng.integers(9, 256, 6)
        flag().save(tmp_path / "a", kind, exif=junk[: rng.integers(8, 200)].tobytes(), quality=95)
        assert_is_flag(open_picture(tmp_path / "a"))


def test_a_cut_heic_file_is_a_clear_error(tmp_path):
    path = turned_on_its_side(tmp_path / "a.heic")
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(InputError, match=r"damaged|not a picture"):
        open_picture(path)


@pytest.mark.parametrize(
    ("shapes", "ground"),
    [
        (
            [("white", (20, 20, 180, 21)), ("#9cf", (20, 60, 180, 63)), ("black", (9, 9, 12, 12))],
            255,
        ),
        ([("#9cf", (20, 20, 120, 120)), ("white", (25, 25, 115, 115))], 255),
        ([("white", (4, 4, 195, 195)), ("black", (50, 50, 150, 51))], 255),
        ([("white", (20, 20, 180, 21)), ("#9cf", (20, 60, 180, 63))], 0),
        ([("white", (20, 20, 90, 90)), ("black", (91, 20, 160, 90))], 128),
    ],
)
def test_a_clear_ground_wipes_out_no_ink(shapes, ground):
    image = Image.new("RGBA", (200, 200))
    for colour, box in shapes:
        ImageDraw.Draw(image).rectangle(box, colour)
    assert open_picture(image)[0, 0].tolist() == [ground] * 3


def test_the_games_pictures_all_lie_on_white(shared):
    files = (shared / "constructions" / "euclidea-game").glob("*.png")
    assert {int(open_picture(file)[0, 0].min()) for file in files} == {255}


def test_a_png_has_exact_edges_an_embedded_photo_and_text():
    Image.new("RGB", (8, 8), "black").save(jpeg := io.BytesIO(), "JPEG")
    marks = [Photo(jpeg.getvalue(), 40, 40), Area([SQUARE], "#ffffff", opacity=0.5)]
    marks += [Label(60 + 20j, "Aβ", 20, "#000000"), Label(100 + 20j, "<点", 20, "#000000")]
    grey = np.asarray(to_image(Drawing(120, 40, marks)).convert("L"), int)
    assert np.abs(grey[10:30, 10:30] - 128).max() <= 1
    assert grey[9, :40].max() == grey[30, :40].max() == 0
    assert (grey[:, 42:80] < 128).sum() > 50 and (grey[:, 80:] < 128).sum() > 10
