"""Finding and adding sources, for the commands and the web page alike."""
