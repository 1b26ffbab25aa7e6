"""What a page says about where a site's postings are. check/discovery makes the requests."""
