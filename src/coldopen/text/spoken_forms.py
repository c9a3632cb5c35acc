"""Written English as a narrator would say it: numbers, money, dates, units and abbreviations."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping

from num2words import num2words

from coldopen.text import spoken_tables as tables
from coldopen.text.tokens import FUNCTION_WORDS, plain

Match = re.Match[str]
_RULES: list[tuple[str, Callable[[Match], str]]] = []

NUMBER = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?"
START = r"(?<![\w.,])"  # not the middle of a word or of a longer number
YEAR = r"(?:1[0-9]|20)\d\d"
DASH = r"(?:-| ?– ?)"
# What a figure may count. A plural's ending shows it, but for a few.
_COUNTED = r" (?:people|men|women|children|[a-z]+[^suia\W]s)\b"
_ROMAN = r"(?=[IVXL]+\b)(?:XL|L?X{0,3})(?:IX|IV|V?I{0,3})(?<=[IVXL])\b"
_SHOUTED = 5  # words in capitals in a row; fewer may be a list of initials
_ROMAN_VALUES = {"I": 1, "V": 5, "X": 10, "L": 50}
_DENOMINATORS = {2: ("half", "halves"), 4: ("quarter", "quarters")}


def spoken_form(text: str, pronunciations: Mapping[str, str], language: str = "en") -> str:
    """The text with the given pronunciations and, in English, with figures spelt out."""
    text = " ".join(unicodedata.normalize("NFC", text).split())
    if language.startswith("en"):
        text = re.sub(r"[^a-z]+", _unshouted, text)
    said = {written.casefold(): spoken for written, spoken in pronunciations.items() if written}
    if said:
        text = re.sub(
            rf"(?<!\w){_any(pronunciations.keys() - {''})}(?!\w)",
            lambda found: _pronounced(found[0], pronunciations, said),
            text,
            flags=re.IGNORECASE,
        )
    if language.startswith("en"):
        for pattern, say in _RULES:
            text = re.sub(pattern, say, text)
    return " ".join(text.split())


def _unshouted(run: Match) -> str:
    """Broadcast captions are all in capitals, where a voice would spell out "IT" and "US"."""

    def said(word: Match) -> str:
        return word[0].lower() if plain(word[0]) in FUNCTION_WORDS else word[0]

    shouted = len(re.findall(r"\b[A-Z]{2,}", run[0])) >= _SHOUTED
    return re.sub(r"(?<!\bTHE )\b[A-Z]{2,}(?:['’][A-Z]+)?\b", said, run[0]) if shouted else run[0]


def _pronounced(word: str, exact: Mapping[str, str], folded: Mapping[str, str]) -> str:
    """Any capitals will do, except that an entry such as "US" or "WHO" leaves "us" alone."""
    if word not in exact and word.upper() in exact and word.lower() not in exact:
        return word
    return exact.get(word) or folded.get(word.casefold(), word)


def _rule(pattern: str) -> Callable[[Callable[[Match], str]], Callable[[Match], str]]:
    """Rules apply in the order in which they are written."""

    def register(say: Callable[[Match], str]) -> Callable[[Match], str]:
        _RULES.append((pattern, say))
        return say

    return register


def _any(choices: Iterable[str]) -> str:
    return "(?:" + "|".join(map(re.escape, sorted(choices, key=len, reverse=True))) + ")"


def _words(number: int, kind: str = "cardinal") -> str:
    return str(num2words(number, to=kind)).replace(",", "")


def _digits(digits: str) -> str:
    return " ".join(_words(int(digit)) for digit in digits)


def _number(written: str) -> str:
    whole, _, fraction = written.replace(",", "").partition(".")
    said = _digits(whole) if len(whole) > 15 or whole[0] == "0" else _words(int(whole))
    return f"{said} point {_digits(fraction)}" if fraction else said


def _noun(forms: str, one: bool) -> str:
    return forms.split("|")[0 if one else -1].replace("(s)", "" if one else "s")


def _stop(found: Match) -> str:
    """The full stop of an abbreviation, if it also ends the text."""
    return (
        "." if found[0].endswith(".") and not found.string[found.end() :].strip("\"”’') ") else ""
    )


def _counts(found: Match) -> bool:
    """Whether a figure stands before a plural, or a word and a plural: 5m homes, 5m new homes."""
    after = found.string[found.end() :]
    ends_measure = re.match(rf"\ (?:{tables.AFTER_A_LENGTH})\b", after, re.VERBOSE)
    return not (ends_measure or _describes(found)) and bool(
        re.match(rf"(?: \w+)?{_COUNTED}", after)
    )


def _describes(found: Match) -> bool:
    """Whether an amount stands between "a" and a noun, and is singular: a five dollar bill."""
    before, after = found.string[: found.start()], found.string[found.end() :]
    return bool(re.search(r"\b[Aa]n? $", before) and re.match(r" (?!of\b)\w", after))


@_rule(rf"\b({_any(tables.BEFORE_NUMBERS)})\. ?(?=\d)")
def _before_number(found: Match) -> str:
    ends_sentence = found[1] == "no" and found[0].endswith(" ")
    return found[0] if ends_sentence else tables.BEFORE_NUMBERS[found[1]] + " "


@_rule(
    rf"\b(?:({_any(tables.TITLES)})\.?|({_any(tables.DOTTED_TITLES)})\.) (?=[A-ZÀ-Þ]|(?:and|&) Mrs)"
)
def _title(found: Match) -> str:
    if found[1] == "St" and re.search(r"[\w,] [A-Z\d]\w+ $", found.string[: found.start()]):
        return found[0]  # Baker St.
    return (tables.TITLES | tables.DOTTED_TITLES)[found[1] or found[2]] + " "


@_rule(rf"\b({_any(tables.SHORT_FORMS)})\b\.?")
def _short_form(found: Match) -> str:
    return tables.SHORT_FORMS[found[1]] + _stop(found)


@_rule(r"\b(?:[A-Z]\.){2,}")
def _initials(found: Match) -> str:
    return "-".join(found[0][::2]) + _stop(found)


@_rule(rf"\b([A-Z][a-zà-ÿ]+) ({_ROMAN})(?![-&]\w|['’](?:m|d|ve|ll)\b)")
def _roman(found: Match) -> str:
    name, numeral = found.groups()
    values = [_ROMAN_VALUES[letter] for letter in numeral]
    value = sum(-a if a < b else a for a, b in zip(values, [*values[1:], 0], strict=True))
    before, after = found.string[: found.start()], found.string[found.end() :]
    ranked = re.search(rf"\b(?:{tables.RANKS}) (?:[A-Z]\w+ )?$", before)
    if re.fullmatch(tables.NUMBERED, name, re.VERBOSE):
        pronoun = numeral == "I" and name == "War" and not before.endswith("World ")
        return found[0] if pronoun else f"{name} {_words(value)}"
    if ranked or re.fullmatch(tables.RULERS, name, re.VERBOSE):
        addressed = re.search(r"\b(?:told|tell|asked|ask|promised|the) $", before)
        pronoun = re.match(r" (?:am|have|know|think|want|love|need|do|don|can)\b", after)
        initial = len(numeral) == 1 and re.match(rf"\. (?!(?:{tables.OPENERS})\b)[A-Z]", after)
        if not ranked and (
            initial or numeral == "L" or (numeral == "I" and (addressed or pronoun))
        ):
            return found[0]
        return f"{name} the {_words(value, 'ordinal').title()}"
    if len(numeral) == 1 or numeral in ("XL", "XXX", "LX"):
        return found[0]  # Malcolm X, Model X
    return f"{name} {_words(value)}"


@_rule(rf"{START}[1-9]\d{{0,2}}(?: 000)+\b")
def _spaced_thousands(found: Match) -> str:
    return found[0].replace(" ", ",")


@_rule(rf"{START}(\d+|\d{{1,3}}(?:\.\d{{3}})+),(\d\d?)(?!\d|[.,]\d)")
def _decimal_comma(found: Match) -> str:
    """A comma between thousands has three digits after it."""
    return f"{found[1].replace('.', ',')}.{found[2]}"


@_rule(rf"{START}([1-8])['’′] ?(\d|1[01])[\"”″]")
def _height(found: Match) -> str:
    return f"{found[1]} foot {found[2]}"


@_rule(rf"{START}({YEAR})-(0[1-9]|1[0-2])-([0-3]\d)\b")
def _iso_date(found: Match) -> str:
    return f"{tables.MONTHS[int(found[2]) - 1]} {int(found[3])}, {found[1]}"


@_rule(rf"\b({_any(tables.MONTHS)}) ([12]?\d|3[01])\b(?![.,:]\d|%| percent)")
def _month_and_day(found: Match) -> str:
    """Things happen on a day, and in a month: in March 20 people died."""
    before, after = found.string[: found.start()].lower(), found.string[found.end() :]
    dated = re.search(r"\b(?:on|the|of|[a-z]+day,?) $", before)
    if not dated and (
        re.match(_COUNTED, after) or (re.search(r"\bin $", before) and after[:1] == " ")
    ):
        return f"{found[1]}, {found[2]}"
    return f"{found[1]} {_words(int(found[2]), 'ordinal')}"


@_rule(rf"(\b[Tt]he )?{START}([12]?\d|3[01]) ({_any(tables.MONTHS)})\b")
def _day_and_month(found: Match) -> str:
    return f"{found[1] or 'the '}{_words(int(found[2]), 'ordinal')} of {found[3]}"


@_rule(rf"{START}(?<!:)(\d{{1,3}}):([0-5]\d):([0-5]\d(?:\.\d+)?)(?![\d:])")
def _with_seconds(found: Match) -> str:
    """How long a thing took, unless it is said to happen at that time of day."""
    seconds = f"{float(found[3]):g}"
    before, after = found.string[: found.start()], found.string[found.end() :]
    if re.search(r"\b[Aa]t $", before) or re.match(r" ?[AaPp]\.?[Mm]\b", after):
        return f"{seconds} sec past " * (seconds != "0") + f"{found[1]}:{found[2]}"
    parts = zip(
        (str(int(found[1])), str(int(found[2])), seconds), ("hr", "min", "sec"), strict=True
    )
    return " ".join(f"{amount} {unit}" for amount, unit in parts if amount != "0") or "0 sec"


@_rule(rf"{START}([01]?\d|2[0-4])(?:[:.]([0-5]\d))? ?([AaPp])(?:\.[Mm]\.|[Mm]\b)")
def _time_of_day(found: Match) -> str:
    return f"{_clock(found[1], found[2], '')} {found[3].upper()}-M{_stop(found)}"


@_rule(rf"{START}(?<!:)([01]?\d|2[0-4]):([0-5]\d)\b(?!:\d)")
def _time(found: Match) -> str:
    return _clock(found[1], found[2], "o'clock" if 0 < int(found[1]) <= 12 else "hundred")


def _clock(hour: str, minutes: str | None, on_the_hour: str) -> str:
    minute = int(minutes or 0)
    rest = f"{'oh ' * (minute < 10)}{_words(minute)}" if minute else on_the_hour
    return f"{_words(int(hour))} {rest}".strip()


@_rule(r"(?<=\d) ?[-−] ?(?=[nxyz]\b)|(?<=\b[nxyz]) ?[-−] ?(?=\d|[nxyz]\b(?!-))")
def _difference(found: Match) -> str:
    """Beside one of algebra's usual letters, a hyphen is a minus."""
    return " minus "


