"""Two words, two lists of words, and the models against people's ratings."""

import math
from html import escape

import gradio as gr
import pandas as pd

from hf_bilingual import InputError, WordSimilarity
from hf_bilingual.data import read_rated_pairs, similarity_sets
from hf_bilingual.metrics import correlation_scores

from . import examples, views
from .guards import MAX_LIST_WORDS, MAX_WORD_CHARACTERS, check_text, explained
from .models import Models, Shelf
from .widgets import LANGUAGE_NAMES, ON_MODEL

_NEAREST_WORDS = 8
_LANGUAGES = [(name, code) for code, name in LANGUAGE_NAMES.items()]
_MODEL_NOTES = {"mapping": "mapping, the paper's network"}


def build(models: Models, tab: gr.Tab) -> None:
    with gr.Tabs():
        with gr.Tab("Two words"):
            _two_words(models.similarity, tab)
        with gr.Tab("Two lists") as lists_tab:
            _two_lists(models.similarity, lists_tab)
        with gr.Tab("Ratings") as ratings_tab:
            _against_ratings(models.similarity, ratings_tab)


def _two_words(shelf: Shelf[WordSimilarity], tab: gr.Tab) -> None:
    @explained
    def compare(word1: str, lang1: str, word2: str, lang2: str) -> tuple[str, str]:
        check_text(word1, "The first word", MAX_WORD_CHARACTERS)
        check_text(word2, "The second word", MAX_WORD_CHARACTERS)
        cards = (_score_card(name, shelf[name], word1, word2, (lang1, lang2)) for name in shelf.names)
        nearest = (_nearest(shelf[shelf.default], *word) for word in [(word1, lang1), (word2, lang2)])
        return _side_by_side("".join(cards)), _side_by_side("".join(nearest))

    with gr.Row(equal_height=True):
        word1 = gr.Textbox(examples.WORD_PAIRS[0][0], label="First word", max_lines=1, min_width=110)
        lang1 = _language("Its language", "en")
        word2 = gr.Textbox(examples.WORD_PAIRS[0][2], label="Second word", max_lines=1, min_width=110)
        lang2 = _language("Its language", "vi")
        button = gr.Button("Compare", variant="primary", min_width=130)
    inputs = [word1, lang1, word2, lang2]
    shown = gr.Examples(
        [list(pair) for pair in examples.WORD_PAIRS],
        inputs,
        example_labels=[f"{first} · {second}" for first, _, second, _ in examples.WORD_PAIRS],
        api_visibility="private",
    )
    outputs = [gr.HTML(elem_id=name, apply_default_css=False) for name in ("scores", "nearest")]
    triggers = [tab.select, button.click, word1.submit, word2.submit]
    gr.on(triggers, compare, inputs, outputs, **ON_MODEL)
    shown.load_input_event.then(compare, inputs, outputs, **ON_MODEL)


def _score_card(name: str, model: WordSimilarity, word1: str, word2: str, langs: tuple[str, str]) -> str:
    try:
        score = model.similarity(word1, word2, langs=langs, scale="0-10")
        body = f"<strong>{score:.1f}</strong> / 10{views.bar(score / 10)}"
    except InputError:  # One model may know a word or a language that another does not.
        body = f"<p>{escape(_gap(model, [word1], [word2], langs))}</p>"
    return f'<div class="score">{body}{views.note(_MODEL_NOTES.get(name, name))}</div>'


def _nearest(model: WordSimilarity, word: str, lang: str) -> str:
    if model.unknown_words([word], lang):
        return ""
    others = [other for other in model.languages if other != lang]
    found = [model.most_similar(word, _NEAREST_WORDS, langs=(lang, other), scale="0-10") for other in others]
    rows = ([cell for near, score in row for cell in (near, f"{score:.1f}")] for row in zip(*found, strict=False))
    headings = [heading for other in others for heading in (LANGUAGE_NAMES[other], "")]
    return f"<div>{views.note(f'Nearest to “{word}”')}{views.table(headings, rows)}</div>"


