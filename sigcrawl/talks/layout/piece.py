"""A piece of a program: a body of text, with the time, day and field name that introduce it."""

from dataclasses import dataclass

from sigcrawl.talks.layout.lines import Line


@dataclass(slots=True, eq=False)
class Piece:
    line: Line
    whole: str  # with its affixes
    text: str
    cohesion: float
    struck: bool = False
    cuts: tuple[int, ...] = ()  # where the markup changes within `text`
    tail: int = 0  # how much of the end of `text` is a badge or a remark, if the text is a title
    time: str = ""
    time_follows: bool = False
    day: str = ""
    serial: bool = False
    bullet: str = ""
    kind: str = ""
    field: str = ""
    labelled: bool = False  # its bullet is a word that the page uses as a field's name

    def narrow(self, start: int, end: int) -> None:
        if self.cuts:
            self.cuts = tuple([cut - start for cut in self.cuts if start < cut < end])
        if self.tail:
            tail = self.tail - (len(self.text) - end)
            self.tail = tail if 0 < tail < end - start else 0
        self.text = self.text[start:end]

    @property
    def title(self) -> str:
        return self.text[: -self.tail].rstrip() if self.tail else self.text
