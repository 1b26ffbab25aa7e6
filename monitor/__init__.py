"""An incremental news and job monitor."""