@_rule(r"(?<![^\s(])[-−](?=[$£€]?\d)")
def _minus(found: Match) -> str:
    return "minus "


@_rule(
    rf"(?<!\w)({_any(tables.CURRENCIES)}) ?({NUMBER})(?:{DASH}[$£€]?({NUMBER}))?"
    rf"(?:[ -]?({_any(tables.SCALES)})\b)?"
)
def _money(found: Match) -> str:
    sign, amount, upper, scale = found.groups()
    whole, _, cents = amount.partition(".")
    one = _describes(found) or (whole == "1" and not (upper or scale or len(cents) in (1, 3)))
    currency = _noun(tables.CURRENCIES[sign], one)
    if len(cents) == 2 and sign in tables.SMALL_CHANGE and not (upper or scale):
        change = _noun(tables.SMALL_CHANGE[sign], int(cents) == 1)
        parts = [f"{_number(whole)} {currency}"] * (whole != "0" or cents == "00")
        return " and ".join(parts + [f"{_words(int(cents))} {change}"] * (cents != "00"))
    said = " to ".join(_number(number) for number in (amount, upper) if number)
    return f"{said} {tables.SCALES.get(scale, '')} {currency}"


@_rule(rf"{START}({YEAR})(?:{DASH}|/)({YEAR}|\d\d)\b(?![-,.]\d| ?{_any(tables.UNITS)}(?!\w))")
def _years(found: Match) -> str:
    last = _words(int(found[2]), "year" if len(found[2]) == 4 else "cardinal")
    return f"{_words(int(found[1]), 'year')} {_joiner(found)} {last}"


