import numpy as np
import pytest
from clips import make_film
from fakes import FakeFinder
from PIL import Image, ImageDraw, ImageFont

from coldopen.analysis.film import Analysis
from coldopen.analysis.tools import Tools
from coldopen.chapters.shown_headings import shown_headings
from coldopen.core.pictures import Box
from coldopen.core.spans import Span
from coldopen.models.catalogue import Models
from coldopen.story.moments import Material
from coldopen.story.notes import take_notes

LAMP = "The red lamp burned whale oil all night."
BOATS = "The fishing boats carried salted herring south."


@pytest.mark.parametrize(
    ("cards", "titles"),
    [
        (["WHALE OIL", "Salted Herring"], ["Whale oil", "Salted herring"]),
        (["Whale oil", "Whale oil"], []),  # a banner
        (["Subscribe today", "<b>Herring</b>"], []),
        (["Salted herring", "Whale oil"], []),  # not what these chapters speak of
    ],
)
def test_a_card_that_the_speech_bears_out_names_its_chapter(tmp_path, models, cards, titles):
    class Reader(FakeFinder):
        def lines(self, image):
            return [Box(0.2, 0.1, 0.8, 0.25), Box(0.1, 0.8, 0.9, 0.98)]

        def read(self, image, line):
            is_red = image[..., 0].mean() > image[..., 2].mean()
            return cards[not is_red] if line.top < 0.5 else "A caption"

    models.writing_finder = Reader()
    film = make_film(tmp_path / "cards.mp4", [(20, "red"), (20, "blue")], rate=2)
    texts = [LAMP, LAMP, BOATS, BOATS]
    cues = (f"00:00:{n}0.000 --> 00:00:{n}8.000\n{text}\n" for n, text in enumerate(texts))
    (tmp_path / "cards.vtt").write_text("WEBVTT\n\n" + "\n".join(cues))
    analysis = Analysis(film, models, subtitles=tmp_path / "cards.vtt", language="en")
    analysis.sight.traits.text[:] = 1
    material, spans = Material(analysis, Tools(models)), [Span(0, 20), Span(20, 40)]
    found = shown_headings(material, spans, take_notes(material, spans))
    assert [text for texts in found for text in texts] == titles


@pytest.mark.real
def test_a_real_card_is_read():
    card, finder = Image.new("RGB", (568, 320), "navy"), Models().writing_finder
    ImageDraw.Draw(card).text((60, 90), "Winter storms", "white", ImageFont.load_default(48))
    [line] = finder.lines(np.asarray(card))
    assert finder.read(np.asarray(card), line) == "Winter storms"
