"""A name heard with doubt takes the spelling that was heard with confidence elsewhere."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher

from coldopen.core.transcript import Word
from coldopen.text.sentences import ends_sentence
from coldopen.text.timed_words import bare

_SURE = 0.9
_ALIKE = 0.75  # in spelling, so that Boris never becomes Paris
_OFTEN = 2  # sure hearings that settle a spelling
_PARTS = re.compile(r"(\W*)(.*?)((?:['’]s)?\W*)\Z", re.DOTALL)


def agreed(words: Sequence[Word]) -> list[Word]:
    """Nothing changes that was heard with confidence anywhere, or that has two likely readings."""
    parts = [_PARTS.findall(word.text)[0] for word in words]
    cores = [core for _, core, _ in parts]
    total = Counter(map(bare, cores))
    sure = [index for index, word in enumerate(words) if word.confidence >= _SURE]
    known = Counter(bare(cores[index]) for index in sure)

    def is_name(index: int) -> bool:
        core = cores[index]
        opens = index == 0 or ends_sentence(words[index - 1].text)
        return core[:1].isupper() and (not opens or any(map(str.isdigit, core)))

    names: dict[str, dict[str, str]] = defaultdict(dict)  # by sound, then by bare spelling
    for core, _ in Counter(cores[index] for index in sure if is_name(index)).most_common():
        if known[bare(core)] >= _OFTEN:
            names[_sound(core)].setdefault(bare(core), core)

    def readings(first: int, last: int) -> set[str]:
        heard = bare("".join(cores[first:last]))
        whole = last - first == 1 or (not parts[first][2] and re.search(r"\d(t|ty)$", heard))
        if known[heard] or not whole or not is_name(first):
            return set()
        return {
            name
            for key, name in names[_sound(heard)].items()
            if total[key] > total[heard]
            and (not heard.isalpha() or SequenceMatcher(None, heard, key).ratio() >= _ALIKE)
        }

    result, first = [], 0
    while first < len(words):
        for last in (first + 2, first + 1):
            if last <= len(words) and len(found := readings(first, last)) == 1:
                text = parts[first][0] + found.pop() + parts[last - 1][2]
                result.append(Word(words[first].start, words[last - 1].end, text, _SURE))
                break
        else:
            result.append(words[first])
        first = last
    return result


def _sound(name: str) -> str:
    """A key that two names share if they sound alike."""
    name = bare(name)
    if any(map(str.isdigit, name)):  # nineteen, ninety and "nine T", but never D4 and D5
        return re.sub(r"(?<!\d)(?:1([3-9])|([3-9])(?:0|ty?))(?!\d)", r"\1\2*", name)
    if len(name) < 5:
        return name
    name = re.sub(r"(.)\1", r"\1", name.replace("ph", "f").replace("ck", "k"))
    name = name.translate(str.maketrans("cqzbpw", "kksvvv", "h"))
    # The ending is kept, since it tells Daniel from Daniela and Julia from Julio.
    return re.sub("[aeiouy]+", "a", name[:-1]) + name[-1:].replace("y", "i")
