"""Measurements that are run on demand, never in CI."""
