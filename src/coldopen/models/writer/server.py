"""A writer on an OpenAI-compatible server, such as llama.cpp or Ollama."""

import logging
import multiprocessing
import os
import re
import time
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from multiprocessing.pool import ThreadPool
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import urlsplit

from coldopen.core.errors import InputError, ModelError
from coldopen.models.protocols import Message

if TYPE_CHECKING:
    from openai import OpenAI

_PATIENCE = 90.0  # seconds for a reply, its retries included; a server may first load its model
_RETRIES = 3
_AT_ONCE = 4
_LOADING_PAUSE = 1.0  # seconds between requests to a server that says it is not ready
# Fields that some servers refuse, and that a request can do without.
_OPTIONAL = ("reasoning_effort", "chat_template_kwargs", "temperature", "seed")
# The client would add headers from OPENAI_* variables, which are not meant for every server.
_HEADERS = {"host", "accept", "accept-encoding", "content-type", "content-length", "authorization"}
_THOUGHTS = re.compile(r"\A\s*<think>.*?(</think>|\Z)", re.DOTALL)
T = TypeVar("T")


class ServerWriter:
    reads_whole_films = True  # so a teaser is its whole job, and not one line at a time

    def __init__(self, url: str, model: str | None = None) -> None:
        """Without a `model`, the server must have just one."""
        try:
            address = urlsplit(url)
            valid = address.scheme in ("http", "https") and address.hostname and address.port != 0
        except ValueError:
            valid = False
        if not valid:
            raise InputError("The writer's address must be like http://localhost:8080/v1.")
        if address.username or address.password:
            raise InputError("Give the writer's key in COLDOPEN_WRITER_KEY, not in its address.")
        self._host = address.hostname
        self._url = f"{address.scheme}://{address.netloc}{address.path.rstrip('/') or '/v1'}"
        self._url = self._url.removesuffix("/chat/completions")
        self._named = model
        self._is_openai = self._url.startswith("https://api.openai.com/")
        self._refused: set[str] = {"max_tokens"} if self._is_openai else set()  # fields
        self._key = os.environ.get("COLDOPEN_WRITER_KEY", "").strip()
        if self._is_openai and not self._key:
            self._key = os.environ.get("OPENAI_API_KEY", "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError("The writer's key has characters that no key has.")
        try:
            self._patience = float(os.environ.get("COLDOPEN_WRITER_TIMEOUT") or _PATIENCE)
        except ValueError:
            self._patience = 0
        if not 0 < self._patience <= 86_400:
            raise InputError("COLDOPEN_WRITER_TIMEOUT must be a number of seconds, up to a day.")

    @property
    def name(self) -> str:
        return f"{self._model} at {self._url}"

    def writes(self, language: str) -> bool:
        return True

    def complete(
        self,
        chats: Sequence[Sequence[Message]],
        *,
        max_tokens: int,
        temperature: float = 0.0,
        seed: int = 0,
        one_line: bool = False,
    ) -> list[str]:
        fields = {
            "max_tokens": max_tokens,
            "temperature": temperature,
            # Replies are too short to think in first. Ollama heeds the first, and vLLM the second.
            "reasoning_effort": "none",
            "chat_template_kwargs": {"enable_thinking": False},
        }
        reply = partial(self._reply, self._model)
        replies = self._await(
            [partial(reply, chat, fields | {"seed": seed + n}) for n, chat in enumerate(chats)]
        )
        if replies and not any(replies):
            logging.getLogger("coldopen").warning(
                "The writer's replies are empty; a model that reasons first has no room to here."
            )
        return [reply.partition("\n")[0].strip() for reply in replies] if one_line else replies

    def _reply(
        self, model: str, chat: Sequence[Message], fields: dict[str, Any], client: "OpenAI"
    ) -> str:
        """Ask again without each field that the server refuses, and remember which those were."""
        import openai

        messages: Any = list(chat)
        refused = set(self._refused)
        while True:
            sent = {name: value for name, value in fields.items() if name not in refused}
            if "max_tokens" in refused:
                sent["max_completion_tokens"] = fields["max_tokens"]
            try:
                completion = client.chat.completions.create(
                    model=model, messages=messages, extra_body=sent
                )
            except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
                if not (suspects := _suspects(str(error.body), set(sent))):
                    raise
                refused |= suspects
            else:
                self._refused |= refused
                return _THOUGHTS.sub("", completion.choices[0].message.content or "").strip()

    def _when_ready(self, client: "OpenAI", request: Callable[["OpenAI"], T]) -> T:
        """A server answers 503 for as long as it takes to load its model."""
        import openai

        while True:
            try:
                return request(client)
            except openai.InternalServerError as error:
                if error.status_code != 503 or client.is_closed():
                    raise
                self._unready = True
                time.sleep(_LOADING_PAUSE)

    @cached_property
    def _model(self) -> str:
        if self._named:
            return self._named
        [names] = self._await([lambda client: [model.id for model in client.models.list().data]])
        if len(names) != 1:
            choice = ", ".join(map(str, names[:8])) or "none"
            raise ModelError(f"Name the server's model with --writer; it offers {choice}.")
        return names[0]

    @cached_property
    def _client(self) -> "OpenAI":
        import openai

        def tidy(request: Any) -> None:
            for header in set(request.headers) - _HEADERS | {"authorization"}:
                request.headers.pop(header, None)
            request.headers["user-agent"] = "coldopen"
            if self._key:
                request.headers["authorization"] = f"Bearer {self._key}"

        transport = openai.DefaultHttpxClient(
            event_hooks={"request": [tidy]},
            follow_redirects=False,  # the film's words go where the user said, and nowhere else
            trust_env=self._host not in ("localhost", "127.0.0.1", "::1"),  # nor through a proxy
        )
        return openai.OpenAI(
            base_url=self._url,
            api_key="unused",
            max_retries=_RETRIES,
            timeout=self._patience,
            http_client=transport,
        )

    def _await(self, requests: Sequence[Callable[["OpenAI"], T]]) -> list[T]:
        """Timed here, as a server that trickles bytes never trips a socket's timeout."""
        import openai

        server, client = f"The writer's server at {self._url}", self._client
        self._unready = False
        try:
            with ThreadPool(_AT_ONCE) as pool:
                answers = pool.imap(partial(self._when_ready, client), requests)
                return [answers.next(self._patience) for _ in requests]
        except (multiprocessing.TimeoutError, openai.APITimeoutError) as error:
            client.close()  # so that the abandoned requests are not sent again
            del self._client
            trouble = "was not ready (HTTP 503)" if self._unready else "gave no answer"
            raise ModelError(
                f"{server} {trouble} in {self._patience:g} s; "
                "COLDOPEN_WRITER_TIMEOUT sets how long to wait."
            ) from error
        except openai.APIConnectionError as error:
            raise ModelError(f"{server} cannot be reached.") from error
        except openai.AuthenticationError as error:
            raise ModelError(f"{server} wants a valid key in COLDOPEN_WRITER_KEY.") from error
        except openai.APIStatusError as error:
            body = error.body.get("message") if isinstance(error.body, dict) else error.body
            reason = " ".join(str(body or error.response.reason_phrase).split())
            reason = reason.replace(self._key, "(key)") if self._key else reason
            reason = "".join(filter(str.isprintable, reason))[:200].rstrip(".")
            raise ModelError(f"{server} answered HTTP {error.status_code}: {reason}.") from error
        except (openai.OpenAIError, ValueError, AttributeError, LookupError, TypeError) as error:
            raise ModelError(f"{server} does not answer as the OpenAI API does.") from error


def _suspects(refusal: str, sent: set[str]) -> set[str]:
    """The fields that a refusal names or, if it names none, all that a request can do without."""
    optional = sent.intersection(_OPTIONAL)
    if "max_tokens" in sent and "max_completion_tokens" in refusal:
        return {"max_tokens"}
    return {name for name in optional if name in refusal} or optional
