"""The spoken words in WebVTT and SubRip files."""

import html
import io
import re
from itertools import groupby

from kg_thesaurus.text.line_breaks import CJK_WRAP

_NOT_SPOKEN = re.compile(r"\[[^]]*\]|\{\\[^}]*\}|^\s*(?:-|>>)\s*|^[A-Z][A-Z .]+: |♪")


def spoken_text(source: str) -> str:
    """The cues joined, since a sentence runs on from one to the next."""
    import webvtt

    if not (source := source.lstrip()):
        return ""
    kind = "vtt" if source.startswith("WEBVTT") else "srt"
    # A line of one space is a line of a cue, which automatic captions start with.
    cues = webvtt.from_buffer(io.StringIO(re.sub(r"(-->.*\n)[ \t]+\n", r"\1", source)), kind)
    lines = (line for cue in cues.captions for line in html.unescape(cue.text).splitlines())
    spoken = filter(None, (_NOT_SPOKEN.sub("", line).strip() for line in lines))
    # Rolling captions repeat each line in the next cue.
    return " ".join(CJK_WRAP.sub("", "\n".join(line for line, _ in groupby(spoken))).split())
