from tests.pages import A, B, C, new, page


def search_page(*items):
    rows = "".join(f'<li><h3><a href="{item.link}">{item.title}</a></h3></li>' for item in items)
    return page(f"<ul>{rows}</ul><script>avature.portal.id = 7</script>")


def test_a_boards_search_page_is_read_as_a_list_if_its_listing_does_not_exist(app, site):
    site["/careers/SearchJobs"] = search_page(A, B)
    app.watch(site.url + "/careers/SearchJobs")
    app.run()
    site["/careers/SearchJobs"] = search_page(C, A, B)
    assert app.news() == new(C)
    assert site.asked("/careers/SearchJobs/?jobOffset=0")
