"""How an English sentence sounds on its own. Other languages pass these rules untouched."""

import re

from coldopen.text.tokens import content, word_count, words


def _pattern(alternatives: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{alternatives})\b", re.IGNORECASE | re.VERBOSE)


_OPENER = re.compile(
    r"""^(?:\W*(?:(?:and|but|so|yet|plus|um+|uh+|oh|yeah|okay|ok|basically|actually|anyway
        |all\ right|alright)\b,?
    | (?:now|well|yes|no|right|also|then|like|look|still|however|again|you\ know|i\ mean
        |of\ course|in\ fact|for\ (?:example|instance)|by\ the\ way|in\ other\ words),)\s+)+""",
    re.IGNORECASE | re.VERBOSE,
)
_LEANS_BACK = re.compile(
    r"""\W*(?:he|she|it|they|his|her|its|their|them|this|that|these|those|such|which|because|or
    |then|also|both|another|either|otherwise|instead|here|same
    |(?:does|did|is|was)(?:n['’]t)?\b(?!.*\?)|definitely|feels|looks|means
    |the\ (?:same|other|latter|second|(?:result|concept|reason)\ (?:is|was)))\b""",
    re.IGNORECASE | re.VERBOSE,
)
_REPLIES = re.compile(r"(?:not (?:really|quite|at all)|maybe so|exactly|of course not)\b", re.I)
_PRONOUN = _pattern("he|she|it|they|him|them|his|her|their")
_DEMONSTRATIVE = _pattern(r"""this(?!\ (?:year|day|world|country|planet|century))|these(?!\ days)
    |those(?!\ (?:who|that|days))|(?:of|about|in|to|with|for|on|from|at|do|did)\ that|that(?=\W*$)
    |that's|that\ (?:was|is)\ (?:an?|the|what|why|how)|think\ that\ (?:was|is)|the\ same
    |also
    |can\ then|(?:too|it|them)(?=\W*$)|number\ (?:two|three|four)|(?:second|third)(?:ly)?(?=,)""")
_POINTS = _pattern(r"""here|this\ one|like\ (?:this|that|so)|you\ (?:can\ |will\ )?see|look\ at
    |as\ (?:i|we)\ \w+|earlier|mentioned|let's|let\ me|(?:going\ to|gonna)\ (?:show|talk)
    |(?:the|this|my)\ (?:lesson|lecture|course|chapter|section)|summari[sz]e|recap|you\ remember
    |(?:an|one|another)\ example|in\ (?:this|that|our)\ (?:particular\ )?(?:case|example|situation)
    |on\ the\ (?:left|right)(?=\W*$|,|\ (?:hand\ )?side|\ you)|(?:left|right)[-\ ]hand\ side
    |on\ (?:the\ )?screen|slide|as\ well|next\ up""")
_STUMBLES = _pattern(r"""um+|uh+|you\ know|i\ mean|kind\ of|sort\ of|like(?=,)|stuff|whatever
    |et\ cetera|etc|and\ so\ on|i\ guess|yeah|blah|(\w+),?\ \1""")
_WONDERS = _pattern(r"find\ out|the\ question|whether|wonder\w*|mystery|(?:nobody|no\ one)\ knows")
_OPERATIONS = _pattern(r"plus|minus|squared?|cubed?|divided|multipl\w+|numerator|denominator")
_PERSONAL = _pattern("i|me|my|mine|myself|we|us(?-i:(?<!US))|our|ours")
_STAKES = _pattern(r"""never|ever|nobody|no\ one|everyone|everything|nothing|only|first|last|most
    |best|worst|(?:bigg|larg|great|fast|old|strong|deep|high|hard)est|world|history|future
    |secret\w*|myster\w+|surpris\w+|strange\w*|impossible|incredibl\w|amaz\w+|extraordinary
    |danger\w*|threat\w*|risk\w*|crisis|disaster|fear\w*|afraid|terrif\w+|fight\w*|battle|war
    |die|died|death|dead|kill\w*|surviv\w+|life|lives|destroy\w*|lost|fail\w*|problem|wrong
    |chang\w+|revolution\w*|discover\w*|truth|dream\w*|hope\w*|love\w*|believe\w*|power\w*
    |millions?|billions?|free(?:dom)?|beautiful|huge|massive|unique|challenge\w*""")


def without_opener(text: str) -> str:
    """The sentence without the "And so," that tied it to the one before."""
    rest = _OPENER.sub("", text.strip())
    first = rest.split(" ", 1)[0]
    return rest[:1].upper() + rest[1:] if first.islower() else rest


def leans_back(text: str) -> bool:
    """Whether the sentence opens on something that only an earlier one explains."""
    return bool(_LEANS_BACK.match(without_opener(text)))


def is_personal(text: str) -> bool:
    """Whether it speaks of "I" or "we", which a narrator cannot say for someone else."""
    return bool(_PERSONAL.search(text))


def raises_question(text: str) -> bool:
    """Whether it asks something, or says what the film will try to learn."""
    return is_question(text) or bool(_WONDERS.search(text))


def is_question(text: str) -> bool:
    return text.rstrip("\"'”’») ").endswith(("?", "？", "؟"))


def is_whole(text: str) -> bool:
    """Whether it starts and ends as a sentence does."""
    text = text.strip("\"'“”‘’«»()¿¡ ")
    ends = text.endswith((*".!?。！？؟।",)) and not re.search(r"[.,]\.|…", text)
    return ends and not text[0].islower()


def clarity(text: str) -> float:
    """From 1, for a sentence that a newcomer would follow, down to about -1."""
    tokens = words(text)
    symbols = sum(t[0].isdigit() or (len(t) == 1 and t not in "aAIyeo") for t in tokens)
    symbols += len(_OPERATIONS.findall(text))
    pronoun = next((match.start() for match in _PRONOUN.finditer(text)), 0)
    faults = (
        0.55 * leans_back(text)
        + 1.2 * bool(_REPLIES.match(without_opener(text)))
        + 0.12 * (without_opener(text) != text.strip())
        + 0.12 * min(3, len(_PRONOUN.findall(text)))
        + 0.3 * (not leans_back(text) and bool(pronoun) and len(content(text[:pronoun])) < 2)
        + 0.25 * min(2, len(_DEMONSTRATIVE.findall(text)))
        + 0.4 * min(2, len(_POINTS.findall(text)))
        + 0.35 * min(2, len(_STUMBLES.findall(text)))
        + 0.4 * (not is_whole(text))
        + 0.25 * min(6, max(0, symbols - 1))
    )
    return max(-1.0, 1 - faults)


def stakes(text: str) -> float:
    """From 0 to 1: how much the words promise danger, wonder, change or strong feeling."""
    return min(1.0, len(_STAKES.findall(text)) * 5 / max(10, word_count(text)))
