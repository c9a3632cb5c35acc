"""Operations on a plan, through the Python API. The film's shots last five seconds each."""

import random
from itertools import combinations

import pytest

from coldopen import InputError, edit
from coldopen.core.spans import Span
from coldopen.edit.draft import overlaps


def beat(teaser, name):
    return next(each for each in teaser.timeline.beats if each.id == name)


def shots(teaser, name):
    return [int(clip.span.middle // 5) for clip in beat(teaser, name).clips]


def captioned(teaser):
    return " ".join(line for caption in teaser.timeline.captions for line in caption.lines)


def test_a_beat_and_a_shot_are_named_by_themselves_and_a_refusal_changes_nothing(teaser):
    line = teaser.plan.beats[0]
    teaser.apply(
        edit.MoveShot(beat=line, shot=0, to=1), edit.RemoveShot(beat=line, shot=line.clips[0])
    )
    assert shots(teaser, "one")[0] == 2
    assert 1 not in shots(teaser, "one")
    with pytest.raises(InputError, match="no longer"):
        teaser.apply(edit.Lock(beat=line), edit.Delete(beat="gone"))
    assert not teaser.plan.beats[0].locked


def test_neither_a_rejected_picture_nor_a_trimmed_end_comes_back(teaser):
    teaser.apply(edit.Swap(beat="two", time=37), edit.Trim(beat="two", start=36, end=37))
    assert beat(teaser, "two").clips[0].span == Span(36, 37)
    assert shots(teaser, "two") == [7, 5]
    teaser.apply(edit.Rewrite(beat="two", text="Word " * 50))
    assert 3 not in shots(teaser, "two")
    assert beat(teaser, "two").clips[0].span == Span(36, 37)
    teaser.apply(edit.Swap(beat="two", time=17))
    assert shots(teaser, "two")[0] == 3


def test_a_shorter_line_keeps_the_chosen_shots_or_says_that_it_cannot(teaser, caplog):
    teaser.apply(
        edit.Swap(beat="one", shot=1, time=37), edit.Rewrite(beat="one", text="A short line.")
    )
    assert shots(teaser, "one") == [7]
    teaser.apply(
        edit.AddShot(beat="one", after=0, time=32), edit.Rewrite(beat="one", text="One more line.")
    )
    assert (shots(teaser, "one"), caplog.text) == ([7, 6], "")
    teaser.apply(edit.Rewrite(beat="one", text="No."))
    assert int(beat(teaser, "one").alternatives[0].start // 5) == 6
    assert "first alternative" in caplog.text


def test_a_cutaway_moved_earlier_stays_and_so_does_the_sync(teaser):
    sound = beat(teaser, "quote").sound
    teaser.apply(
        edit.AddShot(beat="quote", after=0, time=37), edit.MoveShot(beat="quote", shot=1, to=0)
    )
    cutaway, speaker = beat(teaser, "quote").clips
    assert (shots(teaser, "quote"), beat(teaser, "quote").sound) == ([7, 4], sound)
    assert speaker.start == pytest.approx(sound.start + cutaway.length)


def test_nothing_is_drawn_from_an_excluded_range_but_what_is_placed_there(teaser):
    teaser.plan.brief["exclude"] = ["8-10", "25-60"]
    teaser.project.exclude(teaser.plan.brief["exclude"])
    teaser.apply(edit.Add(text="The blue sea " * 6), edit.Rewrite(beat="one", text="Word " * 70))
    cuts = [Span(cut.start, cut.start + cut.frames / 30) for cut in teaser.timeline.cuts]
    assert not any(c.overlap(Span(8, 10)) + c.overlap(Span(25, 60)) > 1e-6 for c in cuts)
    teaser.apply(edit.Swap(beat="two", time=37))
    assert shots(teaser, "two") == [7]


def test_a_correction_changes_only_that_word_in_quotes_and_lines(teaser):
    hearing, sentences = teaser.project.analysis.hearing, teaser.project.transcript.sentences
    words = sentences[4].words
    teaser.apply(edit.TrimQuote(beat="quote", start=words[2].start, end=words[6].end))
    quote = teaser.plan.beats[1]
    quote.text, quote.words[1].text = "never been such dangerous waves", " been"  # heard better
    hearing.correct(4, "I had never seen such enormous waves in my life.")
    assert "never been such enormous waves" in captioned(teaser)  # with no operation at all
    hearing.correct(1, "The lighthouse at Scary Point was built in 1887.")
    teaser.apply(*(edit.FollowCorrection(old=sentences[n]) for n in (4, 1)))
    assert [each.text for each in teaser.plan.beats[:2]] == [
        "The lighthouse at Scary Point was built in 1887.",
        "never been such enormous waves",
    ]


def test_a_line_that_the_voice_cannot_read_is_refused(teaser, models):
    with pytest.raises(InputError, match="cannot read"):
        teaser.apply(edit.Rewrite(beat="two", text="灯塔建于一八八七年。"))
    teaser.apply(edit.Rewrite(beat="two", text="The café in 北京 likes π."))
    assert models.voice().spoken[-1].split() == ["The", "café", "in", "likes", "π."]


def random_operation(chance, timeline):
    target = chance.choice(timeline.beats)
    shot, time = chance.randrange(len(target.clips) or 1), chance.uniform(1, 59)
    near = (target.clips[shot].start if target.clips else time) + chance.uniform(-1, 1)
    span = {"start": max(0, near), "end": max(0, near) + chance.uniform(0.5, 4)}
    return chance.choice(
        [
            edit.Rewrite(beat=target, text="Word " * chance.randint(1, 14)),
            edit.Swap(beat=target, shot=shot, time=time),
            edit.AddShot(beat=target, after=shot, time=time),
            edit.RemoveShot(beat=target, shot=shot),
            edit.MoveShot(beat=target, shot=shot, to=chance.randrange(3)),
            edit.Trim(beat=target, shot=shot, **span),
            edit.TrimQuote(beat=target, **span),
        ]
    )


@pytest.mark.parametrize("seed", range(4))
def test_operations_leave_nothing_for_conform_to_guess(teaser, seed):
    chance, timeline = random.Random(seed), teaser.timeline
    for _ in range(25):
        operation = random_operation(chance, timeline)
        try:
            teaser.apply(operation)
        except InputError:
            continue
        timeline = teaser.timeline
        [stored] = [each for each in teaser.plan.beats if each.id == operation.beat]
        [shown] = [each for each in timeline.beats if each.id == operation.beat]
        assert [clip.span for clip in shown.clips] == [clip.span for clip in stored.clips], (
            operation
        )
        assert stored.sound in (None, shown.sound), operation
        assert not any(
            overlaps(a, [b]) for a, b in combinations(shown.clips, 2) if not (a.chosen or b.chosen)
        )
