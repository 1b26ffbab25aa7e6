"""What fetching and reading both ask of a document: its format, tree and forms, and whether it is a block page."""
