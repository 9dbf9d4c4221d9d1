"""Embedding models. The only package that imports torch or PyKEEN."""
