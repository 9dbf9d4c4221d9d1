"""The assets, by group. Each only wires a plain function to its inputs."""
