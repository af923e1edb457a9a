"""Find a file's encoding from its bytes."""

import codecs
import re
import tomllib
from collections.abc import Iterable
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

from ...schemas.settings.lists import FileSettings

UNDECODED = (
    "holds bytes that are not valid in the file's encoding; "
    "save it as UTF-8, or set ACROSTREAM_FILE_ENCODING"
)

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SAMPLE_BYTES = 20_000
_BYTE_WORD = re.compile(rb"[A-Za-z\x80-\xff]{1,60}")
_HIGH_RUN = re.compile(rb"[\x80-\xff]{3,}|(?:[\x81-\x9f\xa4-\xc6][\x40-\x7e\x80-\xfe]){3,}")
_DECLARATION = re.compile(rb"""(?:encoding|charset)=["']?([\w-]+)""", re.IGNORECASE)
_ASCII_RUN = re.compile("[\x00-\x7f]+")
_ESCAPED_BYTE = re.compile("[\udc80-\udcff]")
_PUNCTUATION = "‘’“”„«»–—…•€£°®©™§º·´µ½¼¾²±×¢¥¿¡\xa0\xad"


def has_undecoded_bytes(text: str) -> bool:
    """Say whether text read with `surrogateescape` held bytes that its encoding does not have."""
    return not text.isascii() and _ESCAPED_BYTE.search(text) is not None


def decode_text(data: bytes) -> str:
    """Decode a whole file, whatever its encoding. Bytes that fit none become U+FFFD."""
    return data.decode(detect_encoding([data]), errors="replace")


def detect_encoding(chunks: Iterable[bytes]) -> str:
    """Name the encoding of a whole file, since its first accent may come on its last line."""
    chunks = iter(chunks)
    first = next(chunks, b"")
    if wide := _marked_encoding(first):
        return wide
    decoder = codecs.getincrementaldecoder("utf-8")("surrogateescape")
    valid = invalid = 0
    sample = bytearray()
    for chunk in chain([first], chunks):
        if chunk.isascii() and not decoder.getstate()[0]:
            continue
        beyond_ascii = _ASCII_RUN.sub("", decoder.decode(chunk))
        undecoded = len(_ESCAPED_BYTE.findall(beyond_ascii))
        valid, invalid = valid + len(beyond_ascii) - undecoded, invalid + undecoded
        if undecoded and len(sample) < _SAMPLE_BYTES:
            sample += b" ".join(word for word in _BYTE_WORD.findall(chunk) if not word.isascii())
    # Other encodings seldom form valid UTF-8 by chance, so this is UTF-8 with some damaged rows.
    if valid >= invalid:
        return "utf-8"
    named = _declared_encoding(first) or FileSettings.load().file_encoding
    return named or _legacy_encoding(bytes(sample[:_SAMPLE_BYTES]))


def _declared_encoding(start: bytes) -> str | None:
    """XML and HTML may name theirs. One that claims UTF-8 here was saved again as another."""
    declared = _DECLARATION.search(start[:1024]) if start.lstrip().startswith(b"<") else None
    try:
        name = codecs.lookup(declared[1].decode()).name if declared else "utf"
        "a".encode(name)
    except (LookupError, UnicodeError):
        return None
    return None if name.startswith(("utf", "ascii")) else {"iso8859-1": "cp1252"}.get(name, name)


def _marked_encoding(start: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    head = start[:4096]
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > max(len(head) / 20, 1) and min(even, odd) * 4 <= max(even, odd):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


@cache
def _knowledge() -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / "data/encodings.toml").read_text("utf-8"))


def _legacy_encoding(sample: bytes) -> str:
    """General detectors need prose, and misread the few accented words of a list of names."""
    high_bytes = sum(byte > 0x7F for byte in sample)
    words = sample.split(b" ")
    latin = max(_knowledge()["latin"], key=lambda name: _plausible_words(words, name))
    other_script = sum(map(len, _HIGH_RUN.findall(sample))) * 2 >= high_bytes
    if other_script and (other := _other_script_encoding(sample)):
        return other
    letters = "".join(_knowledge()["alphabets"].values())
    usual = {*letters, *letters.upper(), *_PUNCTUATION}
    accents = (_ASCII_RUN.sub("", word.decode(latin, errors="replace")) for word in words)
    # Where no encoding makes sense of the bytes, the rows that hold them are refused.
    return latin if sum(map(usual.issuperset, accents)) * 2 >= len(words) else "utf-8"


def _plausible_words(words: list[bytes], encoding: str) -> int:
    alphabets = [set(letters + letters.upper()) for letters in _knowledge()["alphabets"].values()]
    plausible = 0
    for word in words:
        text = word.decode(encoding, errors="replace").strip(_PUNCTUATION)
        parts = re.split("[’–\xa0]", text)
        accents = {letter for part in parts for letter in part if not letter.isascii()}
        plausible += any(accents <= letters for letters in alphabets) and all(
            part.isascii() or _usual_case(part) for part in parts
        )
    return plausible


def _usual_case(word: str) -> bool:
    return word.replace("ß", "").isupper() or not any(map(str.isupper, word[1:]))


def _other_script_encoding(sample: bytes) -> str | None:
    def common_share(encoding: str) -> float:
        words = sample.decode(encoding, errors="replace").split()
        common: str = _knowledge()["common_letters"][encoding]
        letters = _ASCII_RUN.sub("", "".join(words))
        fitting = "".join(filter(_usual_case, words)).lower()
        return sum(letter in common for letter in fitting) / max(len(letters), 1)

    alphabetic = max(_knowledge()["common_letters"], key=common_share)
    if common_share(alphabetic) >= 0.55:
        return alphabetic
    from charset_normalizer import from_bytes

    best = from_bytes(sample, cp_isolation=_knowledge()["other_scripts"]).best()
    return best.encoding if best else None
