import gzip
import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

EASY = {"src": ["<b>犬</b>"], "tgt": ["chó"], "sure": [[0, 0]], "possible": [], "note": "kept"}
HARD = {
    "src": ["図書", "館", "で", "読む"],
    "tgt": ["đọc ở", "thư viện"],
    "links": [[0, 1], [2, 1], [3, 0]],
    "scores": [0.9, 0.5, 0.6],
    "src_pos": ["NOUN", "SUFFIX", "ADP", "VERB"],
    "uncertainty": 0.4,
}


@pytest.fixture
def pairs(tmp_path):
    path = tmp_path / "pairs.jsonl"
    path.write_text(f"{json.dumps(EASY)}\n{json.dumps(HARD)}\n")
    return path


def test_mouse_and_keyboard_edits_with_undo(visitor, pairs):
    visitor.load_for_correction(pairs)
    editor, keys = visitor.page.locator("link-editor"), visitor.page.keyboard
    expect(editor.locator("tbody th")).to_have_text(HARD["src"])
    for kind in ("possible", "none", "sure"):
        editor.locator("#cell-0-1").click()
        expect(editor.locator("#status")).to_have_text(f"図書 — thư viện: {kind} (model: 0.90)")
    for key in ["j", "ArrowDown", "n", "ArrowLeft", "Shift+C", "s", "z", "ArrowRight", "p", "ArrowUp", "c"]:
        keys.press(key)
    visitor.press("図 | 書館")
    expect(editor.locator("tbody th")).to_have_text(["図", "書館", "で", "読む"])
    visitor.press("Undo")
    keys.press("Enter")
    expect(editor.locator("tbody th")).to_have_text(["<b>犬</b>"])
    expect(editor.locator("#count")).to_have_text("1 of 2 done")

    (done,) = visitor.download_rows("Download done pairs")
    assert done == {
        "id": "2",
        "src": ["図書館", "で", "読む"],
        "tgt": ["đọc", "ở", "thư viện"],
        "sure": [[0, 2], [2, 0], [2, 1]],
        "possible": [[1, 1]],
        "src_pos": ["NOUN", "ADP", "VERB"],
        "uncertainty": 0.4,
        "done": True,
        "format_version": 1,
    }
    untouched = EASY | {"id": "1", "done": False, "format_version": 1}
    assert visitor.download_rows("Download all") == [untouched, done]


def test_loading_more_files_or_opening_a_second_tab_loses_nothing(visitor, pairs, tmp_path):
    visitor.load_for_correction(pairs)
    editor = visitor.page.locator("link-editor")
    visitor.press("Done, next")
    expect(editor.locator("#count")).to_have_text("1 of 2 done")
    backup = tmp_path / "backup.jsonl"
    backup.write_text(visitor.download("Download all"), "utf-8")
    visitor.press("Try it on the examples")
    expect(editor.locator("#count")).to_have_text("0 of 5 done")
    for path in (backup, pairs):
        visitor.load_for_correction(path)
        expect(editor.locator("option:checked")).to_have_text(path.name)
        expect(editor.locator("#count")).to_have_text("1 of 2 done")

    second = visitor.context.new_page()
    second.goto(visitor.page.url)
    second.get_by_role("tab", name="Correct").click()
    second.locator("link-editor #cell-0-0").click()
    expect(editor.locator("#status")).to_contain_text("possible")

    visitor.page.on("dialog", lambda dialog: dialog.accept())
    visitor.press("Remove")
    expect(editor.locator("option")).to_have_text(["backup.jsonl", "examples"])


def test_bad_and_oversized_files_are_refused(visitor, tmp_path):
    path = tmp_path / "bad.jsonl"
    path.write_text(f"{json.dumps(EASY)}\n{json.dumps(EASY | {'sure': [[0, 7]]})}\n")
    visitor.load_for_correction(path)
    visitor.expect_error("bad.jsonl, line 2")
    path = tmp_path / "huge.jsonl.gz"
    path.write_bytes(gzip.compress(f"{json.dumps(EASY | {'note': 'a' * 2**20})}\n".encode()) * 70)
    visitor.load_for_correction(path)
    visitor.expect_error("huge.jsonl.gz unpacks to far more than 20 MB")
    expect(visitor.page.locator("link-editor #empty")).to_be_visible()


def test_a_file_in_another_encoding_loads_once_that_is_chosen(visitor, tmp_path):
    path = tmp_path / "excel.csv"
    path.write_text("図書館 で,at the library,0-2 1-0\r\n", "cp932")
    visitor.load_for_correction(path)
    visitor.expect_error("the Encoding option")
    visitor.page.locator("input[aria-label=Encoding]:visible").click()
    visitor.page.get_by_role("option", name="Shift-JIS (cp932)").click()
    visitor.load_for_correction(path)
    expect(visitor.page.locator("link-editor tbody th")).to_have_text(["図書館", "で"])


def test_corrections_of_the_first_release_load_with_their_done_marks(visitor):
    stored = Path(__file__).parents[1] / "stored" / "format-1" / "corrections.jsonl"
    visitor.load_for_correction(stored)
    expect(visitor.page.locator("link-editor #count")).to_have_text("1 of 2 done")
    assert visitor.download_rows("Download all") == list(map(json.loads, stored.read_text("utf-8").splitlines()))
