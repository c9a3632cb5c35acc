"""Whisper as transformers has it, for a GPU."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from coldopen.core.pictures import Floats
from coldopen.models.hardware import Hardware
from coldopen.models.torch.loading import in_turn, load
from coldopen.models.whisper.settings import FRAMES, WhisperSettings


class TorchWhisper:
    def __init__(self, folder: Path, settings: WhisperSettings, hardware: Hardware) -> None:
        self._device = hardware.torch_device
        self._type = torch.float32 if self._device == "cpu" else torch.float16
        self._model = load(
            "WhisperForConditionalGeneration",
            folder,
            hardware,
            dtype=self._type,
            attn_implementation="eager",  # the others do not hand out their attention
        )
        self._heads = settings.alignment_heads
        window_bytes = 2 * settings.decoder_layers * FRAMES * settings.width * self._type.itemsize
        self.batch = max(1, int(max(hardware.memory, 1.0) * 1e9 / 4 / window_bytes))
        self.rest()

    @in_turn()
    def rest(self) -> None:
        self._rows: dict[int, torch.Tensor] = {}
        self._memory = torch.empty(0)
        self._past: Any = None

    @in_turn()
    @torch.inference_mode()
    def encode(self, row: int, spectrogram: Floats) -> None:
        features = torch.from_numpy(spectrogram[None]).to(self._device, self._type)
        self._rows[row] = self._model.model.encoder(features).last_hidden_state

    @in_turn()
    def begin(self, count: int) -> None:
        self._memory, self._past = torch.cat([self._rows[row] for row in range(count)]), None

    @in_turn()
    @torch.inference_mode()
    def step(self, tokens: Sequence[int], rows: Sequence[int]) -> tuple[Floats, Floats]:
        if len(rows) != len(self._memory):
            kept = torch.tensor(rows, device=self._device)
            self._memory = self._memory[kept]
            self._past.reorder_cache(kept)
        output = self._model(
            encoder_outputs=(self._memory,),
            decoder_input_ids=torch.tensor(tokens, device=self._device)[:, None],
            past_key_values=self._past,
            use_cache=True,
            output_attentions=True,
        )
        self._past = output.past_key_values
        heard = [output.cross_attentions[layer][:, head, 0] for layer, head in self._heads]
        logits, attention = output.logits[:, 0], torch.stack(heard, 1)
        return logits.float().cpu().numpy(), attention.float().cpu().numpy()
