import pytest
import runs

from mundo.report.neighbourhood import neighbourhood


def drawn(protein, term=None):
    predictions = runs.predictions()
    column = term and predictions.ontology.terms.index_of(term)
    drawing = neighbourhood(predictions, predictions.target.proteins.index_of(protein), column)
    names = {node["id"]: node["protein"] for node in drawing["nodes"]}
    edges = {
        (edge["kind"], "".join(sorted([names[edge["source"]], names[edge["target"]]]))) for edge in drawing["edges"]
    }
    return {node["protein"]: node for node in drawing["nodes"]}, edges


def test_both_species_are_drawn_with_their_edges_and_homologs_linked():
    nodes, edges = drawn("a")
    roles = {"a": "centre", "b": "target", "c": "target", "m": "model", "n": "model"}
    assert {name: node["role"] for name, node in nodes.items()} == roles
    assert edges == {("interaction", pair) for pair in ("ab", "bc", "mn")} | {("homology", "am"), ("homology", "bn")}
    assert len({(node["x"], node["y"]) for node in nodes.values()}) == len(nodes)


def test_size_is_inversely_proportional_to_dsd_and_not_to_hops():
    nodes, _ = drawn("a")
    assert nodes["c"]["size"] == pytest.approx(2 * nodes["b"]["size"])
    assert "DSD 1.50 · 2 hops" in nodes["c"]["about"]


def test_only_proteins_with_the_term_are_filled():
    nodes, _ = drawn("a", runs.LEAF)
    assert {name for name, node in nodes.items() if node["fill"] == node["colour"]} == {"b", "m"}


def test_a_protein_outside_the_network_keeps_its_homologs():
    assert set(drawn(runs.FORMULA)[0]) == {runs.FORMULA, "m"}
    assert set(drawn("lone")[0]) == {"lone"}
