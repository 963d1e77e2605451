"""Each module here has `build(home) -> Definitions`, and all of them are merged."""
