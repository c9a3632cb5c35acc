"""A small spoken film with its subtitles, for tests of whole teasers."""

import numpy as np
import pysubs2
from clips import make_film, tone

SENTENCES = (
    "Hello and welcome back to the channel.",
    "The lighthouse at Skerry Point was built in 1887.",
    "Storms had wrecked forty ships on the red rocks below.",
    "The first keeper tended the great lamp every night.",
    "I had never seen such dangerous waves in my life.",
    "This video is sponsored by Brightsock.",
    "Brightsock makes the warmest socks that money can buy.",
    "One winter a gale cut the island off for a month.",
    "Oil for the lantern ran low while boats were still at sea.",
    "We burned our own furniture to keep the light alive.",
    "Fishermen along the blue coast owe their lives to the tower.",
    "Engineers brought electric power to the rock in 1952.",
    "Green moss now covers the old stone stairs.",
    "Seabirds nest by the thousand on the northern cliffs.",
    "Volunteers fight to save the building from the rising tide.",
    "Nobody believed that the walls could survive another century.",
    "Salt eats slowly through every iron railing.",
    "Divers found the lost bell in deep water.",
    "Children visit the museum during the summer holidays.",
    "In the end the lighthouse collapsed into the ocean.",
    "Thanks for watching, and please subscribe.",
)
EVERY, SPOKEN, SHOT = 5.0, 3.6, 5.0
RATE = 16_000


def spoken_film(path, sentences=SENTENCES, shots=None, *, size=(160, 90), rate=10, **options):
    """A burst of sound for each sentence, every `EVERY` seconds, and subtitles beside the film."""
    seconds = len(sentences) * EVERY
    sound, subtitles = np.zeros(round(seconds * RATE), "f4"), pysubs2.SSAFile()
    for index, text in enumerate(sentences):
        start = index * EVERY + 0.7
        burst = tone(SPOKEN, 200 + 10 * index, RATE)
        sound[round(start * RATE) :][: len(burst)] = burst
        end = start + SPOKEN
        subtitles.append(pysubs2.SSAEvent(round(start * 1000), round(end * 1000), text=text))
    subtitles.save(str(path.with_suffix(".srt")))
    shots = shots or [SHOT] * round(seconds / SHOT)
    return make_film(path, shots, size=size, rate=rate, sound=sound, sound_rate=RATE, **options)


def subtitle_file(path, sentences, speakers=None):
    """WebVTT with a cue every `EVERY` seconds, and each cue's voice if there are `speakers`."""
    cues = []
    for index, text in enumerate(sentences):
        start = index * EVERY + 0.7
        times = (f"{int(t // 60):02}:{t % 60:06.3f}" for t in (start, start + SPOKEN))
        voice = f"<v {speakers[index]}>" if speakers else ""
        cues.append(f"{' --> '.join(times)}\n{voice}{text}")
    path.write_text("WEBVTT\n\n" + "\n\n".join(cues), "utf-8")
    return path
