"""What each measure counts for, as a log of odds. bench/train_lists.py fits and writes these."""

# Ranks a page's groups by their links alone, so that only the best have their rows looked at.
PROMISE: dict[str, float] = {
    "in_table": 3.49, "numbered": 3.05, "long_title": 3.0, "document": 2.63, "in_heading": 2.28, "titled": 2.27,
    "slug": 1.81, "in_main": 1.62, "script": 1.42, "count": 1.32, "position": 0.92, "job_url": 0.53, "off_site": -0.59,
    "alone": -0.86, "in_menu_too": -1.3, "like_page": -1.46, "general": -1.95, "menu": -2.84,
}  # fmt: skip

# Picks the main list. The page has none if no group scores above 0.
MAIN_LIST: dict[str, float] = {
    "document": 4.09, "long_title": 3.98, "jobs": 2.85, "dated": 2.55, "in_table": 2.09, "numbered": 1.92, "slug": 1.63,
    "in_heading": 1.56, "in_main": 1.21, "titled_by_row": 0.97, "headline_list": 0.9, "titled": 0.86, "script": 0.77,
    "row_heading": 0.67, "job_url": 0.6, "page_share": 0.6, "count": 0.51, "dated_list": 0.31, "row_headline": 0.19,
    "position": 0.16, "off_site": -0.75, "like_page": -0.86, "general": -0.89, "in_menu_too": -0.91,
    "in_sentence": -1.07, "bare": -1.18, "alone": -1.19, "sidebar": -1.53, "not_jobs": -1.67, "names_a_firm": -1.8,
    "lesser_link": -3.13, "menu": -3.3, "group": -5.6,
}  # fmt: skip

# A further group is part of the list if it scores above 0.
JOINS: dict[str, float] = {
    "same_form": 2.13, "same_urls": 2.06, "slug": 1.98, "numbered": 1.58, "same_step": 1.56, "titled_by_row": 1.5,
    "list_itself": 1.39, "in_main": 1.22, "long_title": 1.17, "document": 0.91, "same_tags": 0.74,
    "headline_list": 0.61, "row_headline": 0.54, "in_table": 0.51, "jobs": 0.32, "job_url": 0.26,
    "same_urls_titled": 0.15, "script": 0.12, "lead_count": -0.13, "other_subject": -0.14, "names_a_firm": -0.18,
    "in_menu_too": -0.25, "lesser_link": -0.38, "like_page": -0.42, "in_sentence": -0.44, "distance": -0.87,
    "not_jobs": -0.93, "behind": -1.27, "group": -4.73,
}  # fmt: skip

# A page with a main list is a list, and not an article or a notice, if it scores above 0.
IS_LIST: dict[str, float] = {
    "page": 4.95, "dated_table": 1.98, "jobs": 1.52, "lead_score": 0.77, "dated_list": 0.19, "prose_above": -0.38,
    "sidebar": -0.53, "story": -0.58, "off_site": -0.63, "prose": -0.72, "own_headline": -0.83,
    "own_url_like_rows": -0.94, "bare": -1.18, "declared_single": -2.09, "attachments": -2.22,
    "own_url_specific": -2.22, "in_sentence": -2.27,
}  # fmt: skip
