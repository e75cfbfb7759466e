import json

import pytest

from hf_bilingual.cli import main
from hf_bilingual.corpus.building import normalize_digits
from hf_bilingual.data import load_alignments, read_alignments

PAIRS = """ja\tvi
私は本を読みます。\tTôi đọc sách.
１９８０年に東京へ行った。\tNăm 1980 tôi đã đến Tokyo.
猫です。\t
それは棚から牡丹餅だ。\tĐúng là chuột sa chĩnh gạo.
"""


def build(tmp_path, text, *options):
    (tmp_path / "pairs.tsv").write_text(text, "utf-8")
    status = main(["build-corpus", str(tmp_path / "pairs.tsv"), "-o", str(tmp_path / "corpus.jsonl"), *options])
    return [json.loads(line) for line in (tmp_path / "corpus.jsonl").open(encoding="utf-8")] if status == 0 else None


def test_digits_are_made_alike_and_nothing_else_changes():
    assert normalize_digits("１，２００．５円、２，３年と三人、m²と٣，ｘ") == "1,200.5円、2,3年と三人、m²と3，ｘ"


def test_raw_pairs_become_a_tagged_dataset_with_the_least_certain_first(tmp_path, capsys):
    records = build(tmp_path, PAIRS, "--model", "span")
    assert records[0]["row"] == 4
    assert [record["uncertainty"] for record in records] == sorted((r["uncertainty"] for r in records), reverse=True)
    assert "an empty side: 1, the first on line 4" in capsys.readouterr().err
    dated = next(record for record in records if record["row"] == 2)
    assert dated["src_text"] == "1980年に東京へ行った。"
    assert [dated["src_text"][start:end] for start, end in dated["src_offsets"]] == dated["src"]
    assert [0, dated["tgt"].index("1980")] in dated["links"]
    assert (dated["src_pos"][0], dated["src_ner"][0], dated["tgt_pos"][1]) == ("名詞", "B-DATE", "M")
    dataset = load_alignments(tmp_path / "corpus.jsonl", split="train")
    assert (dataset[0]["sure"], dataset[0]["tgt_ner"]) == (records[0]["links"], records[0]["tgt_ner"])


def test_a_statistical_model_learns_from_the_extra_text(tmp_path):
    rows = [row for row in read_alignments("javi-align") if len(row["src"]) <= 10][:300]
    extra = "".join(f"{row['tgt_text']} ||| {row['src_text']}\n" for row in rows) + "sách ||| 本\nđọc ||| 読み\n" * 20
    (tmp_path / "extra.txt").write_text(extra, "utf-8")
    records = build(tmp_path, PAIRS, "--model", "ibm4", "--extra-text", str(tmp_path / "extra.txt"), "--no-tags")
    first = next(record for record in records if record["row"] == 1)
    assert {("本", "sách"), ("読み", "đọc")} <= {(first["src"][i], first["tgt"][j]) for i, j in first["links"]}
    assert {score for record in records for score in record["scores"]} == {0.5, 1.0}
    assert records[0]["uncertainty"] > records[-1]["uncertainty"]
    assert "src_pos" not in first


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (PAIRS + "本" * 5001 + "\tsách\n", ["--model", "ibm4"], "line 6: a side has 5,001 characters"),
        (PAIRS + "本を" * 101 + "\tsách\n", ["--model", "ibm4", "--no-tags"], "line 6: a side has 202 words"),
        ("ja\tvi\n", [], "no sentence pairs"),
        (PAIRS, ["--extra-text", "more.tsv"], "ibm4 or eflomal"),
    ],
    ids=["characters", "words", "empty", "extra"],
)
def test_a_refusal_names_its_cause_and_keeps_the_old_output(tmp_path, capsys, text, options, message):
    (tmp_path / "corpus.jsonl").write_text("old")
    assert build(tmp_path, text, *options) is None
    assert message in capsys.readouterr().err
    assert (tmp_path / "corpus.jsonl").read_text() == "old"
