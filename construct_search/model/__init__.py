"""What a problem states, and what a construction is."""
