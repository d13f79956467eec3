"""A figure's text, made to fit the fonts and the page."""

from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.text import Text

from simlib.printing.lettering import Font, lettering, printable


def make_legible(figure: Figure) -> None:
    """No letter is left as a box, and no title, footnote or legend runs over the page's edge."""
    axes = [axis for each in figure.axes for axis in (each.xaxis, each.yaxis)]
    ticks = {axis: [label.get_text() for label in axis.get_ticklabels()] for axis in axes}
    texts = figure.findobj(Text)
    families, spelt = lettering(
        "".join(text.get_text() for text in texts),
        (Font(font.name, font.fname) for font in fontManager.ttflist),
    )
    for axis, labels in ticks.items():  # An axis writes its labels afresh each time that it is drawn.
        if (fitted := [printable(label).translate(spelt) for label in labels]) != labels:
            axis.set_ticks(axis.get_ticklocs(), fitted)
    for text in texts:
        text.set_text(printable(text.get_text()).translate(spelt))
        if families[1:]:
            text.set_fontfamily(families)
    for artist in (*figure.texts, *figure.legends):
        for _ in range(20):
            if artist.get_window_extent().x1 <= figure.bbox.x1:
                break
            for text in artist.findobj(Text):
                text.set_fontsize(0.92 * float(text.get_fontsize()))
