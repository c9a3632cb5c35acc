"""Between chats and a model's tokens, without the seconds that importing transformers takes."""

import json
from collections.abc import Sequence
from pathlib import Path

from jinja2 import TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment
from tokenizers import Tokenizer

from coldopen.core.errors import ModelError
from coldopen.models.protocols import Message


class ChatFormat:
    def __init__(self, folder: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_truncation()
        added = self._tokenizer.get_added_tokens_decoder().values()
        self._markers = [token.content for token in added if token.special]

        settings = _settings(folder / "tokenizer_config.json")
        file = folder / "chat_template.jinja"
        template = file.read_text("utf-8") if file.exists() else settings.get("chat_template")
        if not isinstance(template, str):
            raise ModelError("The writer has no chat template; choose an instruction-tuned model.")
        self._template = ImmutableSandboxedEnvironment(
            trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
        ).from_string(template)
        self._names = {
            name: token["content"] if isinstance(token, dict) else token
            for name in ("bos_token", "eos_token")
            if (token := settings.get(name))
        }

        model = _settings(folder / "config.json") | _settings(folder / "generation_config.json")
        ends = model.get("eos_token_id")
        self.ends = set(ends if isinstance(ends, list) else [ends])
        # Within a sliding window, attention is of the plain kind that a tree of tokens needs.
        longest = model.get("max_position_embeddings", 2048)
        self.context = int(min(longest, model.get("sliding_window") or longest))

    def encode(self, chat: Sequence[Message]) -> list[int]:
        messages = [{**message, "content": self._defused(message["content"])} for message in chat]
        try:
            text = self._template.render(
                messages=messages, add_generation_prompt=True, enable_thinking=False, **self._names
            )
        except TemplateError as error:
            raise ModelError(f"The writer's chat template refuses this chat: {error}.") from error
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def decode(self, tokens: Sequence[int]) -> str:
        return str(self._tokenizer.decode(list(tokens)))

    def _defused(self, text: str) -> str:
        """A marker such as <|im_end|> in a subtitle must stay text, and not end the turn."""
        for marker in self._markers:
            text = text.replace(marker, f"{marker[0]} {marker[1:]}")
        return text


def _settings(file: Path) -> dict:
    return dict(json.loads(file.read_bytes())) if file.exists() else {}
