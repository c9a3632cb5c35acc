"""What a Whisper checkpoint says of itself: its sizes and its special tokens."""

import json
from pathlib import Path

FILES = ("config.json", "generation_config.json", "tokenizer.json")
GRAPHS = ("early.xml", "late.xml", "decoder.xml")
FRAMES = 1500  # that the encoder makes of a window
FRAME_SECONDS = 0.02
HEAD = 64  # the width of an attention head, in every size of Whisper

# For base and small, by their encoders' layers: how many of them see every frame. Merging frames
# any earlier costs words in noise. In other sizes it has not been tried, and is not done.
_UNMERGED_LAYERS = {6: 2, 12: 6}


class WhisperSettings:
    def __init__(self, folder: Path) -> None:
        config, generation = (json.loads((folder / name).read_bytes()) for name in FILES[:2])
        self.width: int = config["d_model"]
        self.mels: int = config["num_mel_bins"]
        self.encoder_layers: int = config["encoder_layers"]
        self.early_layers = _UNMERGED_LAYERS.get(self.encoder_layers, self.encoder_layers)
        self.late_frames = FRAMES // 2 if self.early_layers < self.encoder_layers else FRAMES
        self.decoder_layers: int = config["decoder_layers"]
        self.most_tokens: int = config["max_target_positions"]
        last_layer = [
            (self.decoder_layers - 1, head) for head in range(config["decoder_attention_heads"])
        ]
        named = [(layer, head) for layer, head in generation.get("alignment_heads") or []]
        self.alignment_heads = sorted(h for h in named if h[0] < self.decoder_layers) or last_layer
        self.start: int = generation["decoder_start_token_id"]
        self.end: int = generation["eos_token_id"]
        self.no_times: int = generation["no_timestamps_token_id"]
        self.no_speech = self.no_times - 1
        self.transcribe = self.no_times - 4
        self.suppressed: list[int] = generation.get("suppress_tokens") or []
        # A model for English alone lists no languages. Whisper writes Javanese as "jw".
        self.languages: dict[str, int] = {
            token.strip("<|>").replace("jw", "jv"): number
            for token, number in generation.get("lang_to_id", {}).items()
        }

    def prompt(self, language: str) -> list[int]:
        task = [self.languages[language], self.transcribe] if self.languages else []
        return [self.start, *task, self.no_times]
