"""The note by which a grammar says that its learning was cut short."""

import re

from phonodsl.language.reader import parse
from phonodsl.phonology.specification import Specification

_NOTE = 'note "Unfinished: learning was interrupted. Learn again from this grammar to go on."\n'


def marked(specification: Specification, *, unfinished: bool) -> Specification:
    """With the note near the top, or without the one that an earlier run left.

    >>> stopped = marked(parse("phon 2\\ninventory p a\\n"), unfinished=True)
    >>> stopped.metadata[0][1][:10], marked(stopped, unfinished=False).text
    ('Unfinished', 'phon 2\\ninventory p a\\n')
    """
    text = specification.text.replace(_NOTE, "")
    if unfinished:
        version = re.search(r"^phon \d.*\n", text, re.MULTILINE)
        place = version.end() if version else 0
        text = text[:place] + _NOTE + text[place:]
    return specification if text == specification.text else parse(text, specification.path)
