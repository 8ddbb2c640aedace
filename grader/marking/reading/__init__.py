"""From typed text to numbers and names. Nothing here knows a key."""
