"""Enrolments, rosters and matching people."""
