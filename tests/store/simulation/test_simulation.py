from collections import Counter

from tests.store.simulation.nights import simulate


def test_sixty_nights_record_the_real_changes_and_no_others(empty_file):
    simulations = [simulate(seed, empty_file()) for seed in range(4)]
    counts = sum((each.counts for each in simulations), Counter())

    assert [fault for each in simulations for fault in each.faults] == []
    assert counts["real changes"] > 500
    assert counts["missed"] <= 0.01 * counts["real changes"]
