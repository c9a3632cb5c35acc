import numpy as np
from clips import make_film
from PIL import Image

from coldopen.lab.framing import faces
from coldopen.lab.framing.sheets import draw_sheets
from coldopen.models.detr import faces_in


def test_a_sheet_has_a_tile_for_each_shot(tmp_path, models):
    film = make_film(tmp_path / "a.mp4", [(5, "red"), (5, "blue")], rate=5, size=(160, 90))
    [path] = draw_sheets([film], models, tmp_path, count=2, seed=0)
    tiles = np.asarray(Image.open(path).convert("L")).reshape(5, 198, 3, -1)
    assert (tiles.std(axis=(1, 3)) > 5).sum() == 2


def test_the_fitted_layer_finds_what_it_was_taught(tmp_path, monkeypatch):
    class Trunk:
        def features(self, image, pixels):
            return image.transpose(2, 0, 1).astype(np.float32)

    def view(left):
        image = np.random.default_rng(left).random((10, 20, 3))
        image[2:6, left : left + 4, 0] += 3
        return image, [(faces.Box(left / 20, 0.2, (left + 4) / 20, 0.6), 90)]

    monkeypatch.setattr(faces, "_views", lambda films: map(view, range(12)))
    image, [(taught, _)] = view(14)
    [found] = faces_in(Trunk().features(image, 0), faces.fit([], Trunk()))
    assert min(found.share_in(taught), taught.share_in(found)) > 0.8
