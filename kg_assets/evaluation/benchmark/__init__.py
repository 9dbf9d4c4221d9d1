"""Filtered ranks and metrics over every relation."""
