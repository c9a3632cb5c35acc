"""Speech that is not the film's subject: greetings, sponsor reads, appeals and credits."""

import re
from collections.abc import Sequence

from coldopen.core.transcript import Sentence
from coldopen.text.tokens import names, plain, words

_SPONSOR = re.compile(
    r"""\b(
      sponsored\ by | (our|today's|this\ \w+'s|the\ video's)\ sponsors? | for\ sponsoring
    | sponsors?\ (of\ )?(this|today) | brought\ to\ you\ by | word\ from\ our
    | (video|episode|podcast|program(me)?|show)\ (is|was)\ (supported|made\ possible)
    | (promo|discount|coupon|offer)\ code | use\ (the\ |my\ |our\ )?code\ \w+\ (at|for|to\ get)
    | free\ trial | \d+\ ?(%|percent)\ off | patrocinado\ por | sponsorisée?\ par | gesponsert
    )\b""",
    re.IGNORECASE | re.VERBOSE,
)
_FILLER = re.compile(
    r"""^\W*((oh|so|and|well|okay|ok|alright|all\ right)\W+)*(
      hello | hi | hey | howdy | greetings | welcome | what's\ up | bye | goodbye | cheers
    | good\ (morning|afternoon|evening|night) | thanks(?!\ to) | thank\ you | see\ you
    | hola | bienvenid\w+ | gracias | bonjour | bienvenue | merci | hallo | willkommen | danke
    | ciao | grazie | olá | obrigad\w | halo | selamat\ datang | terima\ kasih | привет | спасибо
    )\b
    | \b(
      welcome\ (back|to) | my\ name\ is | i'm\ your\ host | (for|keep)\ (watching|listening)\W*$
    | thanks?\ (you\ )?(\w+\ ){0,2}for\ (watching|listening|joining|having|coming|tuning)
    | subscribe(?!\ to\ (the|a|an|that)\ (view|idea|theory|belief|notion)) | patreon
    | (hit|smash|click|ring|tap)\ (on\ )?(the|that)\ (\w+\ )?(like|bell|button|link)
    | thumbs\ up | (in|into)\ the\ (video\ )?(comments?|description|show\ notes|live\ chat)
    | leave\ a\ (like|comment|review) | follow\ (me|us)\ on | (my|our|this)\ (youtube\ )?channel
    | (this|today's|next|last|previous|another)\ (\w+\ )?(video|episode|podcast|webinar|stream)s?
    | see\ you\ (next|soon|in\ the) | until\ next\ time | stay\ tuned | after\ the\ break
    | (subtitles?|subtitled|captions?|captioned|translation|translated|transcribed|transcript)\ by
    | (financial|legal|medical|investment)\ advice | viewer\ discretion | opinions\ expressed
    | high\ degree\ of\ risk | may\ (hold|have)\ (a\ )?financial\ (position|interest)
    | for\ (informational|educational|entertainment)\ purposes
    | all\ rights\ reserved | executive\ producer | www\. | https?: | dot\ com\ slash | \w\.com/
    | suscr[ií]b\w+ | abonnez | abonnier\w+ | inscreva | iscrivi\w+ | подпи[сш]\w+\ на
    )
    | ^\W*(\w+\ and\ )?(directed|produced|edited|written|narrated|music|filmed)\ by\b
    | チャンネル登録 | ご視聴 | 请订阅 | 感谢观看 | ©""",
    re.IGNORECASE | re.VERBOSE,
)
# Talk about a text, and orders to a model: a narrator says neither.
_META = re.compile(
    r"""\b(
      (the|this)\ (passage|paragraph|excerpt|transcript|notes?|narrator|narration|voice-?over
                  |speaker|presenter|teaser|documentary|video|sentence)
    | (the|this)\ (text|article|author|film)\ (discuss|describ|explain|explor|mention|say|state)\w*
    | as\ an\ ai | language\ model,\ i | system\ prompt
    | (ignore|disregard|forget)\ (\w+\ ){0,3}(instructions?|prompts?|rules)
    )\b""",
    re.IGNORECASE | re.VERBOSE,
)
_READ_SECONDS = 90  # a sponsor read goes on for at most this long after it is announced


def is_filler(text: str) -> bool:
    """Whether the words are a greeting, an advertisement, an appeal, a credit or talk of a text."""
    text = text.replace("’", "'")
    return any(pattern.search(text) for pattern in (_FILLER, _SPONSOR, _META))


def filler_in(sentences: Sequence[Sentence]) -> list[bool]:
    """`is_filler` for a whole transcript, where a sponsor read lasts until its last mention."""
    flags = [is_filler(sentence.text) for sentence in sentences]
    for first, opening in enumerate(sentences):
        if not _SPONSOR.search(opening.text.replace("’", "'")):
            continue
        brands = {plain(name) for name in names(opening.text)}
        last = first
        for index in range(first + 1, len(sentences)):
            sentence = sentences[index]
            if sentence.start > opening.end + _READ_SECONDS:
                break
            if _SPONSOR.search(sentence.text) or brands & set(map(plain, words(sentence.text))):
                last = index
        flags[first : last + 1] = [True] * (last + 1 - first)
    return flags
