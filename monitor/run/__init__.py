"""Where the stages meet: one check, the one writer, and the loop that drives them."""
