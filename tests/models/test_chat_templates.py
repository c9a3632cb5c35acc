"""Chats become the tokens that transformers would make of them."""

import json

import pytest
from tokenizers import Tokenizer, decoders, models, pre_tokenizers

from coldopen.core.errors import ModelError
from coldopen.models.writer.chat import ChatFormat
from coldopen.models.writer.template import TODAY

CHAT = [
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": "Où est <b> & 'c'?"},
    {"role": "assistant", "content": "Here."},
    {"role": "user", "content": "Why?"},
]
EACH = "{% for m in messages %}[{{ m.role }}]{{ m.content }}{% endfor %}"
TEMPLATES = {
    "generation": "{% for m in messages %}\n  {% generation %}\n{% set x = 1 %}{{ m.content }}\n"
    "  {%- endgeneration %}\n{{ x }}{% endfor %}",
    "tojson": "{{ messages | tojson }}{{ messages[1] | tojson(indent=2, sort_keys=true) }}",
    "loop controls": "{% for m in messages %}{% if loop.first %}{% continue %}{% endif %}"
    "{{ m.content }}{% break %}{% endfor %}",
    "no tools": "{% if tools is not none or documents is not none %}tools{% endif %}none",
    "tokens": "{{ bos_token }}{{ eos_token }}{{ pad_token }}{{ turn_token }}{{ unk_token }}",
    "named": [{"name": "tool_use", "template": "tools"}, {"name": "default", "template": EACH}],
}


def checkpoint(folder, template):
    letters = sorted(pre_tokenizers.ByteLevel.alphabet())
    tokenizer = Tokenizer(models.BPE({letter: n for n, letter in enumerate(letters)}, []))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    tokenizer.add_special_tokens(["<s>", "</s>", "<pad>", "<turn>"])
    tokenizer.save(str(folder / "tokenizer.json"))
    settings = {
        "chat_template": template,
        "add_bos_token": False,
        "bos_token": {"__type": "AddedToken", "content": "<s>"},
        "eos_token": "</s>",
        "extra_special_tokens": {"turn_token": "<turn>"},
    }
    (folder / "tokenizer_config.json").write_text(json.dumps(settings))
    (folder / "special_tokens_map.json").write_text(json.dumps({"pad_token": "<pad>"}))
    return folder


def rendered(folder, template):
    form = ChatFormat(checkpoint(folder, template))
    return form.decode(form.encode(CHAT))


@pytest.mark.parametrize("kind", TEMPLATES)
def test_a_template_gives_the_tokens_that_transformers_gives(tmp_path, kind):
    from transformers import PreTrainedTokenizerFast

    theirs = PreTrainedTokenizerFast.from_pretrained(checkpoint(tmp_path, TEMPLATES[kind]))
    expected = theirs.apply_chat_template(CHAT, add_generation_prompt=True, return_dict=False)
    assert expected and ChatFormat(tmp_path).encode(CHAT) == expected
    theirs.save_pretrained(tmp_path / "converted")
    assert ChatFormat(tmp_path / "converted").encode(CHAT) == expected


def test_the_date_in_a_template_is_the_same_every_day(tmp_path):
    assert rendered(tmp_path, "{{ strftime_now('%Y-%m-%d') }}") == TODAY.date().isoformat()


def test_a_model_without_a_system_role_gets_its_instructions_from_the_user(tmp_path):
    refusal = "{% if messages[0].role == 'system' %}{{ raise_exception('No.') }}{% endif %}"
    assert rendered(tmp_path, refusal + EACH).startswith("[user]Be brief.\n\nOù est")


@pytest.mark.parametrize(
    ("template", "message"),
    [
        ("{{ raise_exception('Roles must alternate.') }}", r"this chat: Roles must alternate\.$"),
        ("{% nonsense %}", "is faulty: .*nonsense"),
        ("{{ messages + 1 }}", "refuses this chat"),
        ([{"name": "rag", "template": EACH}], "no chat template"),
    ],
)
def test_a_template_that_cannot_be_used_is_one_sentence(tmp_path, template, message):
    with pytest.raises(ModelError, match=message):
        rendered(tmp_path, template)
