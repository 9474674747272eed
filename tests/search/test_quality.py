"""The sample set as a guard: a change to ranking or to the word lists must not make it worse."""

from argparse import Namespace

from benchmarks import retrieval


def test_the_metrics():
    query = {"relevant": ["a", "b"]}
    assert retrieval.ranking(query, list("xaxxxb")) == (0.5, 0.5)
    assert retrieval.ranking(query, list("xxxxxxxxxxa")) == (0.0, 0.0)


def test_scores_on_the_sample_set(tmp_path):
    options = Namespace(semantic=False, baselines=False, kinds=False, sizes=False)
    _, _, *figures = next(retrieval.score(retrieval.SAMPLE, tmp_path, options))
    found, rank, silent, delivered = map(float, figures)
    assert (found >= 0.95, rank >= 0.88, silent >= 0.95, delivered >= 0.75) == (True,) * 4, figures
