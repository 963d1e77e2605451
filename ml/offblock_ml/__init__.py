"""Estimators, evaluation and monitors: frames in, frames out. Nothing here reads a clock."""
