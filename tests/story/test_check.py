from dataclasses import replace

import pytest
from fakes import FakeJudge
from stories import SENTENCES

from coldopen.story.check import check, invented, supported, tidied
from coldopen.story.reading_aloud import as_they_stand, read_aloud
from coldopen.story.speakable import is_speakable


@pytest.mark.parametrize(
    ("text", "invented"),
    [
        ("The lighthouse at Skerry Point was built in 1887.", ()),
        ("Storms wrecked 40 ships.", ()),
        ("The lighthouse was built in 1999.", ("1999",)),
        ("The lighthouse was built by Napoleon.", ("Napoleon",)),
        ("Napoleon built the lighthouse.", ("Napoleon",)),
        ("The lighthouse was built by Brightsock.", ("Brightsock",)),
    ],
)
def test_names_and_numbers_must_be_in_the_evidence(material, text, invented):
    assert check(material, [text])[0].invented == invented


def test_a_line_cites_the_sentences_that_hold_its_facts(material):
    [line] = check(material, ["Skerry Point got electric power in 1952."])
    assert [sentence.text for sentence in line.evidence] == [SENTENCES[1], SENTENCES[11]]


def test_a_line_may_cite_only_what_it_is_offered(material):
    [line] = check(material, ["It was built in 1887."], [material.sentences[2:4]])
    assert line.invented == ("1887",) and not line.follows


@pytest.mark.parametrize(
    ("text", "fit"),
    [
        ("Storms had wrecked forty ships.", True),
        ("The tower stood through World War I and its storms.", True),
        ("I had never seen such dangerous waves.", False),
        ("We burned our own furniture.", False),
        ("Storms had wrecked forty ships on the", False),
        ("...and storms had wrecked forty ships.", False),
        ("Storms wrecked ships. The keeper tended the lamp.", False),
        ("Storms sent dragons, pirates, monsters and comets.", False),
    ],
)
def test_a_narrator_says_one_whole_sentence_in_nobodys_own_voice(material, text, fit):
    assert is_speakable(check(material, [text], known="World War I stood")[0]) == fit


def test_a_statement_needs_the_judge_as_well_as_its_names():
    evidence = SENTENCES[2]
    assert supported("Storms had wrecked forty ships.", evidence, FakeJudge())
    assert not supported("Storms had spared forty ships.", evidence, FakeJudge())


@pytest.mark.parametrize(
    "reply", ['"The keeper stayed."', "**The keeper stayed.**", "Narrator: “The keeper stayed”."]
)
def test_a_reply_loses_its_wrapping(reply):
    assert tidied(reply) == "The keeper stayed."


def test_a_passage_is_read_word_for_word_with_its_opinion_as_a_quotation(material):
    [moment] = material.moments_of([range(3, 6)])
    lines = read_aloud(material, moment)

    assert [line.text for line in lines.values()] == [
        SENTENCES[3],
        f"One speaker says: “{SENTENCES[4]}”",
        SENTENCES[5],
    ]
    assert [[s.text for s in line.evidence] for line in lines.values()] == [
        [text] for text in SENTENCES[3:6]
    ]


@pytest.mark.parametrize(
    ("language", "speaker", "opening"),
    [
        ("en", "Mara Holt", "Mara Holt says: "),
        ("de", "Speaker 2", "Eine Stimme im Film sagt: "),
        ("nl", "Mara Holt", "Mara Holt: "),
        ("nl", None, None),
    ],
)
def test_a_quotation_says_whose_it_is_or_is_not_read(material, language, speaker, opening):
    material.sentences = tuple(replace(s, speaker=speaker) for s in material.sentences)
    [opinion] = material.moments_of([range(4, 5)])
    material.language = language
    texts = [line.text for line in read_aloud(material, opinion).values()]
    assert texts == ([f"{opening}“{SENTENCES[4]}”"] if opening else [])


@pytest.mark.parametrize(("said", "year"), [("twenty-ten", 2010), ("nineteen sixty-one", 1961)])
def test_a_year_that_is_spelt_out_is_the_same_year(said, year):
    evidence = f"The tower fell in {said}."
    assert invented(f"The tower fell in {year}.", evidence, "en", set()) == []
    assert invented(f"The tower fell in {year + 1}.", evidence, "en", set()) == [str(year + 1)]


def test_a_narrator_takes_over_a_fact_that_is_heard_again_as_two_sentences(material):
    [fact] = material.moments_of([range(1, 2)])
    parted = replace(fact.whole, text="The lighthouse was built. The year was 1887.")
    [line] = as_they_stand(material, [replace(fact, sentences=(parted,))]).values()
    assert line.text == parted.text and not is_speakable(line)


def test_a_narrator_takes_over_no_sentence_with_a_doubtful_word(material):
    [sure] = material.moments_of([range(1, 2)])
    *words, last = sure.whole.words
    doubtful = replace(sure.whole, words=(*words, replace(last, confidence=0.6)))
    assert list(as_they_stand(material, [sure, replace(sure, sentences=(doubtful,))])) == [sure]


@pytest.mark.parametrize(
    ("evidence", "strange"), [("Sam kept the lamp.", ["her"]), ("She kept it, said Sam.", [])]
)
def test_a_line_does_not_guess_a_persons_sex(evidence, strange):
    assert invented("Sam kept her lamp.", evidence, "en", set()) == strange
