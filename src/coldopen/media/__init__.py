"""Reading and writing pictures, sound and subtitles."""