@_rule(rf"{START}(?<!-)(?:\d{{3}}-){{2}}\d{{4}}\b")
def _telephone(found: Match) -> str:
    return ", ".join(map(_digits, found[0].split("-")))


@_rule(rf"{START}(?<!-)({NUMBER})(%?){DASH}(?=({NUMBER}))(?!\d+-\d)")
def _range(found: Match) -> str:
    return f"{found[1]} " if found[1] == found[3] else f"{found[1]} {_joiner(found)} "


def _joiner(found: Match) -> str:
    return "and" if found.string[: found.start()].lower().endswith("between ") else "to"


@_rule(rf"(?:['’]|{START})({YEAR}(?<=0)|[1-9]0)['’]?s\b")
def _decade(found: Match) -> str:
    said = _words(int(found[1]), "year" if len(found[1]) == 4 else "cardinal")
    return re.sub("y$", "ie", said) + "s"


@_rule(rf"{START}(\d{{1,3}}(?:,\d{{3}}){{1,4}}|\d{{1,15}})(?:st|nd|rd|th)\b")
def _ordinal(found: Match) -> str:
    return _words(int(found[1].replace(",", "")), "ordinal")


@_rule(rf"{START}({NUMBER})([ -]?)({_any(tables.UNITS)})(?![\w'’]|-\d)")
def _measure(found: Match) -> str:
    amount, gap, unit = found.groups()
    if unit == "m" and not gap and _counts(found):
        return f"{_number(amount)} million"
    one = amount == "1" or gap == "-" or _describes(found)
    return f"{_number(amount)} {_noun(tables.UNITS[unit], one)}"


