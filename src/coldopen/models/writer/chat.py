"""Between chats and a model's tokens, without the seconds that importing transformers takes."""

import json
from collections.abc import Sequence
from pathlib import Path

from tokenizers import Tokenizer

from coldopen.core.errors import ModelError
from coldopen.models.protocols import Message
from coldopen.models.writer.template import ChatTemplate


class ChatFormat:
    def __init__(self, folder: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_truncation()
        added = self._tokenizer.get_added_tokens_decoder().values()
        self._markers = [token.content for token in added if token.special]

        settings = _settings(folder / "tokenizer_config.json")
        if "added_tokens_decoder" not in settings:  # older checkpoints name them in another file
            settings |= _settings(folder / "special_tokens_map.json")
        self._template = ChatTemplate(_template(folder, settings), _special_tokens(settings))

        model = _settings(folder / "config.json") | _settings(folder / "generation_config.json")
        ends = model.get("eos_token_id")
        self.ends = set(ends if isinstance(ends, list) else [ends])
        # Within a sliding window, attention is of the plain kind that a tree of tokens needs.
        # Past its original length, Phi-3 encodes all positions anew.
        longest = model.get("max_position_embeddings", 2048)
        limits = (
            model.get(name) for name in ("sliding_window", "original_max_position_embeddings")
        )
        self.context = int(min(filter(None, (longest, *limits))))

    def encode(self, chat: Sequence[Message]) -> list[int]:
        messages = [Message(role=m["role"], content=self._defused(m["content"])) for m in chat]
        text = self._template.render(messages)
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def decode(self, tokens: Sequence[int]) -> str:
        return str(self._tokenizer.decode(list(tokens)))

    def _defused(self, text: str) -> str:
        """A marker such as <|im_end|> in a subtitle must stay text, and not end the turn."""
        for marker in self._markers:
            text = text.replace(marker, f"{marker[0]} {marker[1:]}")
        return text


def _template(folder: Path, settings: dict) -> str:
    """A checkpoint has one template or several with names, in files or among its settings."""
    for name in ("additional_chat_templates/default.jinja", "chat_template.jinja"):
        if (folder / name).exists():
            return (folder / name).read_text("utf-8")
    template = settings.get("chat_template")
    if isinstance(template, list):
        template = {entry["name"]: entry["template"] for entry in template}
    if isinstance(template, dict):
        template = template.get("default")
    if not isinstance(template, str):
        raise ModelError("The writer has no chat template; choose an instruction-tuned model.")
    return template


def _special_tokens(settings: dict) -> dict[str, str]:
    """The tokens that have names, such as `eos_token`."""
    named = {name: token for name, token in settings.items() if name.endswith("_token")}
    if isinstance(extra := settings.get("extra_special_tokens"), dict):
        named |= extra
    texts = {name: t.get("content") if isinstance(t, dict) else t for name, t in named.items()}
    return {name: text for name, text in texts.items() if isinstance(text, str)}


def _settings(file: Path) -> dict:
    return dict(json.loads(file.read_bytes())) if file.exists() else {}
