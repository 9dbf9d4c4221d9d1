import numpy as np

from kg_assets.evaluation.candidates import all_candidates, candidate_sets, candidates
from kg_assets_tests.tiny import splits_of

SPLITS = splits_of(
    (3, 3), train=[(0, 0)], valid=[(0, 1)], test=[(0, 2), (1, 1)], annotations=[(2, 2)], by="disease"
)


def listed(split, kind):
    among = candidates(SPLITS, split, kind)
    cells = [cell for cell in range(among.shape[0] * among.shape[1]) if cell not in among.excluded]
    assert len(cells) == among.count
    return {tuple(pair) for pair in among.pairs(cells).tolist()}


def test_test_candidates_leave_out_train_validation_and_annotated_pairs():
    assert listed("test", "all") == {(0, 2), (1, 0), (1, 1), (1, 2), (2, 0), (2, 1)}


def test_validation_candidates_know_nothing_of_the_test_pairs():
    assert listed("valid", "all") == listed("test", "all") | {(0, 1)}


def test_paper_candidates_are_the_splits_drugs_by_its_diseases():
    assert listed("test", "paper") == {(0, 2), (1, 1), (1, 2)}


def test_unseen_candidates_are_every_drug_by_the_held_out_diseases():
    assert candidate_sets(SPLITS) == ("all", "paper", "unseen")
    assert listed("valid", "unseen") == {(0, 1), (1, 1), (2, 1)}


def test_an_annotation_does_not_single_out_a_held_out_pair():
    pairs = {"train": [(0, 0)], "valid": [(0, 1)], "test": [(1, 0)]}
    restated = splits_of((2, 2), **pairs, annotations=[(0, 1), (1, 0), (1, 1)])
    assert [len(restated.known(split).annotations) for split in pairs] == [1, 2, 3]
    assert candidates(restated, "valid", "all").excluded.tolist() == [0, 3]


def test_given_files_that_hold_out_whole_drugs_have_unseen_candidates():
    splits = splits_of((3, 2), train=[(0, 0), (0, 1)], valid=[(1, 0)], test=[(2, 1)])
    assert candidates(splits, "test", "unseen").drugs.tolist() == [2]


def test_an_outside_pair_that_is_annotated_is_no_hit():
    among = all_candidates(SPLITS.known("test"), np.array([[2, 2], [2, 1]]))
    assert among.pairs(among.hits).tolist() == [[2, 1]]
