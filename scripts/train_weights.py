"""Train the default method's weights.

python scripts/train_weights.py DATA FOLDER

FOLDER gets yeasts.json and mammals.json, each trained on that pair alone, for measuring the other pair fairly, and
weights.json, trained on all four species, which the package ships in src/mundo/data.
"""

import sys
from dataclasses import replace
from pathlib import Path

import hardships
import numpy as np
from corpus import EVERYTHING, GROUPS, PARTNERS, Corpus, is_known
from scipy.sparse import csr_array

from mundo.core.annotations import Labels
from mundo.core.arrays import has_entries
from mundo.core.threads import blocks, parallel_map
from mundo.methods.combined.aspect import aspects_of
from mundo.methods.combined.evidence import Evidence
from mundo.methods.combined.net import Examples, Net
from mundo.methods.combined.scoring import REVISER_READS, reviser_inputs
from mundo.methods.combined.tuning import thinned, tune
from mundo.methods.combined.weights import Weights
from mundo.methods.parameters import Parameters

JUDGE_LAYERS, REVISER_LAYERS = (32, 16), (24, 8)
PROTEINS = 400
"""Sampled for each situation and aspect."""
SALT = "training"
FAR_MODELS = {"pombe": "human", "cerevisiae": "mouse", "mouse": "cerevisiae"}


def situations(corpus, target):
    """Tasks within one pair, each with the percentages of known proteins to try."""
    task, rng = corpus.task(target), np.random.default_rng(0)
    yield task, (0, 0, 2, 10, 30, 50, 85)
    yield hardships.with_model_labels_of(task, rng, 0.3), (0, 30)
    yield hardships.with_edges_of(task, rng, 0), (0, 30)
    yield hardships.with_sequences_of(hardships.with_edges_of(task, rng, 0.45), rng, 0.7), (0, 20)
    if target != "human":  # its network would take longer than all the others together
        yield hardships.with_false_edges(task, rng), (0, 30)
        yield hardships.without_close_homologs(task, 0.45), (0, 10)
        yield hardships.with_edges_of(task, rng, 0, number=1), (0,)
        yield hardships.with_sequences_of(task, rng, 0), (40,)
        yield hardships.without_model(task), (5, 60)
        yield hardships.twins(task, rng), (0, 20)


def sample(aspect, truth, allowed, seed, most):
    proteins = np.flatnonzero(has_entries(truth) & allowed & aspect.evidence.informed)
    return np.sort(np.random.default_rng(seed).permutation(proteins)[:most])


def judge_examples(task, percentages):
    examples = []
    for seed, percent in enumerate(percentages):
        known = is_known(task.nearness.target, percent, SALT)
        evidence = Evidence(replace(task, labels=(task.labels[0].of_proteins(known), *task.labels[1:])), Parameters())
        for aspect in aspects_of(evidence):
            truth = task.labels[0].experimental[:, aspect.terms]
            proteins = sample(aspect, truth, ~known, seed, PROTEINS)
            found = aspect.candidates(proteins, blind=True)
            examples.append(thinned(found.features, aspect.holds(truth, proteins, found.terms), found.support, seed))
    return Examples.joined(examples), aspect


def reviser_examples(corpus, target, judge):
    """What a later release added: to the target as it was, and to it with only its electronic labels, or none."""
    task = corpus.task(target, annotations=EVERYTHING)
    own, later = task.labels[0], corpus.later(task)
    added, nothing = later > own.experimental, csr_array(later.shape, dtype=np.float32)
    for labels in own, Labels(nothing, own.electronic, nothing), Labels(nothing, nothing, nothing):
        aspects = aspects_of(Evidence(replace(task, labels=(labels, *task.labels[1:])), Parameters()))
        tuned = tune(judge, aspects, validated=False).judge
        for aspect in aspects:
            truth = added[:, aspect.terms]
            # A studied protein's electronic labels often echo its experimental ones, so only the others can pose.
            proteins = sample(aspect, truth, (labels is own) | ~has_entries(own.experimental[:, aspect.terms]), 0, 4000)
            for block in blocks(len(proteins), 500):
                found = aspect.candidates(proteins[block])
                inputs = reviser_inputs(aspect, tuned(found.features), found.features, found.extras)
                is_open = ~aspect.holds(aspect.known, proteins[block], found.terms)
                yield thinned(inputs, aspect.holds(truth, proteins[block], found.terms), found.support * is_open, 0)


def fit(examples, layers, steps):
    examples = Examples.joined(examples)
    net = Net.random((examples.features.shape[1], *layers), np.random.default_rng(0))
    return net.trained(examples, steps=steps, rate=4e-3, decay=0.1)


def main(data, folder):
    corpus, examples = Corpus(data), {"yeasts": [], "mammals": [], "across": []}
    for target, group in GROUPS.items():
        for task, percentages in situations(corpus, target):
            found, aspect = judge_examples(task, percentages)
            examples[group].append(found)
        print(f"described {target}", flush=True)
    for target, model in FAR_MODELS.items():
        examples["across"].append(judge_examples(corpus.task(target, [model]), (0, 0, 20))[0])
        examples["across"].append(judge_examples(corpus.task(target, [PARTNERS[target], model]), (0, 20))[0])

    def train(name):
        groups = list(examples) if name == "weights" else [name]
        judge = fit([part for group in groups for part in examples[group]], JUDGE_LAYERS, 8000 * len(groups))
        dated = [target for target in ("cerevisiae", "human") if GROUPS[target] in groups]
        reviser = fit(
            [part for target in dated for part in reviser_examples(corpus, target, judge)], REVISER_LAYERS, 4000
        )
        species = tuple(target for target in GROUPS if GROUPS[target] in groups)
        extras = (*REVISER_READS, *aspect.extra_kinds)
        Weights(species, tuple(aspect.kinds), extras, judge, reviser).write(folder / f"{name}.json")

    parallel_map(train, ["weights", "mammals", "yeasts"])


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
