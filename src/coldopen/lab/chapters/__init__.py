"""Fitting and evaluating chapter boundaries and titles."""
