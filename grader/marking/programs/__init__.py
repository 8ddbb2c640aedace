"""What the kind `code` is made of: reading source, drawing cases, comparing and reporting."""
