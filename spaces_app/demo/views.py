"""Tables as HTML and CSV. Every word passes through here on its way out, and stays text."""

import math
from collections.abc import Iterable, Sequence
from html import escape

from hf_bilingual import Alignment, table_line

from .guards import MAX_GRID_WORDS


def note(text: str) -> str:
    return f'<p class="note">{escape(text)}</p>'


def bar(fraction: float) -> str:
    percent = round(100 * fraction)
    return f'<div class="track" role="progressbar" aria-valuenow="{percent}" style="--filled:{percent}%"></div>'


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    head = "".join(f"<th>{escape(heading)}</th>" for heading in headings)
    body = "".join("<tr>" + "".join(f"<td>{escape(str(cell))}</td>" for cell in row) + "</tr>" for row in rows)
    return (
        f'<div class="scroller"><table class="plain"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>'
    )


def word_pair_rows(alignment: Alignment) -> list[tuple[str, str, str]]:
    return [(*words, f"{score:.2f}") for words, score in zip(alignment.word_pairs(), alignment.scores, strict=True)]


def link_matrix(alignment: Alignment, threshold: float) -> str:
    """Every probability as a shade, with a dot on those that reach the threshold."""
    if max(len(alignment.src), len(alignment.tgt)) > MAX_GRID_WORDS:
        return note(f"The matrix is drawn for up to {MAX_GRID_WORDS} words a side.")
    cells = [["<td></td>"] * len(alignment.tgt) for _ in alignment.src]
    for (i, j), score in zip(alignment.links, alignment.scores, strict=True):
        title = f"{alignment.src[i]} — {alignment.tgt[j]}: {score:.2f}"
        cells[i][j] = _shaded(score, "●" if score >= threshold else "", title)
    return _grid([word.text for word in alignment.src], [word.text for word in alignment.tgt], cells)


def heat_map(rows: Sequence[str], columns: Sequence[str], scores: Iterable[Iterable[float]]) -> str:
    """Scores from 0 to 10; NaN, for a word with no vector, is a question mark."""
    cells = [
        [
            "<td>?</td>" if math.isnan(score) else _shaded(score / 10, f"{score:.1f}", f"{row} — {column}")
            for column, score in zip(columns, row_scores, strict=True)
        ]
        for row, row_scores in zip(rows, scores, strict=True)
    ]
    return _grid(rows, columns, cells, "heat")


def to_csv(rows: Iterable[Sequence[object]]) -> str:
    """With a BOM, by which Excel knows UTF-8."""
    return "\ufeff" + "".join(table_line(row, ",") for row in rows)


def _shaded(shade: float, text: str, title: str) -> str:
    return f'<td style="--shade:{shade:.2f}" title="{escape(title)}">{text}</td>'


def _grid(rows: Sequence[str], columns: Sequence[str], cells: Iterable[Iterable[str]], kind: str = "") -> str:
    head = "".join(f'<th scope="col"><span>{escape(word)}</span></th>' for word in columns)
    body = "".join(
        f'<tr><th scope="row">{escape(word)}</th>{"".join(row)}</tr>' for word, row in zip(rows, cells, strict=True)
    )
    return (
        f'<div class="scroller"><table class="word-grid {kind}"><thead><tr><th></th>{head}</tr></thead>'
        f"<tbody>{body}</tbody></table></div>"
    )
