"""What parsers share: tables from files, typed values, reply contracts and METARs."""
