"""What the store says, put into words and figures for the command line and the web page alike."""
