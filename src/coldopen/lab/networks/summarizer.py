"""The MMSum model (Qiu et al., CVPR 2024): words and pictures in, a summary and a cover out."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
import transformers
from numpy.typing import NDArray
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers.modeling_outputs import BaseModelOutput

from coldopen.core.pictures import Floats
from coldopen.lab.networks.network import SequenceEncoder, TrainableNetwork, heads

FRAMES = 100  # candidates for the cover, evenly spaced
CLIP = 4  # of those, in each clip of the video encoder
WRITES = 256  # tokens
FAMILY = ("t5", "mt5")


def candidates(seconds: int) -> NDArray[np.intp]:
    return np.linspace(0, seconds - 1, min(seconds, FRAMES)).round().astype(np.intp)


class Fusion(nn.Module):
    """Cross-attention, with a forget gate on what it brings in."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.attention = nn.MultiheadAttention(width, heads(width), batch_first=True)
        self.gate = nn.Linear(2 * width, width)
        self.merge = nn.Linear(2 * width, width)
        # Starting as the identity leaves the pretrained decoder the input that it knows.
        nn.init.eye_(self.merge.weight)
        nn.init.zeros_(self.merge.bias)

    def forward(self, own: Tensor, other: Tensor, ended: Tensor) -> Tensor:
        brought, _ = self.attention(own, other, other, key_padding_mask=ended, need_weights=False)
        kept = self.gate(torch.cat([own, brought], dim=2)).sigmoid() * brought
        return self.merge(torch.cat([own, kept], dim=2))


class Summarizer(TrainableNetwork):
    """The file holds the whole language model and its tokenizer, so it needs no download."""

    kind = "summarizer"

    def __init__(
        self,
        size: int,
        layers: int,
        reads: int,
        language_model: dict[str, Any],
        tokenizer: str,
        own_head: bool,
        pretrained: Any = None,
    ) -> None:
        super().__init__(
            size=size,
            layers=layers,
            reads=reads,
            language_model=language_model,
            tokenizer=tokenizer,
            own_head=own_head,
        )
        config = transformers.AutoConfig.for_model(**language_model)
        self.text = pretrained or transformers.AutoModelForSeq2SeqLM.from_config(config)
        if own_head:  # as mT5 and Flan-T5 have, though `from_config` ties it to the embeddings
            self.text.lm_head.weight = nn.Parameter(self.text.lm_head.weight.detach().clone())
        self.tokenizer = Tokenizer.from_str(tokenizer)
        self.tokenizer.enable_padding(pad_id=config.pad_token_id)
        width = config.d_model
        self.clips = nn.Conv1d(size, width, CLIP, stride=CLIP)
        self.video = SequenceEncoder(width, width, layers)
        self.frames = SequenceEncoder(size, width, layers)
        self.text_fusion, self.frame_fusion = Fusion(width), Fusion(width)
        self.cover = nn.Linear(width, 1)

    def tokens(self, texts: Sequence[str], limit: int) -> tuple[Tensor, Tensor]:
        """Token ids, and a mask that is true where a text has ended."""
        self.tokenizer.enable_truncation(limit)
        encoded = self.tokenizer.encode_batch(list(texts))
        device = self.cover.weight.device
        ids = torch.tensor([each.ids for each in encoded], device=device)
        return ids, torch.tensor([each.attention_mask for each in encoded], device=device) == 0

    def forward(
        self, texts: Sequence[str], pictures: Sequence[Floats]
    ) -> tuple[dict[str, Any], Tensor]:
        """What the decoder needs, and each candidate frame's logit of being the cover."""
        ids, text_ended = self.tokens([f"summarize: {t}" for t in texts], self.settings["reads"])
        words = self.text.get_encoder()(ids, attention_mask=~text_ended).last_hidden_state
        frames, ended = self.padded(pictures)
        frames = frames * frames.shape[2] ** 0.5
        whole_clips = nn.functional.pad(frames.mT, (0, -frames.shape[1] % CLIP))
        video = self.video(self.clips(whole_clips).mT, ended[:, ::CLIP])
        words = self.text_fusion(words, video, ended[:, ::CLIP])
        guided = self.frame_fusion(self.frames(frames, ended), words, text_ended)
        context = {"encoder_outputs": BaseModelOutput(words), "attention_mask": ~text_ended}
        return context, self.cover(guided)[..., 0]

    @torch.no_grad()
    def summarize(self, text: str, each_second: Floats) -> tuple[str, int]:
        """The summary of a passage, and the row of `each_second` that is its best cover."""
        seconds = candidates(len(each_second))
        context, logits = self([text], [each_second[seconds]])
        written = self.text.generate(
            **context, max_new_tokens=WRITES, num_beams=4, repetition_penalty=2.5
        )
        return self.tokenizer.decode(written[0].tolist()).strip(), int(seconds[logits.argmax()])
