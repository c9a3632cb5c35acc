"""Measures of written text against a reference. Each gives a value for each pair, times 100."""

import logging
import re
import shutil
import subprocess
from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from rouge_score.rouge_scorer import RougeScorer

from coldopen.models import hub

Pairs = Sequence[tuple[str, str]]  # what was written, and the reference
OPTIONAL = ("meteor", "spice", "bertscore")
BERT, BERT_LAYER = "FacebookAI/roberta-base", 10  # the layer that BERTScore's authors chose for it
log = logging.getLogger("coldopen")


class _RougeTokenizer:
    """rouge-score's own tokenizer drops every letter outside a to z."""

    @staticmethod
    def tokenize(text: str) -> list[str]:
        return re.findall(r"\w+", text.lower())


def rouge(pairs: Pairs) -> dict[str, list[float]]:
    scorer = RougeScorer(["rouge1", "rouge2", "rougeL"], tokenizer=_RougeTokenizer())
    scores = [scorer.score(reference, written) for written, reference in pairs]
    return {f"ROUGE-{n}": [100 * s[f"rouge{n}"].fmeasure for s in scores] for n in "12L"}


class TextScorer:
    """Keeps the slow tools loaded. METEOR and SPICE are left out where Java cannot run them."""

    def __init__(self, skip: Collection[str] = ()) -> None:
        self.skip = set(skip)

    def score(self, pairs: Pairs) -> dict[str, list[float]]:
        """CIDEr weighs words by their rarity among these pairs' references."""
        from pycocoevalcap.bleu.bleu import Bleu
        from pycocoevalcap.cider.cider import Cider

        written, true = (
            {index: [" ".join(_RougeTokenizer.tokenize(text))] for index, text in enumerate(side)}
            for side in zip(*pairs, strict=True)
        )
        scores = {"BLEU-1": Bleu(1).compute_score(true, written, verbose=0)[1][0]}
        if len(pairs) > 1 and any(text for [text] in true.values()):
            scores["CIDEr"] = Cider().compute_score(true, written)[1]
        if self._meteor:
            scores["METEOR"] = self._meteor.compute_score(true, written)[1]
        if self._spice:
            try:
                scores["SPICE"] = [
                    s["All"]["f"] for s in self._spice.compute_score(true, written)[1]
                ]
            except (OSError, subprocess.CalledProcessError):
                log.warning("SPICE is left out: its tool failed, as it does on Java after 14.")
                self._spice = None
        if "bertscore" not in self.skip:
            scores["BERTScore"] = [self._bertscore(*pair) for pair in pairs]
        return rouge(pairs) | {name: [100 * float(v) for v in row] for name, row in scores.items()}

    def _has_java(self, metric: str) -> bool:
        if metric.lower() not in self.skip and not shutil.which("java"):
            log.warning("%s is left out: it needs Java.", metric)
            return False
        return metric.lower() not in self.skip

    @cached_property
    def _meteor(self) -> Any:
        from pycocoevalcap.meteor.meteor import Meteor

        return Meteor() if self._has_java("METEOR") else None

    @cached_property
    def _spice(self) -> Any:
        from pycocoevalcap.spice import get_stanford_models as tool
        from pycocoevalcap.spice.spice import Spice

        if not self._has_java("SPICE"):
            return None
        if Path(tool.SPICEDIR, tool.SPICELIB, f"{tool.JAR}.jar").exists():
            return Spice()
        log.warning("SPICE is left out until `python -m %s` has fetched its parser.", tool.__name__)
        return None

    @cached_property
    def _bert(self) -> tuple[Any, Any]:
        import transformers

        folder = hub.prepared(hub.Recipe(BERT, "checkpoint"))
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        model = transformers.AutoModel.from_pretrained(folder, num_hidden_layers=BERT_LAYER)
        return transformers.AutoTokenizer.from_pretrained(folder), model.requires_grad_(False)

    def _bertscore(self, written: str, reference: str) -> float:
        """F1 of greedy token matching (Zhang et al., ICLR 2020), without IDF or rescaling."""
        from torch.nn.functional import normalize

        if not (written.strip() and reference.strip()):
            return 0.0
        tokenizer, model = self._bert
        ours, theirs = (
            normalize(model(**tokenizer(f" {text}", truncation=True, return_tensors="pt"))[0][0])
            for text in (written.strip(), reference.strip())
        )
        likeness = ours @ theirs.T  # the start and end tokens may be matched, but are not counted
        precision, recall = likeness[1:-1].amax(dim=1).mean(), likeness[:, 1:-1].amax(dim=0).mean()
        return float(2 * precision * recall / (precision + recall))
