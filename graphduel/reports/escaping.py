"""Keeps users' text as text in Markdown and LaTeX."""

import re
import unicodedata

# An underscore between letters or digits is plain text in CommonMark.
_MARKDOWN = re.compile(r"[\\`*\[\]<>|$~&#]|(?<![^\W_])_|_(?![^\W_])")
_LATEX = {char: rf"\{char}" for char in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "±": r"$\pm$",
    "−": "$-$",
    "×": r"$\times$",
    "–": "--",
    "—": "---",
    "²": r"\textsuperscript{2}",
    '"': "''",
}
_LETTERS = {"ß": "ss", "æ": "ae", "Æ": "AE", "ø": "o", "Ø": "O", "œ": "oe", "Œ": "OE", "ł": "l", "Ł": "L"}
_LATEX |= {letter: rf"{{\{name}}}" for letter, name in _LETTERS.items()}
_MATH = {"≥": "geq", "≤": "leq", "≠": "neq", "≈": "approx", "→": "to", "∞": "infty", "·": "cdot", "µ": "mu"}
_MATH |= {letter: unicodedata.name(letter).split()[-1].lower() for letter in "αβγδεζηθικμνξπρστυφχψω"}
_MATH |= {"λ": "lambda"}  # which Unicode spells without the b
_MATH |= {letter: _MATH[letter.lower()].title() for letter in "ΓΔΘΛΞΠΣΥΦΨΩ"}
_LATEX |= {sign: rf"\ensuremath{{\{name}}}" for sign, name in _MATH.items()}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)


def markdown_text(value: object) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", " ".join(str(value).splitlines()))


def latex_text(value: object) -> str:
    return "".join(map(_latex_character, unicodedata.normalize("NFC", " ".join(str(value).splitlines()))))


def _latex_character(character: str) -> str:
    """pdfLaTeX stops at a character that it has no font for. The file's own macro gives it the code instead."""
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if character in _LATEX or " " <= character <= "~":
        return _LATEX.get(character, character)
    if letter.isascii() and len(marks) == 1 and marks[0] in _ACCENTS:
        return rf"\{_ACCENTS[marks[0]]}{{{letter}}}"
    return rf"\graphduelchar{{{ord(character):04X}}}" if character.isprintable() else " "
