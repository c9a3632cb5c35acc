import pytest
from render.reels import clip, line, plan_of

from coldopen.analysis.film import Analysis
from coldopen.edit.conform import conform
from coldopen.models.catalogue import CAREFUL_TRANSCRIBER, Models
from coldopen.render.video import render
from coldopen.text.spoken_forms import spoken_form


@pytest.mark.real
def test_figures_are_heard_as_written_over_the_bed_and_captions_keep_time(film, tmp_path):
    text = "In 1984, long after World War II had ended,"
    text += " the old bridge over the river cost the city $5 million."
    models = Models(transcriber=CAREFUL_TRANSCRIBER)  # the voice varies, and base can mishear it
    plan = plan_of(film, line(text, clip(0, 12)), bed={"generated": True})
    timeline = conform(plan, models)
    transcript = Analysis(
        render(timeline, tmp_path / "teaser.mp4"), models, language="en"
    ).transcript
    words = [word for sentence in transcript.sentences for word in sentence.words]
    heard = "".join(word.text for word in words)
    said = spoken_form(heard, {})
    assert "nineteen eighty-four" in said and "five million dollars" in said
    _, second = timeline.captions
    assert second.lines[0].startswith("the old bridge")
    old = next(index for index, word in enumerate(words) if word.text == " old")
    assert second.start == pytest.approx(words[old - 1].start, abs=0.4)
