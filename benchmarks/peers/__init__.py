"""kg-assets beside PyKEEN and TorchKGE. docs/speed.md gives the method."""
