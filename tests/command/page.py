"""Reading report.html as a browser would."""

import base64
import re
import struct
import zlib
from html.parser import HTMLParser

import numpy as np
from harness import OUT


class Page(HTMLParser):
    """The elements as (tag, attributes), the texts, and those of them that are subtitles."""

    def __init__(self, folder=OUT):
        super().__init__()
        self.elements, self.texts, self.subtitles = [], [], []
        self.feed((folder / "report.html").read_text())

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.texts.append(data)
        if self.lasttag == "small" and data.strip():
            self.subtitles.append(data)

    def paths(self, kind):
        drawn = [
            attributes["d"] for _, attributes in self.elements if attributes.get("class") == kind and "d" in attributes
        ]
        return [np.array(re.findall(r"-?[\d.]+", path), float) for path in drawn]

    def picture(self):
        """The palette's indices, as [row][column]. Rows of a palette's PNG are not filtered."""
        address = next(attributes["href"] for tag, attributes in self.elements if tag == "image")
        png, data, at = base64.b64decode(address.partition(",")[2], validate=True), b"", 8
        while at < len(png):
            size, kind = struct.unpack_from(">I4s", png, at)
            data += png[at + 8 : at + 8 + size] if kind == b"IDAT" else b""
            at += size + 12
        rows = np.frombuffer(zlib.decompress(data), np.uint8).reshape(struct.unpack_from(">I", png, 20)[0], -1)
        assert not rows[:, 0].any()
        return rows[:, 1:]
