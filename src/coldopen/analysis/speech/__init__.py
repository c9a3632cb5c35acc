"""What is heard: a film's sound, as timed sentences."""
