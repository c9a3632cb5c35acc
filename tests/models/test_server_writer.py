"""The writer on an OpenAI-compatible server, against one on loopback."""

import json
import time

import pytest

from coldopen.core.errors import InputError, ModelError
from coldopen.models.catalogue import Models

JSON = {"Content_Type": "application/json"}


def chats(*texts):
    return [[{"role": "user", "content": text}] for text in texts]


def say(request, text):
    choice = {"index": 0, "message": {"role": "assistant", "content": text}}
    request.reply(200, json.dumps({"choices": [choice]}).encode(), **JSON)


def body(request):
    return json.loads(request.rfile.read(int(request.headers["Content-Length"])))


def ask(address, model="small"):
    return Models(writer=model, writer_url=address).writer.complete(chats("hi"), max_tokens=5)


def test_replies_come_in_order_as_one_line_without_thoughts(serve):
    def answer(request):
        asked = body(request)
        assert (request.path, asked["model"], asked["max_tokens"]) == (
            "/v1/chat/completions",
            "small",
            9,
        )
        say(request, f"<think>\nhm\n</think>\n{asked['messages'][0]['content'].upper()}\nMore.")

    writer = Models(writer="small", writer_url=serve(answer)).writer
    assert writer.complete(chats(*"abcdeé"), max_tokens=9, one_line=True) == list("ABCDEÉ")


@pytest.mark.parametrize("key", [None, "for-this-server"])
def test_only_the_key_meant_for_the_server_reaches_it(serve, monkeypatch, key):
    seen, proxied = [], []
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "OPENAI_ADMIN_KEY"):
        monkeypatch.setenv(name, "ambient")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Token: ambient\nAuthorization: Bearer ambient")
    monkeypatch.setenv("HTTP_PROXY", serve(proxied.append))
    monkeypatch.setenv("COLDOPEN_WRITER_KEY", key or "")
    ask(serve(lambda request: (seen.append(request.headers), body(request), say(request, "ok"))))
    assert "ambient" not in str(seen[0])
    assert seen[0]["Authorization"] == (key and f"Bearer {key}")
    assert not proxied


def test_the_environment_alone_never_chooses_a_server(serve, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", serve(lambda request: None))
    assert "SmolLM3" in Models(device="cpu").writer.name


def test_a_busy_server_is_asked_again(serve):
    statuses = [503, 429]

    def answer(request):
        body(request)
        return request.reply(statuses.pop(), Retry_After_Ms=1) if statuses else say(request, "ok")

    assert ask(serve(answer)) == ["ok"]


@pytest.mark.parametrize("model", ["small", None])
def test_a_server_that_is_loading_its_model_is_waited_for(serve, monkeypatch, model):
    monkeypatch.setattr("coldopen.models.writer.server._LOADING_PAUSE", 0)
    loading = [b'{"error": {"message": "Loading model", "code": 503}}'] * 12

    def answer(request):
        request.rfile.read(int(request.headers["Content-Length"] or 0))
        if loading:
            return request.reply(503, loading.pop(), Retry_After_Ms=1, **JSON)
        if request.command == "GET":
            return request.reply(200, b'{"data": [{"id": "only"}]}', **JSON)
        return say(request, "ok")

    assert ask(serve(answer), model) == ["ok"]


def test_a_model_is_told_not_to_think(serve):
    assert ask(serve(lambda request: say(request, body(request)["reasoning_effort"]))) == ["none"]


@pytest.mark.parametrize(
    ("field", "refusal", "kept"),
    [
        ("temperature", "'temperature' does not support 0 with this model.", "reasoning_effort"),
        ("reasoning_effort", "Unrecognized request argument: reasoning_effort", "temperature"),
        ("max_tokens", "Use 'max_completion_tokens', not 'max_tokens'.", "max_completion_tokens"),
        ("seed", "Invalid request.", "max_tokens"),
    ],
)
def test_a_field_that_is_refused_is_left_out_from_then_on(serve, field, refusal, kept):
    asked = []

    def answer(request):
        asked.append(body(request))
        if field in asked[-1]:
            return request.reply(400, json.dumps({"error": {"message": refusal}}).encode(), **JSON)
        return say(request, "ok")

    writer = Models(writer="small", writer_url=serve(answer)).writer
    assert [writer.complete(chats(text), max_tokens=5) for text in "ab"] == [["ok"], ["ok"]]
    assert len(asked) == 3 and kept in asked[-1]


@pytest.mark.parametrize(
    ("status", "content", "message"),
    [
        (401, b"{}", "COLDOPEN_WRITER_KEY"),
        (404, b'{"error": {"message": "no model\\nsmall"}}', r"HTTP 404: no model small\.$"),
        (400, b'{"error": {"message": "too long"}}', r"HTTP 400: too long\.$"),
        (500, b"", "HTTP 500"),
        (200, b"<html>", "does not answer as"),
        (200, b'{"choices": []}', "does not answer as"),
    ],
)
def test_a_bad_answer_is_one_sentence(serve, status, content, message):
    def answer(request):
        body(request)
        request.reply(status, content, Retry_After_Ms=1, **JSON)

    with pytest.raises(ModelError, match=message):
        ask(serve(answer))


def test_a_redirect_is_not_followed(serve):
    reached = []
    elsewhere = serve(reached.append)
    with pytest.raises(ModelError, match="HTTP 307"):
        ask(serve(lambda request: (body(request), request.reply(307, Location=elsewhere))))
    assert not reached


@pytest.mark.parametrize("trickle", [b"", b" "])
def test_a_server_that_stalls_times_out(serve, monkeypatch, trickle):
    def answer(request):
        request.reply(200, Content_Length=10_000, **JSON)
        for _ in range(200):
            request.wfile.write(trickle)
            time.sleep(0.05)

    monkeypatch.setenv("COLDOPEN_WRITER_TIMEOUT", "0.5")
    with pytest.raises(ModelError, match=r"no answer in 0\.5 s"):
        ask(serve(answer))


def test_a_server_with_one_model_needs_no_name(serve):
    offered = [{"id": "only"}]

    def answer(request):
        if request.command == "GET":
            return request.reply(200, json.dumps({"data": offered}).encode(), **JSON)
        return say(request, body(request)["model"])

    address = serve(answer)
    assert ask(address, None) == ["only"]
    offered.append({"id": "another"})
    with pytest.raises(ModelError, match="only, another"):
        ask(address, None)


@pytest.mark.parametrize("url", ["localhost:8080", "http://", "http://h:port", "http://me:pw@h/v1"])
def test_a_bad_address_is_refused_at_once(url):
    with pytest.raises(InputError) as refusal:
        Models(writer_url=url)
    assert "pw" not in str(refusal.value)
