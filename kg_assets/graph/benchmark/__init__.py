"""The all-relation benchmark's graph: its splits, leaks and negatives."""
