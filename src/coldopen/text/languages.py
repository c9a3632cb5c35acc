"""Which language a text is in, and the codes that stand for languages."""

from collections.abc import Sequence

from coldopen.core.errors import InputError

_SAMPLES = 2000
_ENGLISH = frozenset({"the", "and", "that", "you", "this", "with", "it", "what", "they", "were"})


def language_code(name: str) -> str:
    """The ISO 639-1 code for what a user may type: "pt", "pt-BR", "por" or "PT"."""
    import langcodes

    if not langcodes.tag_is_valid(name) or not (code := langcodes.get(name).language):
        raise InputError(f'"{name}" is not a language code; give one such as en, es or ja.')
    return {"fil": "tl", "nb": "no", "cmn": "zh"}.get(code, code)


def language_of_text(parts: Sequence[str]) -> str | None:
    """The language of words or sentences, judged from all through them."""
    sample = " ".join(parts[:: len(parts) // _SAMPLES + 1]).lower()
    words = sample.split()
    if not words:
        return None
    if sum(word in _ENGLISH for word in words) > 0.08 * len(words):
        return "en"  # without the half second that loading the classifier takes
    import py3langid

    return next(code for code, _ in py3langid.rank(sample) if len(code) == 2)


def likelier_language(text: str, languages: Sequence[str]) -> str:
    """Which of these languages a line of text is in."""
    import py3langid

    return next(code for code, _ in py3langid.rank(text.lower()) if code in languages)
