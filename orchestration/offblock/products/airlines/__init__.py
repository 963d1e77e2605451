"""Which airline is fastest on a route, and Naive Bayes on the flights."""
