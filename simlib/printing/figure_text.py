"""A figure's text, made to fit the fonts and the page."""

from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.text import Text

from simlib.printing.lettering import Font, choose_lettering

_SHRINK_FACTOR = 0.92
_MOST_SHRINKS = 20


def make_legible(figure: Figure) -> None:
    """See that no letter is drawn as a box, and that no title, footnote or legend runs off the page."""
    _apply_lettering(figure)
    for artist in (*figure.texts, *figure.legends):
        _shrink_to_fit(artist, figure)


def _apply_lettering(figure: Figure) -> None:
    # Asking for the tick labels creates them, so this comes before the search for all texts.
    tick_labels = {}
    for axes in figure.axes:
        for axis in (axes.xaxis, axes.yaxis):
            tick_labels[axis] = [label.get_text() for label in axis.get_ticklabels()]
    texts = figure.findobj(Text)
    fonts = (Font(font.name, font.fname) for font in fontManager.ttflist)
    lettering = choose_lettering("".join(text.get_text() for text in texts), fonts)

    # An axis writes its labels afresh each time that it is drawn, so they must be set through the axis.
    for axis, labels in tick_labels.items():
        legible_labels = [lettering.apply(label) for label in labels]
        if legible_labels != labels:
            axis.set_ticks(axis.get_ticklocs(), legible_labels)
    for text in texts:
        text.set_text(lettering.apply(text.get_text()))
        if len(lettering.families) > 1:
            text.set_fontfamily(lettering.families)


def _shrink_to_fit(artist: Artist, figure: Figure) -> None:
    """Make an artist's text smaller until it ends within the figure's right edge."""
    for _ in range(_MOST_SHRINKS):
        if artist.get_window_extent().x1 <= figure.bbox.x1:
            return
        for text in artist.findobj(Text):
            text.set_fontsize(_SHRINK_FACTOR * float(text.get_fontsize()))
