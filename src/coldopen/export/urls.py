"""File URLs in the forms that editing programs write."""

from pathlib import PurePath, PureWindowsPath
from urllib.parse import quote


def file_url(path: PurePath) -> str:
    """As Final Cut and Resolve write it: file:///Users/me/My%20Film.mov, file:///D:/a.mov."""
    return path.as_uri()


def premiere_url(path: PurePath) -> str:
    """As Premiere writes it: file://localhost/D%3a/a.mov, and file://server/share/a.mov."""
    if not isinstance(path, PureWindowsPath):
        return path.as_uri().replace("file://", "file://localhost", 1)
    if not path.drive.endswith(":"):
        return path.as_uri()
    return f"file://localhost/{path.drive[0]}%3a{quote(path.as_posix()[2:])}"
