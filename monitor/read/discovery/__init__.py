"""What a page says about where a site's postings are. check/search.py makes the requests."""
