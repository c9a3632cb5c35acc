"""Fitting the model that finds false starts."""
