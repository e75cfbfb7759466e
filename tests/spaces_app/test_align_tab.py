import json
from xml.etree import ElementTree

from playwright.sync_api import expect

HOSTILE = '<script>window.ran=1</script> <img src=x onerror="window.ran=1"> ${window.ran=1} {{x}} @children'


def test_a_pair_is_drawn_three_ways_and_downloads_agree(visitor):
    page = visitor.page
    visitor.align("猫が魚を食べる。", "Con mèo ăn cá.")
    expect(page.locator("#picture")).to_contain_text("mèo")
    result = json.loads(visitor.download("Download JSON"))
    linked = [(result["src"][i], result["tgt"][j]) for i, j in result["links"]]
    assert ("魚", "cá") in linked
    expect(page.locator("#picture svg:visible .links path")).to_have_count(len(linked))
    page.locator("#picture .word:visible", has=page.locator("text", has_text="魚")).hover()
    expect(page.locator("#picture .lit:visible")).to_have_count(1)

    visitor.open_tab("Matrix")
    expect(page.locator("#matrix td", has_text="●")).to_have_count(len(linked))
    visitor.open_tab("Word pairs")
    expect(page.locator("#word-pairs tbody td:first-child")).to_have_text([src for src, _ in linked])
    assert visitor.download("Download Pharaoh").split() == [f"{i}-{j}" for i, j in result["links"]]
    svg = ElementTree.fromstring(visitor.download("Download SVG"))
    assert [text.text for text in svg.findall(".//{*}text")] == result["src"] + result["tgt"]


def test_the_threshold_redraws_the_last_result_without_aligning_again(visitor):
    page = visitor.page
    visitor.press("A long news sentence")
    expect(page.locator("#picture")).to_contain_text("政府")
    lines = page.locator("#picture svg:visible .links path")
    before = lines.count()
    page.get_by_label("Source sentence").fill("犬")  # A second run of the model would draw this.
    page.locator("input[type=range]:visible").press("Home")
    expect(lines).not_to_have_count(before)
    assert lines.count() > before
    expect(page.locator("#picture")).to_contain_text("政府")


def test_markup_stays_text_and_limits_are_sentences(visitor):
    page = visitor.page
    visitor.align(HOSTILE, HOSTILE)
    expect(page.locator("#picture")).to_contain_text("onerror")
    drawn = "".join(page.locator("#picture svg:visible text").all_text_contents())
    assert drawn == HOSTILE.replace(" ", "") * 2
    for view, area in [("Matrix", "#matrix"), ("Word pairs", "#word-pairs")]:
        visitor.open_tab(view)
        expect(page.locator(area)).to_contain_text("onerror")
    assert page.evaluate("window.ran") is None

    visitor.align("あ" * 2001, "a")
    visitor.expect_error("The source sentence has 2,001 characters, and the limit here is 2,000.")
    expect(page.locator("#word-pairs")).to_have_text("")
    visitor.align("あ", " ")
    visitor.expect_error("The target sentence needs some text.")


def test_a_long_pair_fits_a_dark_phone(new_visitor):
    visitor = new_visitor(viewport={"width": 375, "height": 700}, color_scheme="dark", has_touch=True)
    page = visitor.page
    visitor.press("A long news sentence")
    expect(page.locator("#picture")).to_contain_text("政府")
    box = page.locator("#picture svg:visible").bounding_box()
    assert 0 <= box["x"] < box["x"] + box["width"] <= 375 >= page.evaluate("document.documentElement.scrollWidth")
    ink = page.locator("#picture svg:visible text").first.evaluate("text => getComputedStyle(text).fill")
    assert min(map(int, ink.removeprefix("rgb(").removesuffix(")").split(","))) > 200


def test_fast_is_on_offer_and_refuses_another_language(visitor, tmp_path):
    page, french = visitor.page, "Le chat est dans la maison et il ne dort pas."
    page.get_by_role("radio", name="fast").locator("visible=true").check()
    visitor.align("猫が魚を食べる。", "Con mèo ăn cá.")
    expect(page.locator("#picture")).to_contain_text("mèo")
    visitor.align("The cat is in the house.", french)
    visitor.expect_error("the target is in none of this model's languages (ja, vi, en): use the model accurate")
    expect(page.locator("#picture svg")).to_have_count(0)

    (tmp_path / "pairs.txt").write_text("A cat. ||| Con mèo.\n" * 40 + f"The cat. ||| {french}\n", "utf-8")
    visitor.open_tab("File")
    page.get_by_role("radio", name="fast").locator("visible=true").check()
    visitor.align_file(tmp_path / "pairs.txt")
    visitor.expect_error("pairs.txt, line 41: the target is in none of this model's languages")
