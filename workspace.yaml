load_from:
  - python_module:
      module_name: offblock.graph.definitions
      location_name: offblock
