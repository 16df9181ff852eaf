"""Text in the code pages that came before Unicode. Bytes do not say which, so the user is asked."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from contextlib import suppress

from facecore.data.read.options import Options
from facecore.errors import Example

CODE_PAGES = {
    "gbk": "Chinese, simplified",
    "big5": "Chinese, traditional",
    "cp932": "Japanese",
    "cp949": "Korean",
    "cp1251": "Cyrillic (Windows)",
    "cp866": "Cyrillic (DOS)",
    "cp1250": "Central European (Windows)",
    "cp852": "Central European (DOS)",
    "cp1252": "Western (Windows)",
    "cp437": "Western (DOS)",
    "cp850": "Western European (DOS)",
    "mac_roman": "Western (Mac)",
    "cp1253": "Greek (Windows)",
    "cp737": "Greek (DOS)",
    "cp1254": "Turkish (Windows)",
    "cp857": "Turkish (DOS)",
    "cp1255": "Hebrew (Windows)",
    "cp862": "Hebrew (DOS)",
    "cp1256": "Arabic (Windows)",
    "cp720": "Arabic (DOS)",
    "cp1257": "Baltic",
    "cp1258": "Vietnamese",
    "cp874": "Thai",
}
NOT_WESTERN = re.compile(
    r"[^\0-\x7f]{3}|(?<![a-zA-ZÀ-ÿ])(?:[^\0-\x7f][^\0-?])+(?![a-zA-Z])|[ÐðÝýÞþ]"
    r"|[^\0-\x7f\xa0À-ÿŠšŽžŒœ’–°€‘“”—…]|[^\W\d][°€‘“”—…]\w"
)
"""Western text has accents among plain letters. Other scripts, misread, give runs, signs or
words of two-byte letters; Turkish and Czech give Icelandic's letters."""


def decode_list(data: bytes, options: Options) -> str:
    if data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    return data.decode(code_page(data, "list_encoding", "cp1252", options)).removeprefix("\ufeff")


def code_page(data: bytes, parameter: str, western: str, options: Options) -> str:
    """UTF-8 if the bytes are that; `western` if they read as such; otherwise the user's answer."""
    with suppress(UnicodeError):
        data.decode()
        return "utf-8"
    texts = {}
    for page in dict.fromkeys([*CODE_PAGES, options.answers[parameter] or western]):
        with suppress(UnicodeError, LookupError):
            texts[page] = data.decode(page)

    def example(page: str) -> Example:
        cells = dict.fromkeys(re.split(r"[\r\n/\\,;\t]", texts[page][:100_000]))
        return Example({cell[:60]: [] for cell in [c for c in cells if not c.isascii()][:4]})

    clear = None if NOT_WESTERN.search(texts.get(western, "")) else western
    what = "list's text is" if parameter == "list_encoding" else "archive's names are"
    question = f"The {what} in an old code page. Which shows the names rightly?"
    return options.choose(parameter, list(texts), clear, question, example, len(texts))
