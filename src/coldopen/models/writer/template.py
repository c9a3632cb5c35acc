"""Chat templates, in the dialect of Jinja that transformers defines."""

import json
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, NoReturn

from jinja2 import TemplateError, nodes
from jinja2.ext import Extension, loopcontrols
from jinja2.parser import Parser
from jinja2.sandbox import ImmutableSandboxedEnvironment

from coldopen.core.errors import ModelError
from coldopen.models.protocols import Message

# What a template is told the time is. With the real date, the same film would get other words
# each day, and the stored reading of a chat's opening would never be used again.
TODAY = datetime(2026, 1, 1)


class ChatTemplate:
    def __init__(self, source: str, special_tokens: Mapping[str, str]) -> None:
        """`special_tokens` are the template's variables, such as `bos_token`."""
        jinja = ImmutableSandboxedEnvironment(
            trim_blocks=True, lstrip_blocks=True, extensions=[_Generation, loopcontrols]
        )
        jinja.filters["tojson"] = _to_json
        jinja.globals.update(raise_exception=_refuse, strftime_now=TODAY.strftime)
        try:
            self._template = jinja.from_string(source, dict(special_tokens))
        except TemplateError as error:
            reason = str(error.message).rstrip(".")
            raise ModelError(f"The writer's chat template is faulty: {reason}.") from error

    def render(self, chat: Sequence[Message]) -> str:
        """The text that the model continues with its reply, without thinking aloud first."""
        try:
            return self._template.render(
                messages=list(chat),
                tools=None,
                documents=None,
                add_generation_prompt=True,
                enable_thinking=False,
            )
        except (TemplateError, TypeError, ValueError) as error:
            if [message["role"] for message in chat[:2]] == ["system", "user"]:
                # Some models have no system role, and take instructions in the first message.
                both = f"{chat[0]['content']}\n\n{chat[1]['content']}"
                return self.render([{"role": "user", "content": both}, *chat[2:]])
            reason = str(error).rstrip(".")
            raise ModelError(f"The writer's chat template refuses this chat: {reason}.") from error


class _Generation(Extension):
    """`{% generation %}` marks the assistant's words for training, and changes no text."""

    tags = {"generation"}  # noqa: RUF012

    def parse(self, parser: Parser) -> nodes.Node:
        line = next(parser.stream).lineno
        body = parser.parse_statements(("name:endgeneration",), drop_needle=True)
        return nodes.Scope(body, lineno=line)


def _to_json(
    value: Any,
    ensure_ascii: bool = False,
    indent: int | None = None,
    separators: tuple[str, str] | None = None,
    sort_keys: bool = False,
) -> str:
    """Jinja's own filter would escape HTML and sort the keys."""
    return json.dumps(
        value, ensure_ascii=ensure_ascii, indent=indent, separators=separators, sort_keys=sort_keys
    )


def _refuse(message: str) -> NoReturn:
    raise TemplateError(message)
