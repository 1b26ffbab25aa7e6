"""Which page of a site, or which child of a sitemap index, to read next. Pure: `check` fetches and `store` keeps."""
