"""Scripts that put no spaces between words, such as Chinese, Japanese and Thai."""

import regex

UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"  # one letter
UNSPACED_LETTER = regex.compile(UNSPACED)
_ANY_LETTER = regex.compile(r"[\p{L}\p{M}\p{N}]")


def is_unspaced(text: str) -> bool:
    """Whether most of the text's letters and digits are in such a script."""
    if text.isascii():
        return False
    return 2 * len(UNSPACED_LETTER.findall(text)) > len(_ANY_LETTER.findall(text))
