"""Models of whether a departure will finish full, and the study that compares them."""
