"""The sample course."""
