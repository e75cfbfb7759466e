import csv
import gzip
import io

from playwright.sync_api import expect

LINES = [f"本を{number}冊読む。 ||| Tôi đọc {number} quyển sách." for number in range(1, 71)]


def test_a_file_is_aligned_paged_downloaded_and_handed_to_the_editor(visitor, tmp_path):
    page, path = visitor.page, tmp_path / "pairs.txt"
    path.write_text("\r\n".join([*LINES, "", "=1+1 ||| =1+1"]), "utf-8-sig")
    visitor.align_file(path)
    expect(page.locator("#file-progress")).to_contain_text("72 of 72 pairs aligned")
    expect(page.locator("#file-pictures .pair")).to_have_count(10)
    visitor.press("Next")
    expect(page.locator("#file-pictures")).to_contain_text("page 2 of 8")
    expect(page.locator("#file-pictures .pair").first).to_contain_text("11")

    rows = visitor.download_rows("Download JSON Lines")
    assert [f"{row['src_text']} ||| {row['tgt_text']}" for row in rows[:70]] == LINES
    pharaoh = visitor.download("Download Pharaoh").splitlines()
    assert pharaoh == [" ".join(f"{i}-{j}" for i, j in row["links"]) for row in rows]
    assert pharaoh[70] == ""
    _, *links = csv.reader(io.StringIO(visitor.download("Download word pairs (CSV)")))
    assert len(links) == sum(len(row["links"]) for row in rows)
    assert " =" in {cell[:2] for link in links for cell in link}
    assert not any(cell.startswith(("=", "+")) for link in links for cell in link)

    visitor.press("Correct these")
    expect(page.locator("link-editor #count")).to_have_text("0 of 71 done")
    least_certain = max(rows, key=lambda row: row["uncertainty"])
    expect(page.locator("link-editor tbody th")).to_have_text(least_certain["src"])


def test_a_refusal_names_the_file_and_not_the_servers_folders(visitor, tmp_path):
    page, path = visitor.page, tmp_path / "<b>old.csv"
    path.write_text("ja,en\n本を読む。,I read a book.\n", "cp932")
    visitor.align_file(path)
    visitor.expect_error("old.csv, line 2: the file is not utf-8 text; name its encoding with the Encoding option")
    expect(page.locator(".toast-body")).not_to_contain_text("uploads")
    page.get_by_text("File options").click()
    page.locator("input[aria-label=Encoding]:visible").click()
    page.get_by_role("option", name="Shift-JIS").click()
    visitor.press("Align the file")
    expect(page.locator("#file-pictures")).to_contain_text("読む")


def test_too_many_pairs_are_refused(visitor, tmp_path):
    path = tmp_path / "many.txt"
    path.write_text("a ||| b\n" * 5001)
    visitor.align_file(path)
    visitor.expect_error("many.txt has more than 5,000 pairs")


def test_a_small_file_of_endless_empty_rows_is_refused(visitor, tmp_path):
    path = tmp_path / "empty.tsv.gz"
    path.write_bytes(gzip.compress(b"\n" * 2**20) * 70)
    visitor.align_file(path)
    visitor.expect_error("empty.tsv.gz unpacks to far more than 20 MB")


def test_two_visitors_at_once_see_only_their_own_text(new_visitor, tmp_path):
    animals = {"猫": new_visitor(), "犬": new_visitor()}
    for animal, visitor in animals.items():
        visitor.align(f"{animal}がいる。", "Có một con vật.")
    for animal, visitor in animals.items():
        expect(visitor.page.locator("#picture")).to_contain_text(animal)
        assert animal in visitor.download("Download JSON")
        path = tmp_path / animal / "pairs.txt"  # The same name for both.
        path.parent.mkdir()
        path.write_text(f"{animal}がいる。 ||| Có một con vật.\n" * 3, "utf-8")
        visitor.align_file(path)
    for visitor in animals.values():
        visitor.press("Correct these")
    for (animal, visitor), other in zip(animals.items(), reversed(animals), strict=True):
        assert [row["src"][0] for row in visitor.download_rows("Download all")] == [animal] * 3
        expect(visitor.page.locator("link-editor option")).to_have_count(1)
        assert other not in visitor.page.content()
