"""The exact solver: from a silhouette to verified poses."""
