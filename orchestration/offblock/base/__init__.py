"""What every other package needs: the home, settings, clock, errors and atomic files."""
