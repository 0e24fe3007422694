"""Users' text in XML, which cannot hold most control characters, even as references."""

import re

_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def fit_for_xml(text: str) -> str:
    return _NOT_IN_XML.sub("\ufffd", text)
