"""What each measure counts for, as a log of odds. bench/train_lists.py fits and writes these."""

# Ranks a page's groups by their links alone, so that only the best have their rows looked at.
PROMISE: dict[str, float] = {
    "in_table": 3.33, "in_heading": 2.66, "long_title": 2.52, "titled": 2.44, "numbered": 2.44, "document": 2.21,
    "in_main": 1.73, "slug": 1.51, "count": 1.41, "job_url": 0.99, "script": 0.95, "position": 0.46, "group": -0.0,
    "sidebar": 0.0, "advert": 0.0, "outside_main": -0.15, "alone": -0.2, "off_site": -0.45, "in_menu_too": -1.24,
    "like_page": -1.27, "general": -1.33, "menu": -3.06,
}  # fmt: skip

# Picks the main list. The page has none if no group scores above 0.
MAIN_LIST: dict[str, float] = {
    "document": 4.38, "long_title": 3.06, "dated": 2.49, "jobs": 2.46, "in_heading": 2.35, "numbered": 1.67,
    "in_table": 1.56, "headline_list": 1.3, "in_main": 1.21, "slug": 1.08, "script": 1.03, "titled": 0.86,
    "page_share": 0.62, "row_heading": 0.6, "job_url": 0.58, "titled_by_row": 0.49, "row_headline": 0.38, "count": 0.23,
    "position": 0.21, "dated_list": 0.19, "row_size": 0.12, "outside_main": 0.0, "same_rows": -0.16, "advert": -0.32,
    "in_sentence": -0.38, "general": -0.4, "off_site": -0.45, "in_menu_too": -0.53, "sidebar": -0.54,
    "like_page": -0.57, "alone": -0.63, "bare": -0.8, "names_a_firm": -1.38, "not_jobs": -1.64, "lesser_link": -2.3,
    "menu": -3.58, "group": -5.76,
}  # fmt: skip

# A further group is part of the list if it scores above 0.
JOINS: dict[str, float] = {
    "same_form": 2.35, "slug": 1.82, "same_step": 1.76, "same_urls": 1.59, "in_main": 1.54, "titled_by_row": 1.32,
    "numbered": 1.23, "same_tags": 1.09, "document": 1.0, "headline_list": 0.91, "position": 0.79, "long_title": 0.73,
    "jobs": 0.7, "in_table": 0.66, "dated_list": 0.65, "same_urls_titled": 0.32, "row_headline": 0.28, "job_url": 0.21,
    "script": 0.12, "lead_count": 0.09, "titled": 0.0, "general": 0.0, "off_site": 0.0, "count": 0.0, "alone": 0.0,
    "sidebar": 0.0, "advert": 0.0, "outside_main": -0.0, "in_heading": 0.0, "dated": 0.0, "row_heading": 0.0,
    "row_size": 0.0, "bare": 0.0, "page_share": 0.0, "worse_area": 0.0, "above": 0.0, "names_a_firm": -0.01,
    "same_rows": -0.02, "menu": -0.11, "in_sentence": -0.14, "in_menu_too": -0.16, "other_subject": -0.2,
    "lesser_link": -0.26, "distance": -0.65, "not_jobs": -0.85, "like_page": -1.1, "behind": -1.14, "group": -5.99,
}  # fmt: skip

# A page with a main list is a list, and not an article or a notice, if it scores above 0.
IS_LIST: dict[str, float] = {
    "page": 3.92, "jobs": 1.71, "lead_score": 1.03, "dated_list": 0.21, "prose_share": -0.3, "sidebar": -0.97,
    "own_url_like_rows": -0.98, "bare": -1.0, "prose": -1.28, "attachments": -1.55, "own_url_specific": -1.58,
    "own_headline": -1.88, "declared_single": -1.9,
}  # fmt: skip
