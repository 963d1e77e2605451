load_from:
  - python_module:
      module_name: offblock.defs.definitions
      location_name: offblock
