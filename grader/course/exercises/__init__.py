"""A course's own exercises: drafts and versions."""
