"""The kg-assets command."""
