from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from sigcrawl.crawling.sites import site_from
from sigcrawl.fleet.jobs import Task, groups_by_host


def sites_of(*tables):
    return [site_from({"id": f"s{at}", **table}, "offers") for at, table in enumerate(tables)]


def grouped_ids(*tables):
    return [[site.id for site in group] for group in groups_by_host(sites_of(*tables))]


def test_a_host_is_one_whatever_its_port_scheme_or_www():
    starts = ("https://mall.test/a/", "https://other.test/", "http://www.MALL.test:8080/b/")
    assert grouped_ids(*({"start": start} for start in starts)) == [["s0", "s2"], ["s1"]]


def test_a_wildcard_joins_the_hosts_that_it_allows():
    assert grouped_ids(
        {"start": "https://a.test/", "allow": ["https://*.mall.test/*"]},
        {"start": "https://tea.shops.mall.test/"},
        {"start": "https://www.mall.test/"},
        {"start": "https://small.test/", "allow": ["*/catalog/*"]},
        {"start": "https://b.test/", "allow": ["https://shop*.test/*"]},
        {"start": "https://shop7.test/", "allow": ["*/catalog/*"]},
    ) == [["s0", "s1", "s2"], ["s3"], ["s4", "s5"]]


@given(st.lists(st.sets(st.sampled_from("abcdefghijkl"), min_size=1, max_size=2), max_size=10))
def test_every_site_is_in_one_job_and_no_host_is_in_two(hosts):
    sites = sites_of(*({"start": [f"https://{host}.test/" for host in sorted(each)]} for each in hosts))
    groups = groups_by_host(sites)
    assert sorted(site.id for group in groups for site in group) == [site.id for site in sites]
    reached = [{host for site in group for host in site.hosts} for group in groups]
    assert all(one.isdisjoint(other) for one, other in combinations(reached, 2))


def test_a_task_survives_the_queue():
    sites = sites_of(
        {"start": "https://me:pw@茶.test/一覧", "name": "茶舗", "delay": 2.5, "deny": ["*/cart"]}
    )
    task = Task(7, tuple(sites), attempt=2)
    assert Task.from_payload(task.as_payload()) == task
