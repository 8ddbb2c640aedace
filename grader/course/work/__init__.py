"""Issuing problems, submissions and marks."""
