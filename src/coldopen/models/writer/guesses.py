"""Guesses at the writer's next tokens, from what followed the same tokens before.

A pass over the weights costs far more than one more token in it. So each reply's likely next tokens
are read along with its last one, and whenever a drawn token was guessed, the one after it can be
drawn at once. Replies repeat the examples' labels, the film's names and each other.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

Tokens = tuple[int, ...]

CONTEXT = 4  # the most tokens by which the next is guessed
_DOUBT = 1.5  # the sightings of a context that earn it half the say
_PROMPT_WEIGHT = 0.5  # of a token in a prompt, where the writer's own choice counts 1
_LONGEST = 8  # tokens guessed ahead


class Guesser:
    def __init__(self) -> None:
        self._seen: defaultdict[Tokens, dict[int, float]] = defaultdict(dict)

    def read(self, prompt: Sequence[int], start: int = 0) -> None:
        """Learn from a prompt's tokens from `start` on."""
        for place in range(start, len(prompt)):
            before = tuple(prompt[max(0, place - CONTEXT) : place])
            self.learn(before, {prompt[place]: _PROMPT_WEIGHT})

    def learn(self, before: Tokens, chances: Mapping[int, float]) -> None:
        """Learn what may follow these tokens."""
        for length in range(1, min(CONTEXT, len(before)) + 1):
            seen = self._seen[before[-length:]]
            for token, chance in chances.items():
                seen[token] = seen.get(token, 0.0) + chance

    def guesses(self, before: Tokens, least: float, most: int = _LONGEST) -> Iterator[Tokens]:
        """Each run of up to `most` tokens whose chance to come next is at least `least`.

        A run comes after the shorter ones that it begins with.
        """
        for token, chance in self._chances(before).items() if most > 0 else ():
            if chance >= least:
                yield (token,)
                later = self.guesses((*before, token), least / chance, min(most, _LONGEST) - 1)
                yield from ((token, *run) for run in later)

    def _chances(self, before: Tokens) -> dict[int, float]:
        """The longest context has its say first, and leaves what it is unsure of to the next."""
        chances: defaultdict[int, float] = defaultdict(float)
        say = 1.0
        for length in range(min(CONTEXT, len(before)), 0, -1):
            seen = self._seen.get(before[-length:], {})
            total = sum(seen.values()) + _DOUBT
            for token, weight in seen.items():
                chances[token] += say * weight / total
            say *= _DOUBT / total
        return chances
