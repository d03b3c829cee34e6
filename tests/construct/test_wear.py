"""Worn pictures are restored, and then read rightly or doubted."""

import numpy as np
import pytest
from measuring import object_faults
from PIL import Image, ImageDraw
from worksheets import SCENES, Style, circumcircle, parallel, random_worksheet, worksheet

from construct_search import InputError
from construct_search.learning.scraps import examples
from construct_search.vision.fit.proposals import propose
from construct_search.vision.preprocess.restorer import inside, restore
from construct_search.vision.reading import figures_in, measure_picture
from tangram_jax.training.config import Config
from tangram_jax.training.loop import train

PLAIN = Style(is_lettered=False)


def drawn(make_scene, style=PLAIN):
    return worksheet(make_scene, style, np.random.default_rng(0))[:2]


def rubbed(image, seed, share=0.15, speck=2):
    shape = image.height // speck, image.width // speck
    specks = Image.fromarray(np.random.default_rng(seed).random(shape) < share)
    image.paste("white", mask=specks.resize(image.size))
    return image


def grainy(image, seed):
    kept = np.random.default_rng(seed).uniform(0.2, 1.5, (image.height, image.width, 1)).clip(0, 1)
    return Image.fromarray((255 - (255 - np.asarray(image)[..., :3]) * kept).astype(np.uint8))


def cracked(image, seed):
    pen = ImageDraw.Draw(image)
    for ends in np.random.default_rng(seed).random((25, 2, 2)) * image.size:
        pen.line(ends.ravel().tolist(), "white", 2)
    return image


@pytest.mark.parametrize("spoil", [rubbed, grainy, cracked])
@pytest.mark.parametrize("make_scene", [circumcircle, parallel])
def test_a_worn_picture_is_read_as_a_sound_one_is(make_scene, spoil):
    image, scene = drawn(make_scene)
    figure = measure_picture(spoil(image, 0))
    assert (figure.doubt, object_faults(figure, scene.given, scene.goal)) == ("", [])


@pytest.mark.parametrize("seed", range(18))
def test_wear_never_passes_for_another_figure(seed):
    style = Style(is_hollow=bool(seed % 2), dot=4.5, is_lettered=seed % 4 == 0)
    image, scene = drawn(SCENES[seed % len(SCENES)], style)
    try:
        figure = measure_picture((rubbed, grainy, cracked)[seed % 3](image, seed))
    except InputError:
        return
    assert figure.doubt or not object_faults(figure, scene.given, scene.goal)


def test_a_picture_that_is_past_restoring_is_doubted():
    doubt = measure_picture(rubbed(drawn(circumcircle)[0], 0, share=0.4, speck=5)).doubt
    assert "too broken" in doubt or "too worn" in doubt


def test_dashes_and_letters_are_not_taken_for_wear():
    def reader(ink):
        assert not ink.is_restored
        return propose(ink)

    for seed in range(12):
        assert next(figures_in(random_worksheet(seed)[0], reader=reader)).traces


@pytest.mark.parametrize("name", "BCDGOPQRS")
@pytest.mark.parametrize("size", [11, 14, 18])
def test_a_round_letter_beside_bare_dots_is_not_taken_for_a_worn_dot(name, size):
    image = Image.new("RGB", (640, 480), "white")
    pen = ImageDraw.Draw(image)
    for x, colour in ((200, "black"), (320, "blue"), (440, "black")):
        pen.circle((x, 240), 5, colour)
    pen.text((440, 230), name, "black", anchor="mb", font_size=size)
    assert not measure_picture(image).doubt


def test_the_restorer_learns_and_reads_as_it_was_trained(tmp_path):
    import train_restorer

    config = Config(model="restorer", batch=4, steps=40, learning_rate=1e-3)
    task, scraps = train_restorer.restorer_task(config), examples(4, seed=0)
    state, history = train(task, tmp_path, scraps, scraps, save_every=20)
    assert history[-1]["validation/loss"] < history[0]["validation/loss"]

    weights = {name: np.asarray(value) for name, value in state.parameters.items()}
    errors = restore(weights, scraps["worn"] / 255) - inside(scraps["sound"] / 255)
    loss = np.hypot(errors, train_restorer.SMALL_ERROR).mean() - train_restorer.SMALL_ERROR
    assert loss == pytest.approx(history[-1]["validation/loss"], abs=1e-5)
