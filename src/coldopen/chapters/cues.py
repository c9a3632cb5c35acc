"""What people say, in English, as they turn to a new subject or stay on the old one."""

import re

# Each pattern is searched for in a sentence in lower case, without its opening "so" or "okay".
_PATTERNS = {
    "proposes": r"\b(let's|let us|let me|(i|we)(?:'d| would)? (also |just |really )?(want"
    r"|wanted|like) to|(i|we)(?:'m|'re| am| are) (going to|gonna)|we'll|we will|it's time"
    r"|time to)\b",
    "moves": r"\b(mov(e|ing) (on|forward)|turn(ing)? (our attention|back|now|to)|brings (us"
    r"|me)|next (up|step|thing|topic|question|one|part|section|item|we|i)|speaking of"
    r"|on the (topic|subject)|switch(ing)? (gears|over|to)|(dive|dig|jump|get) (in|into)"
    r"|onto the|on to the|(go|going|come|coming|get|getting) back to"
    r"|talk (a (little )?bit )?(more )?about|(take|have) a look|in other news|meanwhile"
    r"|by the way)\b|^next\b",
    "lists": r"\b(another|one (more|other|last)|the (other|last|final|next|second|third"
    r"|fourth)) (\w+ )?(thing|question|topic|point|example|reason|way|step|part|tip|feature"
    r"|problem|issue|lesson|approach|method|idea|story|case)s?\b|^(second|third|secondly|finally"
    r"|lastly|last but)\b|\b(number|step|part|tip|chapter) (two|three|four|five|six|seven|\d)\b",
    "starts": r"\b(first things first|to (start|begin)|(start|begin)(ing)? (with|by|off)"
    r"|first up|before (we|i|that)|first of all|to set the stage)\b",
    "steps back": r"\b(step(ping)? back|zoom(ing)? out|sum(ming)? up|summari[sz]e|recap"
    r"|wrap(ping)? (things |this |it )?up|in (conclusion|summary)|to conclude"
    r"|with (all )?(of )?(that|this|those)|now that|so far|at this point|that's (it|all|about it"
    r"|pretty much)|takeaways?)\b",
    "refers": r"\b(you (also )?(mentioned|said|talked|told)|(i|we) (mentioned|said) (earlier"
    r"|before)|like i said|as i (said|mentioned))\b",
    "asks": r"\b(questions?|wonder(ing)?|curious|ask(ed)?|tell (us|me))\b",
    "enquires": r"^(what|how|why|who|where|when|which|do|does|did|can|could|is|are"
    r"|should)\b.*\?",
    "thanks": r"\b(thanks?|patreon|subscribe|sponsor(ed)?|hope (you|this|that)|see you)\b",
    "carries on": r"^(it|it's|its|they|they're|he|she|that|that's|this|these|those|which"
    r"|because|or|then|also|for (example|instance)|in (other words|fact)|therefore|otherwise"
    r"|like|i mean|no|not)\b",
    "agrees": r"^(yeah|yes|yep|right|okay|ok|exactly|sure|cool|great|nice|interesting|i see"
    r"|makes sense|alright|all right)\b",
}
_LEAD = re.compile(r"^(?:(?:and|but|so|now|okay|ok|alright|all right|well|anyway|um|uh)\b\W*)+")
_LEADS = {
    "lead so": r"\bso\b",
    "lead now": r"\b(now|okay|ok|alright|all right|anyway)\b",
    "lead and": r"\band\b",
    "lead but": r"\bbut\b",
    "lead well": r"\bwell\b",
}
_IN_BODY = [re.compile(pattern) for pattern in _PATTERNS.values()]
_IN_LEAD = [re.compile(pattern) for pattern in _LEADS.values()]
_OPENING = 120  # letters: a turn of phrase deep in a sentence marks nothing

CUES = (*_PATTERNS, *_LEADS)


def cues(sentence: str) -> list[bool]:
    """Whether the sentence holds each of `CUES`."""
    text = sentence.lower().replace("’", "'").lstrip("\"“'-— ")
    lead = found.group() if (found := _LEAD.match(text)) else ""
    body = text[len(lead) :] or text
    body = body[:_OPENING] + "?" * body[_OPENING:].endswith("?")
    return [bool(p.search(body)) for p in _IN_BODY] + [bool(p.search(lead)) for p in _IN_LEAD]
