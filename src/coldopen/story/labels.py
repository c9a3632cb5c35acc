"""The fixed words of chapters and descriptions, in the film's language."""

from typing import NamedTuple


class Labels(NamedTuple):
    joint: str  # "and", with its spaces
    chapter: str  # a numbered one
    intro: str
    sponsor: str
    outro: str
    people: str
    chapters: str


_LABELS = {
    "ar": " و|الفصل {}|المقدمة|إعلان|الخاتمة|الأشخاص|الفصول",
    "de": " und |Kapitel {}|Intro|Werbung|Outro|Personen|Kapitel",
    "en": " and |Chapter {}|Intro|Sponsor|Outro|People|Chapters",
    "es": " y |Capítulo {}|Introducción|Patrocinador|Despedida|Personas|Capítulos",
    "fr": " et |Chapitre {}|Introduction|Sponsor|Mot de la fin|Personnes|Chapitres",
    "hi": " और |अध्याय {}|परिचय|प्रायोजक|समापन|लोग|अध्याय",
    "id": " dan |Bab {}|Pembuka|Sponsor|Penutup|Tokoh|Bab",
    "it": " e |Capitolo {}|Introduzione|Sponsor|Saluti finali|Persone|Capitoli",
    "ja": "と|第{}章|オープニング|スポンサー|エンディング|登場人物|チャプター",
    "ko": ", |챕터 {}|인트로|광고|마무리|인물|챕터",
    "nl": " en |Hoofdstuk {}|Intro|Sponsor|Afsluiting|Personen|Hoofdstukken",
    "pl": " i |Rozdział {}|Wstęp|Sponsor|Zakończenie|Osoby|Rozdziały",
    "pt": " e |Capítulo {}|Introdução|Patrocínio|Encerramento|Pessoas|Capítulos",
    "ru": " и |Глава {}|Вступление|Реклама|Завершение|Люди|Главы",
    "tr": " ve |Bölüm {}|Giriş|Sponsor|Kapanış|Kişiler|Bölümler",
    "zh": "与|第{}章|开场|赞助|结尾|人物|章节",
}


def labels(language: str | None) -> Labels:
    """A language that is not listed gets the English ones, with a comma for "and"."""
    if row := _LABELS.get(language or "en"):
        return Labels(*row.split("|"))
    return labels("en")._replace(joint=", ")


def numbered(count: int, language: str | None) -> list[str]:
    return [labels(language).chapter.format(number) for number in range(1, count + 1)]
