"""What each measure counts for, as a log of odds. bench/train_lists.py fits and writes these."""

# Ranks a page's groups by their links alone, so that only the best have their rows looked at.
PROMISE: dict[str, float] = {
    "in_table": 3.49, "numbered": 3.13, "long_title": 2.9, "document": 2.54, "in_heading": 2.45, "titled": 2.17,
    "in_main": 2.16, "slug": 1.68, "count": 1.4, "script": 1.33, "position": 1.14, "job_url": 1.02, "alone": -0.41,
    "off_site": -0.52, "in_menu_too": -1.13, "like_page": -1.41, "general": -1.9, "menu": -2.83,
}  # fmt: skip

# Picks the main list. The page has none if no group scores above 0.
MAIN_LIST: dict[str, float] = {
    "document": 4.22, "long_title": 3.52, "dated": 2.85, "jobs": 2.56, "in_table": 2.04, "numbered": 2.01,
    "in_heading": 1.99, "slug": 1.36, "in_main": 1.34, "titled": 0.97, "headline_list": 0.95, "job_url": 0.88,
    "script": 0.84, "titled_by_row": 0.76, "row_heading": 0.75, "count": 0.61, "page_share": 0.46, "row_headline": 0.41,
    "position": 0.25, "general": -0.46, "off_site": -0.69, "like_page": -0.7, "alone": -0.79, "in_sentence": -0.82,
    "in_menu_too": -1.01, "bare": -1.03, "sidebar": -1.59, "not_jobs": -1.62, "names_a_firm": -2.04,
    "lesser_link": -2.29, "menu": -3.55, "group": -6.14,
}  # fmt: skip

# A further group is part of the list if it scores above 0.
JOINS: dict[str, float] = {
    "same_form": 2.14, "slug": 2.12, "same_urls": 1.86, "numbered": 1.71, "same_step": 1.68, "titled_by_row": 1.58,
    "list_itself": 1.36, "long_title": 1.35, "in_main": 1.23, "document": 0.99, "same_tags": 0.87, "row_headline": 0.64,
    "headline_list": 0.55, "jobs": 0.55, "in_table": 0.47, "position": 0.3, "same_urls_titled": 0.29, "job_url": 0.28,
    "script": 0.16, "dated_list": 0.07, "names_a_firm": -0.1, "other_subject": -0.12, "lead_count": -0.13,
    "in_menu_too": -0.2, "in_sentence": -0.43, "lesser_link": -0.44, "not_jobs": -0.64, "like_page": -0.7,
    "distance": -0.81, "behind": -1.15, "group": -5.5,
}  # fmt: skip

# A page with a main list is a list, and not an article or a notice, if it scores above 0.
IS_LIST: dict[str, float] = {
    "page": 4.59, "dated_table": 1.81, "jobs": 1.48, "lead_score": 0.69, "dated_list": 0.18, "prose_above": -0.34,
    "story": -0.39, "sidebar": -0.55, "own_headline": -0.66, "off_site": -0.7, "prose": -0.8,
    "own_url_like_rows": -0.88, "bare": -1.05, "own_url_specific": -2.07, "declared_single": -2.08,
    "attachments": -2.23, "in_sentence": -2.37,
}  # fmt: skip
