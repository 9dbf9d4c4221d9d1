"""`python -m kg_assets` is the `kg-assets` command."""

from kg_assets.cli.app import main

if __name__ == "__main__":
    main()
