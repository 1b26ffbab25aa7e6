"""The loop and the cron pass: what is due is handed to an executor, and what comes back to the writer."""
