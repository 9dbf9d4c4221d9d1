from kg_assets.evaluation.candidates import candidate_sets, candidates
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
