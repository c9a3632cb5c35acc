"""The writer on a real llama.cpp server, on loopback. Skipped without `llama-server`."""

import json
import os
import shutil
import socket
import subprocess
import time

import pytest

from coldopen.core.errors import ModelError
from coldopen.models import hub
from coldopen.models.catalogue import Models

pytestmark = pytest.mark.skipif(not shutil.which("llama-server"), reason="needs llama-server")
QUESTION = [{"role": "user", "content": "What is the capital of France?"}]


@pytest.fixture
def llama():
    """Start a server on a model file, and give its writer as soon as the port is open."""
    servers = []

    def start(model):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        options = ["--host", "127.0.0.1", "--port", str(port), "--threads", "1", "-c", "1024"]
        servers.append(subprocess.Popen(["llama-server", "--model", model, *options]))
        while servers[-1].poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    return Models(writer_url=f"http://127.0.0.1:{port}").writer
            time.sleep(0.05)
        pytest.fail("llama-server did not start")

    yield start
    for server in servers:
        server.kill()
        server.wait()


def write_gguf(folder, path):
    """A SmolLM2 checkpoint in llama.cpp's format."""
    import gguf
    from safetensors.torch import load_file

    config, words, settings = (
        json.loads((folder / f"{name}.json").read_bytes())
        for name in ("config", "tokenizer", "tokenizer_config")
    )
    file = gguf.GGUFWriter(path, "llama")
    file.add_context_length(config["max_position_embeddings"])
    file.add_embedding_length(config["hidden_size"])
    file.add_block_count(config["num_hidden_layers"])
    file.add_feed_forward_length(config["intermediate_size"])
    file.add_head_count(config["num_attention_heads"])
    file.add_head_count_kv(config["num_key_value_heads"])
    file.add_layer_norm_rms_eps(config["rms_norm_eps"])
    file.add_rope_freq_base(config["rope_theta"])
    tokens = sorted(words["model"]["vocab"], key=words["model"]["vocab"].get)
    special = {token["content"] for token in words["added_tokens"]}
    kinds = {True: gguf.TokenType.CONTROL, False: gguf.TokenType.NORMAL}
    file.add_tokenizer_model("gpt2")
    file.add_tokenizer_pre("smollm")
    file.add_token_list(tokens)
    file.add_token_types([kinds[token in special] for token in tokens])
    file.add_token_merges(words["model"]["merges"])
    file.add_bos_token_id(config["bos_token_id"])
    file.add_eos_token_id(config["eos_token_id"])
    file.add_chat_template(settings["chat_template"])
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    half_head = config["hidden_size"] // config["num_attention_heads"] // 2
    for name, weights in load_file(folder / "model.safetensors").items():
        if "q_proj" in name or "k_proj" in name:  # llama.cpp rotates neighbours, not halves
            weights = weights.unflatten(0, (-1, 2, half_head)).transpose(1, 2).flatten(0, 2)
        weights = weights.half() if weights.ndim == 2 else weights.float()
        file.add_tensor(names.get_name(name, try_suffixes=(".weight",)), weights.numpy())
    file.write_header_to_file()
    file.write_kv_data_to_file()
    file.write_tensors_to_file()
    file.close()


@pytest.mark.real
def test_a_server_that_has_just_started_answers(llama, tmp_path):
    checkpoint = hub.prepared(hub.Recipe("HuggingFaceTB/SmolLM2-135M-Instruct", "checkpoint"))
    write_gguf(checkpoint, tmp_path / "small.gguf")
    writer = llama(tmp_path / "small.gguf")
    replies = writer.complete([QUESTION] * 2, max_tokens=12, one_line=True)
    assert ["Paris" in reply for reply in replies] == [True, True]
    with pytest.raises(ModelError, match=r"HTTP 400: .*context"):
        writer.complete([[{"role": "user", "content": "word " * 2000}]], max_tokens=2)


def test_a_server_that_never_finishes_loading_is_waited_for_as_long_as_allowed(
    llama, tmp_path, monkeypatch
):
    os.mkfifo(tmp_path / "endless.gguf")
    monkeypatch.setenv("COLDOPEN_WRITER_TIMEOUT", "8")
    with pytest.raises(ModelError, match=r"(not ready \(HTTP 503\)|no answer) in 8 s"):
        llama(tmp_path / "endless.gguf").complete([QUESTION], max_tokens=2)
