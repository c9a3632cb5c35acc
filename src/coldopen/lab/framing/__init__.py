"""Fitting the face layer, and contact sheets on which to count how well shots are framed."""