def _two_lists(shelf: Shelf[WordSimilarity], tab: gr.Tab) -> None:
    @explained
    def compare(text1: str, lang1: str, text2: str, lang2: str, name: str) -> str:
        model, langs = shelf[name], (lang1, lang2)
        rows, columns = _word_list(text1, "The first list"), _word_list(text2, "The second list")
        scores = model.matrix(rows, columns, langs=langs, scale="0-10", unknown="nan")
        return views.heat_map(rows, columns, scores) + views.note(_gap(model, rows, columns, langs))

    hint = f"Up to {MAX_LIST_WORDS} words, one a line or with commas"
    inputs: list[gr.components.Component] = []
    with gr.Row():
        for label, words, lang in zip(("First list", "Second list"), examples.WORD_LISTS, ("en", "vi"), strict=True):
            with gr.Column(min_width=200):
                inputs += [gr.Textbox(words, label=label, info=hint, lines=2, max_lines=6), _language("Language", lang)]
    with gr.Row(equal_height=True):
        choice = gr.Radio(shelf.names, value=shelf.default, label="Model", scale=3)
        button = gr.Button("Draw the heat map", variant="primary")
    heat_map = gr.HTML(elem_id="heat-map", apply_default_css=False)
    gr.on([tab.select, button.click, choice.change], compare, [*inputs, choice], heat_map, **ON_MODEL)


def _word_list(text: str, name: str) -> list[str]:
    check_text(text, name, MAX_LIST_WORDS * MAX_WORD_CHARACTERS)
    lines = text.translate(str.maketrans(dict.fromkeys(",;、，\t", "\n"))).split("\n")
    words = [word for line in lines if (word := line.strip())]
    if not 1 <= len(words) <= MAX_LIST_WORDS:
        raise InputError(f"{name} has {len(words)} words, and needs 1 to {MAX_LIST_WORDS}.")
    for word in words:
        check_text(word, "A word", MAX_WORD_CHARACTERS)
    return words


def _gap(model: WordSimilarity, words1: list[str], words2: list[str], langs: tuple[str, str]) -> str:
    """Why the model gives no score, if it does not."""
    if missing := [lang for lang in langs if lang not in model.languages]:
        return f"This model has no {LANGUAGE_NAMES[missing[0]]}."
    unknown = model.unknown_words(words1, langs[0]) + model.unknown_words(words2, langs[1])
    return f"This model has no vector for {', '.join(f'“{word}”' for word in unknown)}." if unknown else ""


def _against_ratings(shelf: Shelf[WordSimilarity], tab: gr.Tab) -> None:
    descriptions = similarity_sets()

    @explained
    def plot(set_name: str, name: str) -> tuple[pd.DataFrame, str]:
        if set_name not in descriptions:  # Any other name would be read as a path.
            raise InputError(f"Choose one of these sets: {', '.join(descriptions)}.")
        rows = read_rated_pairs(set_name)
        pairs, ratings = [(row["word1"], row["word2"]) for row in rows], [row["score"] for row in rows]
        langs = rows[0]["lang1"], rows[0]["lang2"]
        scores = shelf[name].score_pairs(pairs, langs=langs, scale="0-10", unknown="nan")
        found = correlation_scores(scores, ratings)
        low, high = found["spearman_interval"]
        points = pd.DataFrame({"words": map(" · ".join, pairs), "rating": ratings, "model": scores.round(2)})
        return points.dropna(), views.note(descriptions[set_name]) + views.note(
            f"Spearman {found['spearman']:.2f} (95% interval {low:.2f} to {high:.2f}), Pearson {found['pearson']:.2f}, "
            f"on the {sum(not math.isnan(score) for score in scores)} of {len(rows)} pairs that the model covers."
        )

    with gr.Row():
        inputs = [
            gr.Radio(list(descriptions), value=next(iter(descriptions)), label="Rated pairs"),
            gr.Radio(shelf.names, value=shelf.default, label="Model"),
        ]
    scatter = gr.ScatterPlot(
        x="rating",
        y="model",
        x_title="The set's rating",
        y_title="The model's score",
        x_lim=[-0.3, 10.3],
        y_lim=[-0.3, 10.3],
        tooltip=["words", "rating", "model"],
        height=420,
        show_label=False,
        elem_id="scatter",
    )
    summary = gr.HTML(elem_id="correlation", apply_default_css=False)
    triggers = [tab.select, *(choice.change for choice in inputs)]
    gr.on(triggers, plot, inputs, [scatter, summary], **ON_MODEL)


def _language(label: str, code: str) -> gr.Dropdown:
    return gr.Dropdown(_LANGUAGES, value=code, label=label, filterable=False, min_width=165)


def _side_by_side(cards: str) -> str:
    return f'<div class="cards">{cards}</div>'
