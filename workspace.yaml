load_from:
  - python_module: kg_assets.definitions