@_rule(rf"{START}({NUMBER})(k|M|B|bn|(?<![\D][248])(?<!^[248])K)\b")
def _scaled(found: Match) -> str:
    return f"{_number(found[1])} {tables.SCALES[found[2]]}"


@_rule(rf"{START}(?<!/)(?:(\d+) )?([1-9])/([2-9]|10|16|100)\b(?!/)")
def _fraction(found: Match) -> str:
    top, bottom = int(found[2]), int(found[3])
    if top >= bottom:
        return found[0]
    name = _words(bottom, "ordinal").removeprefix("one ")
    part = _DENOMINATORS.get(bottom, (name, name + "s"))[top > 1]
    if found[1]:
        return f"{found[1]} and {'a' if top == 1 and bottom != 8 else _words(top)} {part}"
    return f"{_words(top)} {part}"


@_rule(r"(?<=\d)(?:(/)|(:)| ?[x×] ?)(?=\d)|(?<=\d)[x×](?!\w)")
def _between_numbers(found: Match) -> str:
    if found[1] or found[2]:
        return " " if found[1] else " to "
    return " by " if found.string[found.end() :][:1].isdigit() else " times"


@_rule(
    r"\b(?:([A-Z][A-Za-z]{0,3})-?(\d{1,4})([A-Za-z]{0,2})|(?<!\d\.)(\d{1,4})([A-Za-z]{1,2}))\b(?!\.\d)"
)
def _model_name(found: Match) -> str:
    """A380, F-150, V8, 330i and 1080p: their digits go in pairs."""
    if found[1] and len(found[1]) > 2 and not found[1].isupper() and "-" in found[0]:
        return found[0]  # Mid-2020
    digits, suffix = found[2] or found[4], found[3] or found[5] or ""
    said = _words(int(digits), "year") if len(digits) > 2 and digits[0] != "0" else _number(digits)
    ending = "s" if suffix == "s" else "".join(f"-{letter}" for letter in suffix.upper())
    prefix = found[1] or ""
    letters = list(prefix) if prefix.isupper() and len(prefix) < 4 else [prefix] * bool(prefix)
    return "-".join([*letters, said]) + ending


@_rule(rf"{START}({YEAR})\b(?![.,]\d)")
def _year(found: Match) -> str:
    counts = re.match(_COUNTED, found.string[found.end() :])
    dated = re.search(
        r"\b(?:in|since|by|until|from|the|of|year) $", found.string[: found.start()], re.IGNORECASE
    )
    return _words(int(found[1]), "cardinal" if counts and not dated else "year")


@_rule(r"\b(?:Boeing|Airbus|Porsche|Flight|Room|Route|Peugeot|Ferrari) [1-9]\d\d\b(?![.,]\d)")
def _named_number(found: Match) -> str:
    name, digits = found[0].split()
    return f"{name} {_words(int(digits), 'year')}"


@_rule(rf"(#)?(?:(?<![\w.])\.(\d+)|({NUMBER})((?:\.\d+)*))(\+)?")
def _plain_number(found: Match) -> str:
    said = _number(found[3]) if found[3] else f"point {_digits(found[2])}"
    said += "".join(f" point {_number(part)}" for part in (found[4] or "").split(".")[1:])
    before, after = found.string[: found.start()][-1:], found.string[found.end() :][:1]
    said = f"{'number ' * bool(found[1])}{said}{' plus' * bool(found[5])}"
    return " " * before.isalpha() + said + " " * after.isalpha()


@_rule(r"(?<=\w-)A(?![\w'’])")
def _letter_a(found: Match) -> str:
    """Among other letters, the voice would take it for the article."""
    return "eigh"


@_rule(r"[&~≈=½¼¾]|[*_]+")
def _symbol(found: Match) -> str:
    fractions = {"½": "a half", "¼": "a quarter", "¾": "three quarters"}
    if found[0] in fractions:
        return " and " * found.string[: found.start()][-1:].isalpha() + fractions[found[0]]
    names = {"&": "and", "~": "about", "≈": "about", "=": "equals"}
    return f" {names.get(found[0], '')} "
