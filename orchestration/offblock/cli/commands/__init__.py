"""A module here adds commands through its `app`, and backtests through its `backtest`."""
