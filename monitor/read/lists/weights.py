"""What each measure counts for, as a log of odds. bench/train_lists.py fits and writes these."""

# Ranks a page's groups by their links alone, so that only the best have their rows looked at.
PROMISE: dict[str, float] = {
    "in_table": 3.49, "numbered": 3.05, "long_title": 3.0, "document": 2.63, "in_heading": 2.29, "titled": 2.28,
    "slug": 1.81, "in_main": 1.62, "script": 1.43, "count": 1.31, "position": 0.92, "job_url": 0.54, "off_site": -0.59,
    "alone": -0.87, "in_menu_too": -1.3, "like_page": -1.46, "general": -1.95, "menu": -2.84,
}  # fmt: skip

# Picks the main list. The page has none if no group scores above 0.
MAIN_LIST: dict[str, float] = {
    "document": 4.08, "long_title": 3.94, "jobs": 2.8, "dated": 2.55, "in_table": 1.99, "numbered": 1.91, "slug": 1.62,
    "in_heading": 1.48, "in_main": 1.11, "titled_by_row": 1.04, "headline_list": 0.88, "script": 0.84, "titled": 0.81,
    "row_heading": 0.72, "page_share": 0.71, "job_url": 0.59, "count": 0.47, "dated_list": 0.28, "position": 0.24,
    "row_headline": 0.22, "like_page": -0.71, "off_site": -0.76, "general": -0.89, "bare": -1.1, "in_sentence": -1.13,
    "in_menu_too": -1.23, "alone": -1.24, "sidebar": -1.58, "not_jobs": -1.71, "names_a_firm": -1.78,
    "lesser_link": -3.1, "menu": -3.31, "group": -5.54,
}  # fmt: skip

# A further group is part of the list if it scores above 0.
JOINS: dict[str, float] = {
    "same_form": 2.06, "same_urls": 2.01, "slug": 2.01, "titled_by_row": 1.6, "same_step": 1.55, "numbered": 1.52,
    "list_itself": 1.39, "in_main": 1.25, "long_title": 1.22, "document": 0.84, "headline_list": 0.63,
    "same_tags": 0.63, "row_headline": 0.55, "in_table": 0.48, "jobs": 0.47, "job_url": 0.28, "same_urls_titled": 0.17,
    "script": 0.12, "lead_count": -0.11, "other_subject": -0.11, "names_a_firm": -0.12, "in_menu_too": -0.26,
    "like_page": -0.35, "in_sentence": -0.51, "lesser_link": -0.51, "distance": -0.84, "not_jobs": -0.95,
    "behind": -1.22, "group": -4.85,
}  # fmt: skip

# A page with a main list is a list, and not an article or a notice, if it scores above 0.
IS_LIST: dict[str, float] = {
    "page": 4.64, "dated_table": 1.95, "jobs": 1.81, "lead_score": 0.77, "dated_list": 0.08, "prose_above": -0.28,
    "story": -0.45, "sidebar": -0.51, "own_headline": -0.7, "off_site": -0.83, "prose": -0.88,
    "own_url_like_rows": -0.9, "bare": -1.22, "own_url_specific": -1.99, "attachments": -2.0, "declared_single": -2.1,
    "in_sentence": -2.32,
}  # fmt: skip
