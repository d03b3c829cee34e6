"""The exact solver: from a silhouette to seven verified poses."""
