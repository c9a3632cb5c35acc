"""What is seen: frames, shots, faces and lettering."""
