"""Tiny untrained bases, and small corpora in the original layouts."""

import json

import pytest
import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers
from transformers import (
    BertConfig,
    BertModel,
    GPT2Config,
    GPT2LMHeadModel,
    LlamaConfig,
    LlamaForCausalLM,
    PreTrainedTokenizerFast,
)

from agent.corpora.records import WRITTEN
from agent.training import generator, mix, retriever, scenes

SIZE = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}


def save_tokenizer(folder):
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=600,
        special_tokens=["<pad>", "<s>", "</s>"],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train([str(WRITTEN / "dialogues" / "chats-1.txt")], trainer)
    tokenizer.post_processor = processors.TemplateProcessing(
        "<s> $A </s>", "<s> $A </s> $B:1 </s>:1", [("<s>", 1), ("</s>", 2)]
    )
    fast = PreTrainedTokenizerFast(tokenizer_object=tokenizer, eos_token="</s>", pad_token="<pad>")
    fast.save_pretrained(folder)


@pytest.fixture(scope="session")
def bases(tmp_path_factory):
    torch.manual_seed(0)
    built = {
        "llama": LlamaForCausalLM(LlamaConfig(vocab_size=600, intermediate_size=64, **SIZE)),
        "gpt2": GPT2LMHeadModel(GPT2Config(vocab_size=600, n_embd=32, n_layer=1, n_head=2)),
        "bert": BertModel(BertConfig(vocab_size=600, intermediate_size=64, **SIZE)),
    }
    folders = {name: tmp_path_factory.mktemp(name) for name in built}
    for name, model in built.items():
        model.save_pretrained(folders[name])
        save_tokenizer(folders[name])
    return {name: str(folder) for name, folder in folders.items()}


@pytest.fixture(autouse=True, scope="module")
def _a_sample_of_the_written_text():
    monkeypatch = pytest.MonkeyPatch()
    some = scenes.written_dialogues()[::40]
    for module in (mix, generator, retriever):
        monkeypatch.setattr(module, "written_dialogues", lambda language=None: some)
    monkeypatch.setattr(generator, "_TOPIC_SCENES", 200)
    monkeypatch.setattr(generator, "_TOPIC_CLAIMS", 100)
    monkeypatch.setattr(retriever, "_TOPIC_MATCHES", 200)
    for count in ("_TOPIC_PAIRS", "_TOPIC_ANSWERS", "_UNRELATED_PAIRS", "_SOURCE_PAIRS"):
        monkeypatch.setattr(mix, count, 100)
    yield
    monkeypatch.undo()


@pytest.fixture
def msc(tmp_path):
    dialog = [
        {"id": "bot_0", "text": "What do you grow?"},
        {"id": "bot_1", "text": "I grow leeks.", "persona_text": "I grow leeks."},
    ]
    path = tmp_path / "train.jsonl"
    path.write_text(f"{json.dumps({'dialog': dialog})}\n" * 8)
    return path


@pytest.fixture
def kvpi(tmp_path):
    rows = [
        ("北京", "我 住 北京", 1),
        ("上海", "西安 是 家乡", 2),
        ("上海", "你 好 吗", 0),
    ]
    path = tmp_path / "kvpi.txt"
    path.write_text(
        "".join(
            f"{{'constellation': '狮子座', 'loc': '{place}', 'gender': 'male'}} <SEP> "
            f"{words.replace(' ', '')}\t{label}\t1\t属性\t0\t{words}\t2 0 2\n"
            for place, words, label in rows * 4
        )
    )
    return path
