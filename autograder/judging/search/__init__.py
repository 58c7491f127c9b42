"""The two searches of search.py: BFS and A*."""
