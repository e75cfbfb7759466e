import unicodedata

import pytest

from hf_bilingual.data import read_alignments
from hf_bilingual.text import is_foreign


@pytest.mark.parametrize(
    "text",
    [
        "저는 도서관에서 책을 읽습니다.",
        "Я читаю книгу в библиотеке Google.",
        "ฉันอ่านหนังสือที่ห้องสมุด",
        "أقرأ كتابا في المكتبة",
        "我们在图书馆看书。",
        "我們 在 圖書館 看 了 這 本 書",
        "Je lis un livre à la bibliothèque.",
        "Ich lese ein Buch in der Bibliothek.",
        "Estoy leyendo un libro en la biblioteca.",
        "Eu não li o livro na biblioteca.",
        "Il libro è sul tavolo della biblioteca.",
        "Včera jsem četl knihu, která byla v knihovně.",
        "Citesc o carte în bibliotecă și scriu.",
        "Jag läser en bok på biblioteket.",
        "Saya sedang membaca buku di perpustakaan.",
        "Ik lees een boek in de bibliotheek.",
        "Nie wiem, czy ta książka jest dobra.",
        "Kütüphanede çok güzel bir kitap okuyorum.",
    ],
)
def test_other_languages_are_foreign(text):
    assert is_foreign(text)
    assert is_foreign(unicodedata.normalize("NFD", text))


@pytest.mark.parametrize(
    "text",
    [
        *("", " ", "123", "3.14 %", "😀", "(´Д`)", "α + β = γ", "https://example.fr/je-suis/dans/une/bibliothèque"),
        *("東京都在住", "第三回国際会議開催予定", "不在者投票完了", "𠮷田髙志社長", "國學院大學", "ｶﾞﾗｽ"),
        "プーチン（Владимир Владимирович Путин）",
        "Ông Kim (김정은) nói.",
        "Kim Jong-un (김정은) met reporters on Monday",
        "toi va em di mua ve xe o ga, con anh ay thi o nha",
        "Em yêu anh và con",
        "watashi wa toshokan de hon wo yomimasu, tōkyō ni ikimasu",
        "Ludwig Mies van der Rohe",
        "José Ortega y Gasset de la Cruz",
        "A café au lait, s'il vous plaît, was all he said of it to me",
        "She read À la recherche du temps perdu et les autres",
        "Some peo\u00adple do ma\u00adke a de\u00adci\u00adsion to le\u00adave lei\u00adsur\u00ade",
        "LOS ANGELES DODGERS WIN IN LAS VEGAS",
    ],
)
def test_names_headings_and_plain_spellings_are_not(text):
    assert not is_foreign(text)
    assert not is_foreign(unicodedata.normalize("NFD", text))


def test_no_sentence_of_the_bundled_corpus_is_foreign():
    sides = [row[side] for row in read_alignments("javi-align", split="train") for side in ("src", "tgt")]
    assert len(sides) > 4000
    assert [words for words in sides if is_foreign(" ".join(words))] == []
