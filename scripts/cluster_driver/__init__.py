"""The parts of cluster.py. They hold no rules of the game and no search."""
