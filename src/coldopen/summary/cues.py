"""What people say, in English, as they turn to a new subject or stay on the old one."""

import re

# Each pattern is searched for in a sentence in lower case, without its opening "so" or "okay".
_PATTERNS = {
    "proposes": r"\b(let's|let us|let me|(i|we)(?:'d| would)? (also |just |really )?(want|wanted|like) to"
    r"|(i|we)(?:'m|'re| am| are) (going to|gonna)|we'll|we will|it's time|time to)\b",
    "moves": r"\b(mov(e|ing) (on|forward)|turn(ing)? (our attention|back|now|to)|brings (us|me)"
    r"|next (up|step|thing|topic|question|one|part|section|item|we|i)|speaking of|on the (topic|subject)"
    r"|switch(ing)? (gears|over|to)|(dive|dig|jump|get) (in|into)|onto the|on to the"
    r"|(go|going|come|coming|get|getting) back to|talk (a (little )?bit )?(more )?about"
    r"|(take|have) a look|in other news|meanwhile|by the way)\b|^next\b",
    "lists": r"\b(another|one (more|other|last)|the (other|last|final|next|second|third|fourth))"
    r" (\w+ )?(thing|question|topic|point|example|reason|way|step|part|tip|feature|problem|issue"
    r"|lesson|approach|method|idea|story|case)s?\b|^(second|third|secondly|finally|lastly|last but)\b"
    r"|\b(number|step|part|tip|chapter) (two|three|four|five|six|seven|\d)\b",
    "starts": r"\b(first things first|to (start|begin)|(start|begin)(ing)? (with|by|off)|first up"
    r"|before (we|i|that)|first of all|to set the stage)\b",
    "steps back": r"\b(step(ping)? back|zoom(ing)? out|sum(ming)? up|summari[sz]e|recap|wrap(ping)?"
    r" (things |this |it )?up|in (conclusion|summary)|to conclude|with (all )?(of )?(that|this|those)"
    r"|now that|so far|at this point|that's (it|all|about it|pretty much)|takeaways?)\b",
    "refers": r"\b(you (also )?(mentioned|said|talked|told)|(i|we) (mentioned|said) (earlier|before)"
    r"|like i said|as i (said|mentioned))\b",
    "asks": r"\b(questions?|wonder(ing)?|curious|ask(ed)?|tell (us|me))\b",
    "enquires": r"^(what|how|why|who|where|when|which|do|does|did|can|could|is|are|should)\b.*\?",
    "thanks": r"\b(thanks?|patreon|subscribe|sponsor(ed)?|hope (you|this|that)|see you)\b",
    "carries on": r"^(it|it's|its|they|they're|he|she|that|that's|this|these|those|which|because|or|then"
    r"|also|for (example|instance)|in (other words|fact)|therefore|otherwise|like|i mean|no|not)\b",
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
