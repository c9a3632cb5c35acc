"""Building XML in which any text stays text."""

import re
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

# XML 1.0 has no way to write these, not even as references.
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def add(parent: Element, tag: str, text: object = None, /, **attributes: object) -> Element:
    """Append an element. Attributes that are None are left out."""
    child = SubElement(parent, tag, {k: str(v) for k, v in attributes.items() if v is not None})
    child.text = None if text is None else str(text)
    return child


def add_values(parent: Element, /, **values: object) -> Element:
    """Append a text element for each value, and return the parent."""
    for tag, value in values.items():
        add(parent, tag, value)
    return parent


def document(root: Element) -> str:
    ElementTree.indent(root)
    body = _FORBIDDEN.sub(" ", ElementTree.tostring(root, encoding="unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE {root.tag}>\n{body}\n'
