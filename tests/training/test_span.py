"""Training, on backbones small enough to learn a toy language in seconds."""

import json
import shutil
from random import Random

import pytest
import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from transformers import AutoModel, BertConfig, XLMRobertaConfig

import hf_bilingual
from hf_bilingual import Aligner, InputError, ModelError
from hf_bilingual.alignment.span.modeling_span import SpanModel
from hf_bilingual.cli import main
from hf_bilingual.metrics import alignment_scores
from hf_bilingual.training import span
from hf_bilingual.training.span import SpanQuestions, train_span
from hf_bilingual.training.trainer import BilingualTrainer

WORDS = "abcd"


def toy_rows(count, seed=0):
    """A capital translates a small letter, and `x` has no translation."""
    random = Random(seed)
    rows = []
    for _ in range(count):
        src = random.sample(WORDS, 2)
        tgt = random.sample([word.upper() for word in src], 2)
        sure = [[i, tgt.index(word.upper())] for i, word in enumerate(src)]
        rows.append({"src": [*src, "x"], "tgt": tgt, "sure": sure, "possible": [[2, 0]]})
    return rows


def save_backbone(folder, config_class, pair):
    vocabulary = {token: number for number, token in enumerate(["<s>", "<pad>", "</s>", "<unk>", *"¶_xabcdABCD"])}
    tokenizer = Tokenizer(models.WordLevel(vocabulary, "<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer.post_processor = processors.TemplateProcessing("<s> $A </s>", pair, [("<s>", 0), ("</s>", 2)])
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 4}
    torch.manual_seed(0)
    config = config_class(vocab_size=len(vocabulary), pad_token_id=1, initializer_range=0.15, **sizes)
    AutoModel.from_config(config).save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"))
    return str(folder)


@pytest.fixture
def bert(tmp_path):
    return save_backbone(tmp_path / "bert", BertConfig, "<s> $A </s> $B:1 </s>:1")


@pytest.fixture
def xlmr(tmp_path):
    return save_backbone(tmp_path / "xlmr", XLMRobertaConfig, "<s> $A </s> </s> $B </s>")


@pytest.fixture
def interrupt(monkeypatch):
    """The next training stops during its third step, after a checkpoint at the second."""
    training_step, stopped = BilingualTrainer.training_step, []

    def step(trainer, *args, **kwargs):
        if trainer.state.global_step == 2 and not stopped:
            stopped.append(True)
            raise KeyboardInterrupt
        return training_step(trainer, *args, **kwargs)

    monkeypatch.setattr(span, "_CHECKPOINT_STEPS", 2)
    monkeypatch.setattr(BilingualTrainer, "training_step", step)


@pytest.mark.parametrize(("backbone", "lora_rank"), [("bert", 8), ("xlmr", 0)])
def test_learns_sure_links_and_loads_as_a_hub_model(request, tmp_path, backbone, lora_rank):
    backbone, held_out = request.getfixturevalue(backbone), toy_rows(10, seed=1)
    options = {"backbone": backbone, "lora_rank": lora_rank, "learning_rate": 5e-3, "batch_size": 32}
    folder = train_span(toy_rows(2000), tmp_path / "out", validation_rows=held_out, **options)
    if not lora_rank:
        shutil.rmtree(backbone)
    assert all("lora" in name or "head" in name for name in load_file(folder / "model.safetensors")) == bool(lora_rank)
    assert "| held-out pairs | validation |" in (folder / "README.md").read_text("utf-8")
    hf_bilingual.register()
    for aligner in (Aligner.from_pretrained(folder), Aligner.from_model(AutoModel.from_pretrained(folder))):
        links = [result.links for result in aligner.align_batch(held_out)]
        assert alignment_scores(links, [row["sure"] for row in held_out], resamples=0)["f1"] > 0.9


@pytest.mark.parametrize("loss", ["paper", "cross-entropy"])
def test_the_losses_follow_their_formulas(bert, loss):
    model = SpanModel.from_backbone(bert, span_loss=loss).eval()
    batch = model.collator(list(SpanQuestions(toy_rows(2), model.collator)))
    output = model(**batch)
    start, end = (output[f"{k}_logits"].softmax(1)[range(10), batch[f"{k}_positions"]] for k in ("start", "end"))
    expected = -((start + end) / 2).log() if loss == "paper" else -start.log() - end.log()
    assert output.loss.item() == pytest.approx(expected.mean().item())


def test_an_answer_outside_a_window_is_null_there(bert):
    collator = SpanModel.from_backbone(bert, max_subwords=32).collator
    questions = SpanQuestions([{"src": ["a"], "tgt": ["x"] * 60 + ["A"], "sure": [[0, 60]]}], collator, "forward")
    answers = [question["input_ids"][question["start_positions"]] for question in questions]
    assert answers == [0, 0, *collator.sentence(["A"]).ids]
    assert max(len(question["input_ids"]) for question in questions) == 32


@pytest.mark.parametrize("preset", ["paper", "lora"])
def test_a_resumed_run_equals_an_unbroken_one(bert, tmp_path, interrupt, preset):
    rows, options = toy_rows(40), {"backbone": bert, "preset": preset, "max_steps": 4}
    with pytest.raises(KeyboardInterrupt):
        train_span(rows, tmp_path / "broken", **options)
    optimizer = torch.load(tmp_path / "broken/checkpoints/checkpoint-2/optimizer.pt")["param_groups"][0]
    assert (optimizer["amsgrad"], optimizer["lr"] == 1e-5) == (preset == "paper",) * 2
    with pytest.raises(InputError, match="other data or settings"):
        train_span(rows[1:], tmp_path / "broken", resume=True, **options)
    resumed, unbroken = (train_span(rows, tmp_path / name, resume=True, **options) for name in ("broken", "whole"))
    torch.testing.assert_close(
        *(load_file(folder / "model.safetensors") for folder in (resumed, unbroken)), rtol=0, atol=0
    )


def test_fine_tuning_keeps_what_the_model_is(bert, tmp_path):
    first = train_span(toy_rows(9), tmp_path / "first", backbone=bert, lora_rank=2, direction="reverse", max_steps=2)
    second = train_span(toy_rows(9), tmp_path / "second", model=first, max_steps=2)
    assert json.loads((second / "config.json").read_text()) == json.loads((first / "config.json").read_text())
    before, after = (load_file(folder / "model.safetensors")["head.weight"] for folder in (first, second))
    assert 0 < (after - before).abs().max() < 1e-3
    with pytest.raises(InputError, match="choose from reverse"):
        Aligner.from_pretrained(second, symmetrization="union")
    with pytest.raises(InputError, match="train one afresh"):
        train_span(toy_rows(9), tmp_path / "third", model=first, preset="paper")


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        ({"sure": [[0, 2]]}, {}, "Pair 1 .* outside"),
        ({"sure": []}, {}, "no pair with a sure link"),
        ({"src": "a b"}, {}, "lists of words"),
        ({}, {"loss": "hinge"}, "paper, cross-entropy"),
        ({}, {"max_subwords": 513}, "32 to 512"),
    ],
)
def test_bad_input_is_refused(bert, tmp_path, change, options, message):
    with pytest.raises(InputError, match=message):
        train_span([toy_rows(1)[0] | change], tmp_path / "out", backbone=bert, **options)
    assert not (tmp_path / "out").exists()


def test_another_kind_of_backbone_is_refused(tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "gpt2"}')
    with pytest.raises(ModelError, match="BERT or XLM-R"):
        SpanModel.from_backbone(str(tmp_path))


def test_the_protocol_goes_on_where_it_stopped(bert, tmp_path, interrupt, capsys):
    data, output = tmp_path / "toy.jsonl", tmp_path / "protocol"
    data.write_text("".join(json.dumps(row | {"src_lang": "ja", "tgt_lang": "vi"}) + "\n" for row in toy_rows(30)))
    command = ["protocol", str(data), "-o", str(output), "--splits", "2", "--backbone", bert, "--max-steps", "3"]
    command += ["--system", "span", "--system", "span-per-direction"]
    assert main(command) == 130
    assert main(command) == 0
    tables = capsys.readouterr().out.rpartition("Mean ±")[2]
    assert "| vi→ja | span-per-direction |" in tables
    assert "| average | span |" in tables
    assert "26 sentence pairs" in (output / "span/split-2/README.md").read_text("utf-8")
    shutil.rmtree(bert)
    assert main(command) == 0
    assert capsys.readouterr().out.endswith(tables)
    assert main([*command, "--seed", "1"]) == 1
    assert "other data or settings" in capsys.readouterr().err
