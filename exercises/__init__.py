"""The built-in exercise specs, a folder per topic."""
