"""`-O out.csv`: a row for each talk or offer, safe to open in a spreadsheet."""

from collections.abc import Iterator
from io import BytesIO
from typing import Any

from scrapy.exporters import CsvItemExporter

from sigcrawl.exports.tabular import BYTE_ORDER_MARK, csv_cell
from sigcrawl.pipelines.export import PageJson

_MEETING_COLUMNS = ("society", "sig", "number", "start_date", "end_date", "venue")
_TALK_COLUMNS = ("date", "start", "session", "title", "abstract")


class RecordCsvExporter(CsvItemExporter):
    """A user's own items are written as Scrapy writes them."""

    def __init__(self, file: BytesIO, **options: Any) -> None:
        super().__init__(file, **options)
        self._is_empty = True
        if file.seekable() and file.tell():  # `-o` adds to a file that has its header
            self._is_empty = self.include_headers_line = False

    def export_item(self, item: Any) -> None:
        if not isinstance(item, PageJson):
            super().export_item(item)
            return
        for row in _rows(item):
            if self._is_empty and self.encoding == "utf-8":
                self.stream.write(BYTE_ORDER_MARK)
            self._is_empty = False
            super().export_item({column: csv_cell(value) for column, value in row.items()})


def _rows(page: PageJson) -> Iterator[dict[str, Any]]:
    source = {"page": page["file"], "extracted_by": page["extracted_by"]}
    for offer in page.get("offers", ()):
        yield offer | source
    for talk in page.get("talks", ()):
        meeting, authors = talk.get("meeting", page["meeting"]), talk["authors"]
        yield {
            **{column: meeting[column] for column in _MEETING_COLUMNS},
            "meeting": meeting["title"],
            **{column: talk[column] for column in _TALK_COLUMNS},
            "authors": "; ".join(author["name"] for author in authors),
            "affiliations": "; ".join(author["affiliation"] or "" for author in authors),
            **source,
        }
