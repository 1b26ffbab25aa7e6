"""One check of one source: the one place where fetch, read and compare meet. A check writes nothing."""
