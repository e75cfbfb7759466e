from playwright.sync_api import expect

from hf_bilingual import WordSimilarity


def test_two_words_get_each_models_score_and_their_nearest_words(visitor):
    page = visitor.page
    visitor.open_tab("Similarity")
    page.get_by_label("First word").fill("water")
    page.get_by_label("Second word").fill("nước")
    visitor.press("Compare")
    expect(page.locator("#nearest")).to_contain_text("Nearest to “water”")
    scores = [
        WordSimilarity.from_pretrained(name).similarity("water", "nước", scale="0-10")
        for name in ("default", "mapping")
    ]
    expect(page.locator("#scores strong")).to_have_text([f"{score:.1f}" for score in scores])
    for translation in ("nước", "水"):
        expect(page.locator("#nearest table").first).to_contain_text(translation)

    visitor.press("図書館 · thư viện")
    expect(page.locator("#scores .score").last).to_contain_text("This model has no Japanese.")


def test_two_lists_give_a_heat_map_and_a_rated_set_a_plot(visitor):
    page = visitor.page
    visitor.open_tab("Similarity")
    visitor.open_tab("Two lists")
    expect(page.locator("#heat-map td")).to_have_count(36)
    page.get_by_label("First list").fill("dog, river\n<i>zzqx</i>")
    page.get_by_label("Second list").fill("chó\nsông\n")
    page.get_by_role("radio", name="mapping").locator("visible=true").check()
    expect(page.locator("#heat-map")).to_contain_text("This model has no vector for “<i>zzqx</i>”.")
    *scores, unknown1, unknown2 = page.locator("#heat-map td").all_text_contents()
    dog_dog, dog_river, river_dog, river_river = map(float, scores)
    assert dog_dog > dog_river and river_river > river_dog
    assert unknown1 == unknown2 == "?"

    visitor.open_tab("Ratings")
    expect(page.locator("#correlation")).to_contain_text("model-labelled")
    page.get_by_role("radio", name="vesim400", exact=True).check()
    expect(page.locator("#correlation")).to_contain_text("of 24 pairs")
    expect(page.locator("#scatter").locator("canvas, svg.marks")).to_be_visible()
