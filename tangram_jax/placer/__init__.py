"""The network that places one piece at a time along the edges of what is left."""
