"""From a figure that is known only roughly to the exact relations that it stands for."""
