"""What each measure counts for, as a log of odds. bench/train_lists.py fits and writes these."""

# Ranks a page's groups by their links alone, so that only the best have their rows looked at.
PROMISE: dict[str, float] = {
    "in_table": 3.41, "in_heading": 2.9, "long_title": 2.57, "numbered": 2.48, "titled": 2.44, "document": 2.2,
    "in_main": 1.84, "slug": 1.41, "count": 1.41, "job_url": 1.0, "script": 0.97, "position": 0.51, "alone": -0.22,
    "off_site": -0.4, "in_menu_too": -1.23, "general": -1.33, "like_page": -1.35, "menu": -2.73,
}  # fmt: skip

# Picks the main list. The page has none if no group scores above 0.
MAIN_LIST: dict[str, float] = {
    "document": 4.41, "long_title": 3.09, "dated": 2.52, "jobs": 2.46, "in_heading": 2.39, "numbered": 1.69,
    "in_table": 1.56, "headline_list": 1.3, "in_main": 1.27, "slug": 1.08, "script": 1.04, "titled": 0.87,
    "page_share": 0.64, "row_heading": 0.61, "job_url": 0.56, "titled_by_row": 0.5, "row_headline": 0.39, "count": 0.22,
    "position": 0.2, "dated_list": 0.19, "in_sentence": -0.37, "general": -0.38, "off_site": -0.44,
    "in_menu_too": -0.55, "sidebar": -0.58, "like_page": -0.59, "alone": -0.61, "bare": -0.86, "names_a_firm": -1.38,
    "not_jobs": -1.59, "lesser_link": -2.3, "menu": -3.51, "group": -5.63,
}  # fmt: skip

# A further group is part of the list if it scores above 0.
JOINS: dict[str, float] = {
    "same_form": 2.34, "slug": 1.82, "same_step": 1.76, "same_urls": 1.6, "in_main": 1.54, "titled_by_row": 1.32,
    "numbered": 1.23, "same_tags": 1.09, "document": 1.01, "headline_list": 0.92, "position": 0.79, "long_title": 0.73,
    "jobs": 0.7, "in_table": 0.66, "dated_list": 0.65, "same_urls_titled": 0.33, "row_headline": 0.28, "job_url": 0.21,
    "script": 0.12, "lead_count": 0.09, "menu": -0.11, "in_sentence": -0.13, "in_menu_too": -0.16,
    "other_subject": -0.21, "lesser_link": -0.26, "distance": -0.66, "not_jobs": -0.85, "like_page": -1.1,
    "behind": -1.13, "group": -6.0,
}  # fmt: skip

# A page with a main list is a list, and not an article or a notice, if it scores above 0.
IS_LIST: dict[str, float] = {
    "page": 4.69, "jobs": 1.58, "dated_table": 1.53, "lead_score": 0.68, "off_site": -0.8, "own_url_like_rows": -1.11,
    "sidebar": -1.13, "bare": -1.25, "prose": -1.33, "own_url_specific": -1.56, "attachments": -1.69,
    "own_headline": -1.74, "declared_single": -2.07, "in_sentence": -2.15,
}  # fmt: skip
