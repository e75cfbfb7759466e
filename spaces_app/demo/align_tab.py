"""Two sentences in, a picture out."""

from functools import partial

import gradio as gr

from hf_bilingual import Alignment, InputError, json_line, to_html, to_svg

from . import examples, views
from .guards import MAX_SENTENCE_CHARACTERS, check_text, explained
from .models import LOWEST_THRESHOLD, Models
from .widgets import LANGUAGE_NAMES, ON_MODEL, QUICK, aligner_controls, cutting_controls, download_button


def build(models: Models, page: gr.Blocks) -> None:
    @explained
    def align(src: str, tgt: str, model: str, src_lang: str, tgt_lang: str, syllables: bool) -> Alignment:
        check_text(src, "The source sentence", MAX_SENTENCE_CHARACTERS)
        check_text(tgt, "The target sentence", MAX_SENTENCE_CHARACTERS)
        return models.aligners[model].align(
            src,
            tgt,
            src_lang=src_lang or None,
            tgt_lang=tgt_lang or None,
            threshold=LOWEST_THRESHOLD,
            syllables=syllables,
        )

    result = gr.State()
    with gr.Row(equal_height=True):
        hint = f"Up to {MAX_SENTENCE_CHARACTERS:,} characters"
        src = gr.Textbox(examples.SENTENCE_PAIRS[0][0], label="Source sentence", placeholder=hint, max_lines=6, scale=4)
        tgt = gr.Textbox(examples.SENTENCE_PAIRS[0][1], label="Target sentence", placeholder=hint, max_lines=6, scale=4)
        button = gr.Button("Align", variant="primary", scale=1, min_width=100)
    shown = gr.Examples(
        [list(pair) for pair in examples.SENTENCE_PAIRS],
        [src, tgt],
        example_labels=examples.SENTENCE_LABELS,
        api_visibility="private",
    )
    with gr.Row():
        model, threshold, model_chosen = aligner_controls(models)
    with gr.Tabs():
        with gr.Tab("Lines"):
            picture = gr.HTML(elem_id="picture", apply_default_css=False)
        with gr.Tab("Matrix"):
            matrix = gr.HTML(elem_id="matrix", apply_default_css=False)
        with gr.Tab("Word pairs"):
            word_pairs = gr.HTML(elem_id="word-pairs", apply_default_css=False)
    with gr.Accordion("Languages and words", open=False), gr.Row():
        cutting = cutting_controls()
    with gr.Row():
        current = [result, threshold]
        download_button("Download SVG", "alignment.svg", lambda *both: to_svg(_kept(*both)), current)
        download_button("Download JSON", "alignment.json", lambda *both: json_line(_kept(*both).to_dict()), current)
        download_button("Download Pharaoh", "alignment.txt", lambda *both: f"{_kept(*both).to_pharaoh()}\n", current)

    inputs, outputs = [src, tgt, model, *cutting], [picture, matrix, word_pairs]
    asked = partial(gr.on, [page.load, button.click, src.submit, tgt.submit, *(control.change for control in cutting)])
    for listen in (asked, shown.load_input_event.then, model_chosen.success):
        aligned = listen(align, inputs, result, show_progress_on=outputs, **ON_MODEL)
        aligned.success(_draw, current, outputs, **QUICK)
        # The last picture would pass for that of the refused pair.
        aligned.failure(lambda: (None, "", "", ""), None, [result, *outputs], **QUICK)
    threshold.input(_draw, current, outputs, **QUICK)


@explained
def _draw(result: Alignment | None, threshold: float) -> tuple[str, str, str]:
    kept = _kept(result, threshold)
    assert result is not None
    languages = " → ".join(LANGUAGE_NAMES.get(code, "another language") for code in (kept.src_lang, kept.tgt_lang))
    caption = f"{languages} · {len(kept.links)} links · point at a word to see its partners"
    return (
        to_html(kept) + views.note(caption),
        views.link_matrix(result, threshold),
        views.table(["Source", "Target", "Probability"], views.word_pair_rows(kept)),
    )


def _kept(result: Alignment | None, threshold: float) -> Alignment:
    if result is None:
        raise InputError("Press Align first.")
    return result.with_threshold(threshold)
