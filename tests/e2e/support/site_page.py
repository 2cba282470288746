"""Reading a page of a tournament's site."""
import base64
import json
import re
import zlib
from html.parser import HTMLParser


class Page(HTMLParser):
    """The text of each row of its tables, by the heading above them, and its links."""

    def __init__(self, path):
        super().__init__()
        self.source, self.tables, self.links, self.tags = path.read_text(), {"": []}, [], set()
        self.heading, self.cell = [], None
        self.feed(self.source)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("href", "src")]
        if tag == "h2":
            self.heading = self.cell = [""]
        elif tag == "tr":
            self.cell = []
            self.tables.setdefault("".join(self.heading), []).append(self.cell)
        elif tag in ("td", "th"):
            self.cell.append("")

    def handle_endtag(self, tag):
        if tag in ("h2", "table"):
            self.cell = None

    def handle_data(self, text):
        if self.cell:
            self.cell[-1] += text.strip("\n")

    @property
    def film(self):
        packed = re.search(r'id="film"[^>]*>([^<]*)', self.source)[1]
        return json.loads(zlib.decompress(base64.b64decode(packed)))
