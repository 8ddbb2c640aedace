"""Accounts, signing in, one-time links and rate limits."""
