"""The one writer, which stores what checks found: postings, events and alerts."""
