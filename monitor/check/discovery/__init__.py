"""Finding where a site lists its postings, at a source's first check and again when they move."""
