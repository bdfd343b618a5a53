"""Trained folders over tiny random bases, with random adapters."""

import torch
from transformers import (
    AutoModel,
    AutoModelForCausalLM,
    AutoModelForSequenceClassification,
    AutoTokenizer,
    BertConfig,
    DebertaV2Config,
    GPT2Config,
    LlamaConfig,
    MistralConfig,
    Qwen2Config,
    SmolLM3Config,
)

from agent.consistency.kvbert import Reader
from agent.models.causal import marker_model
from agent.models.trained import Trained, learned
from agent.models.tuned import Tuned
from agent.retrieval.towers import Tower
from tests.agent.training.conftest import save_tokenizer

VOCABULARY = 600
_SIZE = {
    "vocab_size": VOCABULARY,
    "hidden_size": 64,
    "intermediate_size": 128,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "initializer_range": 0.15,
}
CONFIGS = {
    "llama": LlamaConfig(num_key_value_heads=2, tie_word_embeddings=True, **_SIZE),
    "smollm3": SmolLM3Config(
        num_key_value_heads=2,
        no_rope_layers=[0, 1],
        pad_token_id=0,
        bos_token_id=1,
        eos_token_id=2,
        **_SIZE,
    ),
    "qwen2": Qwen2Config(num_key_value_heads=2, **_SIZE),
    "mistral": MistralConfig(num_key_value_heads=2, **_SIZE),
    "gpt2": GPT2Config(vocab_size=VOCABULARY, n_embd=32, n_layer=1, n_head=2),
    "bert": BertConfig(num_labels=3, **_SIZE),
    "deberta": DebertaV2Config(
        num_labels=3,
        relative_attention=True,
        share_att_key=True,
        position_biased_input=False,
        position_buckets=256,
        norm_rel_ebd="layer_norm",
        pos_att_type=["p2c", "c2p"],
        pooler_hidden_size=64,
        **_SIZE,
    ),
}


def base(folder, kind, auto=AutoModelForCausalLM):
    torch.manual_seed(0)
    auto.from_config(CONFIGS[kind]).save_pretrained(folder / "base")
    save_tokenizer(folder / "base")
    return str(folder / "base")


def chat_model(folder, kind):
    """An instruction model in several files, whose template has no system role."""
    torch.manual_seed(0)
    model = AutoModelForCausalLM.from_config(CONFIGS[kind]).bfloat16()
    model.save_pretrained(folder / "chat", max_shard_size="100KB")
    save_tokenizer(folder / "chat")
    tokenizer = AutoTokenizer.from_pretrained(folder / "chat")
    tokenizer.chat_template = (
        "{% for m in messages %}{% if m.role == 'system' %}{{ raise_exception('No system role') }}"
        "{% endif %}<s>{{ m.content }}</s>{% endfor %}"
    )
    tokenizer.save_pretrained(folder / "chat")
    return str(folder / "chat")


def chatml_base(folder):
    """A base of the large generator's shape, with ChatML's tokens and four spare ones."""
    torch.manual_seed(0)
    config = SmolLM3Config(**CONFIGS["smollm3"].to_dict() | {"vocab_size": VOCABULARY + 6})
    AutoModelForCausalLM.from_config(config).save_pretrained(folder / "chatml")
    save_tokenizer(folder / "chatml")
    tokenizer = AutoTokenizer.from_pretrained(folder / "chatml")
    tokenizer.add_tokens(["<|im_start|>", "<|im_end|>"], special_tokens=True)
    tokenizer.save_pretrained(folder / "chatml")
    return str(folder / "chatml")


def tuned(folder):
    settings = {"format": "chat", "first_marker": VOCABULARY + 2, "layers": 1}
    return _trained(
        folder, chatml_base(folder), settings, generator=lambda it: Tuned(it, torch.float32)
    )


def generator(folder, kind="llama"):
    settings = {"first_marker": VOCABULARY, "eos": 2, "languages": ["en"]}
    return _trained(folder, base(folder, kind), settings, generator=marker_model)


def retriever(folder):
    settings = {
        "similarity": "cosine",
        "dimensions": 64,
        "reply_threshold": 19,
        "fact_threshold": 12,
    }
    return _trained(
        folder, base(folder, "bert", AutoModel), settings, context=Tower, candidate=Tower
    )


def reader(folder, kind):
    return _trained(
        folder, base(folder, kind, AutoModelForSequenceClassification), {}, reader=Reader
    )


def _trained(folder, base_folder, settings, **parts):
    trained = Trained.create(folder / "trained", {"base": base_folder, "rank": 2, **settings})
    for part, build in parts.items():
        module = build(trained)
        for tensor in learned(module).values():
            tensor.normal_(std=0.1)
        trained.save(part, module)
    return trained
