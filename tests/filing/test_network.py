from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mailmind.ranking.network.address_network import AddressNetwork, Example
from mailmind.ranking.network.design import Design
from mailmind.ranking.network.encoding import Encoding
from mailmind.ranking.network.graph import Graph
from mailmind.ranking.network.id_table import IdTable
from mailmind.ranking.network.subnets import contract, extract_subnets

SERVERS = ["mail.college.example", "firm.example", "post.test"]
EXAMPLES = [Example(f"user{n}@{SERVERS[n % 3]}", n % 3) for n in range(45)]


def random_graph(seed, hidden=7):
    random = np.random.default_rng(seed)
    connected = random.random((3 + hidden, hidden + 2)) < 0.6
    connected[3:, :hidden] = np.triu(connected[3:, :hidden], 1)
    return Graph(3, connected, random.normal(size=connected.shape) * connected, random.normal(size=hidden + 2))


@pytest.mark.parametrize(
    "name",
    ["characters", "binary", "one-hot", "binary+two-layers", "binary+paper-schedule", "one-hot+two-layers+subnets"],
)
def test_every_design_places_strangers_by_their_domain(name):
    assert Design.named(name).name == name
    network = AddressNetwork.untrained(Design.named(name)).fitted(EXAMPLES)
    assert [network.predict([f"new@{server}"], 3).argmax() for server in SERVERS] == [0, 1, 2]


def test_an_output_is_added_for_a_new_folder_and_the_old_network_is_untouched():
    network = AddressNetwork.untrained(Design()).fitted(EXAMPLES)
    before = network.predict(["kim@club.example"], 8)
    grown = network.trained(EXAMPLES + [Example("kim@club.example", 7)] * 5)
    assert (network.graph.outputs, grown.graph.outputs) == (3, 4)
    assert grown.predict(["kim@club.example"], 8).argmax() == 7
    assert grown.predict(["user1@firm.example"], 8).argmax() == 1
    assert network.predict(["kim@club.example"], 8).tolist() == before.tolist()


def test_each_hidden_unit_sees_one_part_of_the_address_even_after_training():
    network = AddressNetwork.untrained(Design("binary")).fitted(EXAMPLES)
    graph, parts = network.graph, np.repeat(range(4), network.encoding.widths)
    seen = [set(parts[graph.weights[: graph.inputs, unit] != 0]) for unit in range(graph.hidden)]
    assert {frozenset(parts) for parts in seen} == {frozenset([part]) for part in range(4)}


def test_the_three_encodings():
    def parts(name):
        encoding = Encoding.empty(name).using(["ab@x.shop.de", "cd@x.shop.fr", "ef@shop.it"])
        units = encoding.encode(["ef@shop.it"])[0]
        return [np.trim_zeros(part, "b").tolist() for part in np.split(units, np.cumsum(encoding.widths)[:-1])]

    assert parts("binary") == [[1, 1], [], [1], [0, 0, 1]]
    assert parts("one-hot") == [[0, 0, 1], [], [1], [0, 0, 1]]
    assert parts("characters")[0] == pytest.approx([5 / 40, 6 / 40])


def test_a_full_table_evicts_what_is_old_and_little_used():
    table = IdTable.empty(3).using(["often"] * 20 + ["once", "filler"])
    assert "new" not in table.using(["new"]).ids
    later = table.using(["filler"] * 600 + ["new"])
    assert later.ids == {"often": 1, "new": 2, "filler": 3}
    assert "often" not in later.using(["new", "filler"] * 2000 + ["newest"]).ids


@given(st.integers(0, 1000), st.booleans(), st.integers(0, 2))
def test_gradients_agree_with_finite_differences(seed, squared_error, extractions):
    graph = random_graph(seed)
    for _ in range(extractions):
        graph = extract_subnets(graph, np.eye(3), strong_share=0.5)
    random = np.random.default_rng(seed)
    inputs, targets = random.random((4, 3)), random.integers(2, size=(4, 2))

    def loss():
        out = graph.predict(inputs)
        return ((out - targets) ** 2 / 2 if squared_error else -np.log(np.abs(1 - targets - out))).sum() / 4

    masks = [*(graph.connected[rows, columns] for columns, rows in graph.stages), np.ones(len(graph.biases), bool)]
    gradients = graph.gradients(inputs, targets, squared_error)
    for array, gradient, mask in zip(graph.parameters(), gradients, masks, strict=True):
        assert not gradient[~mask].any()
        for at in map(tuple, np.argwhere(mask)):
            before = loss()
            array[at] += 1e-7
            assert gradient[at] == pytest.approx((loss() - before) / 1e-7, abs=1e-5)
            array[at] -= 1e-7


def test_a_connection_can_be_cut_and_a_cycle_is_refused():
    graph = AddressNetwork.untrained(Design("binary", two_layers=True)).fitted(EXAMPLES).graph
    connected = graph.connected.copy()
    connected[: graph.inputs] = False
    deaf = replace(graph, connected=connected).grown(0)
    assert np.ptp(deaf.predict(np.eye(graph.inputs)), axis=0).max() < 1e-6
    connected[-1, 0] = True
    with pytest.raises(ValueError, match="only later"):
        replace(graph, connected=connected)


def test_contraction_averages_outer_weights_and_bypasses_the_link_that_would_make_a_cycle():
    # Rows: the input and units 0, 1, 2. Columns: units 0, 1, 2 and the output. Unit 1 lies between 0 and 2.
    weights = np.array([[2.0, 1, 0, 0], [0, 6, 8, 1], [0, 0, 4, 0], [0, 0, 0, 3]])
    # With these biases and an input of 0, every hidden unit is at 0.5 and has a slope of 0.25.
    graph = Graph(1, weights != 0, weights, np.array([0.0, -3, -6, 0]))
    contracted = contract(graph, [0, 2], np.zeros((1, 1)))
    assert contracted.weights.tolist() == [[2, 1, 0], [0, 6, (1 + 3) / 2], [0, 0, 4 * 0.25 * 3]]
    assert contracted.subnets[0].weights[1, 1] == 8
    assert contracted.predict(np.zeros((1, 1))) == pytest.approx(graph.predict(np.zeros((1, 1))))


@given(st.integers(0, 1000), st.integers(2, 3), st.integers(3, 5))
def test_subnets_keep_within_their_sizes_and_account_for_every_unit(seed, smallest, largest):
    contracted = extract_subnets(random_graph(seed, 12), np.eye(3), smallest, largest, strong_share=0.6)
    sizes = [subnet.hidden for subnet in contracted.subnets.values()]
    assert sizes
    assert all(smallest <= size <= largest for size in sizes)
    assert contracted.hidden + sum(size - 1 for size in sizes) == 12
