"""The user's changes to who says what: a name for a voice, or a sentence given to another."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from coldopen.core.errors import InputError
from coldopen.core.transcript import Transcript, is_numbered
from coldopen.text.timed_words import bare, pieces

Turn = tuple[float, float, str]  # start, end, speaker
LONGEST_NAME = 80  # letters
_LONGEST_TYPED_LABEL = 5  # words


def checked_name(name: str) -> str:
    """The name on one line, or an error if it is empty or too long."""
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise InputError(f"A speaker's name must have from 1 to {LONGEST_NAME} letters.")
    return name


def turns_of(transcript: Transcript) -> list[Turn]:
    """The times and the speaker of each sentence that has one."""
    sentences = transcript.sentences
    return [(round(s.start, 3), round(s.end, 3), s.speaker) for s in sentences if s.speaker]


def renamed(transcript: Transcript, names: Mapping[str, str]) -> Transcript:
    """The transcript with each speaker in `names` called by the new name."""
    sentences = (
        replace(s, speaker=names[s.speaker]) if s.speaker and s.speaker in names else s
        for s in transcript.sentences
    )
    return replace(transcript, sentences=tuple(sentences))


def with_turns(transcript: Transcript, turns: Sequence[Turn]) -> Transcript:
    """The transcript with the sentences that are said in these turns given to their speakers."""
    sentences = list(transcript.sentences)
    for index, speaker in _speakers_by_sentence(transcript, turns).items():
        sentences[index] = replace(sentences[index], speaker=speaker, new_voice=False)
    return replace(transcript, sentences=tuple(sentences))


def with_typed_speakers(
    transcript: Transcript, written: Sequence[Turn], typed: Sequence[Turn]
) -> Transcript:
    """Apply what the user changed in a file, which had the `written` turns and now the `typed`.

    A name that is new to the file names that sentence's voice throughout, unless the voice was
    given several. Any other change moves only that sentence.
    """
    before = _speakers_by_sentence(transcript, written)
    after = _speakers_by_sentence(transcript, typed)
    changes = {index: name for index, name in after.items() if name != before.get(index)}
    known = {speaker for _, _, speaker in written}
    given: dict[str, set[str]] = defaultdict(set)
    for index, name in changes.items():
        voice = transcript.sentences[index].speaker
        if voice and not is_numbered(name) and name not in known:
            given[voice].add(name)
    names = {voice: names.pop() for voice, names in given.items() if len(names) == 1}
    moves = [
        (transcript.sentences[index].start, transcript.sentences[index].end, names.get(name, name))
        for index, name in changes.items()
    ]
    return with_turns(renamed(transcript, names), moves)


def split_typed_label(text: str, written: str) -> tuple[str | None, str]:
    """The name that the user typed before a subtitle, as in "Ada: Hello.", and the rest.

    Words before a colon are a name only if they were added in front of the `written` text.
    """
    label, colon, rest = text.partition(": ")
    new, old, name = pieces(rest), pieces(written), pieces(label)
    if not (colon and new and old and 0 < len(name) <= _LONGEST_TYPED_LABEL):
        return None, text
    is_added = bare(new[0]) == bare(old[0]) and not bare(written).startswith(bare(label + new[0]))
    return (label.strip(), rest.strip()) if is_added and not label[0].islower() else (None, text)


def _speakers_by_sentence(transcript: Transcript, turns: Sequence[Turn]) -> dict[int, str]:
    """For each sentence whose middle lies in a turn, that turn's speaker."""
    exact = {(round(start, 3), round(end, 3)): speaker for start, end, speaker in turns}
    ordered = sorted(turns)
    starts = [start for start, _, _ in ordered]
    found = {}
    for index, sentence in enumerate(transcript.sentences):
        middle = sentence.span.middle
        if speaker := exact.get((round(sentence.start, 3), round(sentence.end, 3))):
            found[index] = speaker
        elif (place := bisect_right(starts, middle) - 1) >= 0 and middle < ordered[place][1]:
            found[index] = ordered[place][2]
    return found
