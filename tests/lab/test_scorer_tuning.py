"""Fitting the story's scorers, on a tiny encoder, and reading the labels that they learn from."""

import json
import random

import pytest
import torch
from stories import SENTENCES, subtitle_file
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from transformers import BertConfig, BertModel

from coldopen.analysis.subtitles.reading import read_subtitles
from coldopen.core.errors import InputError
from coldopen.lab.story.labels import Labelled, read_labels, read_scripts
from coldopen.lab.story.tuning import LESSONS, fit
from coldopen.models import runs

WORDS = ["[PAD]", "[CLS]", "[SEP]", "it", "lamp", "sea", "storm", "keeper"]


@pytest.fixture(scope="module")
def tokenizer():
    words = Tokenizer(models.WordLevel({word: n for n, word in enumerate(WORDS)}, "sea"))
    words.pre_tokenizer = pre_tokenizers.Whitespace()
    ends = [("[CLS]", 1), ("[SEP]", 2)]
    words.post_processor = processors.TemplateProcessing("[CLS] $A [SEP]", special_tokens=ends)
    return words


def test_each_sentence_of_a_run_has_its_own_tokens_and_three_always_fit(tokenizer):
    chance = random.Random(0)
    for _ in range(50):
        lengths = [chance.choice([0, 3, 20, 500]) for _ in range(chance.randint(1, 30))]
        tokens, places = runs.tokens_of(tokenizer, ["lamp " * length for length in lengths])
        assert len(tokens) <= runs.MOST_TOKENS and len(places) >= min(3, len(lengths))
        assert [1, *(token for place in places for token in tokens[place])] == tokens
        for place, length in zip(places, lengths, strict=False):
            assert tokens[place] == [4] * min(length, 80) + [2]


@pytest.mark.parametrize("reads", LESSONS)
def test_a_scorer_learns_what_its_labels_teach(tokenizer, tmp_path, reads):
    torch.manual_seed(0)
    shape = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=8, num_hidden_layers=1, **shape)).save_pretrained(tmp_path)
    tokenizer.save(str(tmp_path / "tokenizer.json"))
    chance, lesson, labelled = random.Random(0), LESSONS[reads], []
    for film in range(300):
        texts = [" ".join(chance.sample(WORDS[3:], 3)) for _ in range(1 + 2 * (reads == "runs"))]
        rest = [0] * (len(lesson.questions) - 1)
        labelled.append(
            Labelled(str(film), "en", texts, [[2 * ("it" not in t), *rest] for t in texts])
        )
    assert fit(labelled, lesson, tmp_path, tmp_path / "tuning", 3, 0.02)["clear"] > 0.9


def test_labels_are_references_into_the_data(tmp_path):
    file = subtitle_file(
        tmp_path / "film.vtt", ["<v Mara>" + SENTENCES[1], "<v Ivo>" + SENTENCES[2]]
    )
    one, two = read_subtitles(file).sentences
    labels, header = tmp_path / "labels", "file\tstart\tend\tlabel\n"
    labels.write_text(f"{header}film.vtt\t{one.start} {two.start}\t{one.end} {two.end}\t212 023\n")
    [run] = read_labels(labels, tmp_path, runs.ANSWERS)
    assert (run.texts, run.answers) == ([one.text, f"- {two.text}"], [[2, 1, 2], [0, 2, 3]])

    labels.write_text(f"{header}film.vtt\t0 1\t1 2\t212\n")
    with pytest.raises(InputError, match="Line 2"):
        read_labels(labels, tmp_path, runs.ANSWERS)


def test_a_labelled_script_has_its_narration_and_references_to_its_quotes(tmp_path):
    [said] = read_subtitles(subtitle_file(tmp_path / "film.vtt", [SENTENCES[1]])).sentences
    lines = [["* ", "A tower stands."], ["/ ", said.start, said.end]]
    labels = tmp_path / "labels.jsonl"
    labels.write_text(json.dumps({"film": "film.vtt", "lines": lines, "label": "212 023"}))
    [script] = read_scripts(labels, tmp_path)
    assert script.texts == ["* A tower stands.", f"/ {said.text}"]
    assert script.answers == [[2, 1, 2], [0, 2, 3]]

    labels.write_text('{"film": "film.vtt"}')
    with pytest.raises(InputError, match="Line 1"):
        read_scripts(labels, tmp_path)
