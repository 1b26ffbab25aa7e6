"""What each measure counts for, as a log of odds. bench/train_lists.py fits and writes these."""

# Ranks a page's groups by their links alone, so that only the best have their rows looked at.
PROMISE: dict[str, float] = {
    "in_table": 3.41, "numbered": 3.05, "long_title": 2.97, "in_heading": 2.8, "slug": 2.33, "document": 2.17,
    "titled": 2.07, "in_main": 1.51, "script": 1.33, "count": 1.32, "position": 0.86, "sidebar": -0.68,
    "off_site": -0.91, "alone": -1.08, "like_page": -1.24, "in_menu_too": -1.27, "general": -2.51, "menu": -2.79,
}  # fmt: skip

# Picks the main list. The page has none if no group scores above 0.
MAIN_LIST: dict[str, float] = {
    "long_title": 2.99, "document": 2.94, "jobs": 2.38, "numbered": 2.08, "slug": 1.96, "in_table": 1.67,
    "in_heading": 1.6, "page_share": 1.56, "dated": 1.52, "in_main": 1.29, "titled": 1.23, "script": 0.83,
    "dated_list": 0.74, "count": 0.58, "titled_by_row": 0.54, "headline_list": 0.46, "row_heading": 0.21,
    "row_headline": 0.14, "position": -0.15, "like_page": -0.24, "in_menu_too": -0.86, "off_site": -0.99,
    "not_jobs": -1.09, "general": -1.11, "bare": -1.28, "alone": -1.5, "sidebar": -1.91, "lesser_link": -2.35,
    "in_sentence": -2.55, "menu": -3.2, "group": -4.75,
}  # fmt: skip

# A further group is part of the list if it scores above 0.
JOINS: dict[str, float] = {
    "same_urls": 2.93, "long_title": 1.49, "document": 1.45, "titled_by_row": 1.29, "numbered": 1.17, "same_step": 1.14,
    "slug": 1.13, "same_form": 0.89, "in_main": 0.85, "list_itself": 0.68, "row_headline": 0.66, "same_tags": 0.61,
    "row_heading": 0.33, "headline_list": 0.26, "jobs": 0.17, "menu": -0.06, "script": -0.11, "worse_area": -0.11,
    "sidebar": -0.12, "lesser_link": -0.2, "other_subject": -0.28, "in_menu_too": -0.34, "in_sentence": -0.35,
    "off_site": -0.58, "not_jobs": -0.59, "distance": -0.74, "behind": -1.08, "position": -1.1, "like_page": -1.5,
    "group": -2.89,
}  # fmt: skip

# A section of a careers page is an opening if it scores above 0. bench/train_openings.py fits these.
OPENING: dict[str, float] = {
    "box_role": 4.7, "parts": 3.1, "sought": 2.53, "box_trade": 2.38, "columns": 2.37, "box_parts": 2.07,
    "template_role": 1.57, "hours": 1.46, "announced": 1.44, "role": 1.32, "box_labelled": 0.84, "announced_trade": 0.7,
    "labelled": 0.68, "trade": 0.67, "cell": 0.27, "captioned": 0.12, "box_question": -0.18, "named": -0.32,
    "toggle": -0.38, "step": -0.43, "bold": -0.45, "box_quoted": -0.56, "bullet": -0.77, "quoted": -0.77,
    "box_section": -1.08, "heading": -1.28, "about_jobs": -1.7, "page_heading": -1.76, "under_section": -2.21,
    "title": -2.84, "under_role": -3.06, "first": -3.27, "repeated": -3.98, "says_empty": -4.05, "section": -4.57,
    "question": -4.67,
}  # fmt: skip

# A page with a main list is a list, and not an article or a notice, if it scores above 0.
IS_LIST: dict[str, float] = {
    "page": 3.09, "dated_table": 2.0, "one_list": 1.48, "jobs": 1.07, "lead_score": 0.67, "prose": -0.33,
    "story": -0.36, "prose_above": -0.43, "story_per_row": -0.49, "own_headline": -0.8, "sidebar": -0.85,
    "off_site": -0.9, "bare": -1.17, "own_url_like_rows": -1.27, "attachments": -1.45, "own_url_specific": -1.64,
    "declared_single": -2.45, "in_sentence": -2.88,
}  # fmt: skip
