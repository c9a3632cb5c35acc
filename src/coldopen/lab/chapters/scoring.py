"""How well found chapters agree with their creator's."""

from collections.abc import Iterable


def boundary_f1(found: Iterable[float], true: Iterable[float], tolerance: float = 10.0) -> float:
    """F1 of the starts, matched one to one within the tolerance. Starts at 0 are left out."""
    guesses, answers = (sorted(time for time in times if time > 0) for times in (found, true))
    if not guesses and not answers:
        return 1.0
    # On a line, pairing the earliest that can be paired gives the most pairs.
    hits = i = j = 0
    while i < len(guesses) and j < len(answers):
        if abs(guesses[i] - answers[j]) <= tolerance:
            hits, i, j = hits + 1, i + 1, j + 1
        elif guesses[i] < answers[j]:
            i += 1
        else:
            j += 1
    return 2 * hits / (len(guesses) + len(answers))
