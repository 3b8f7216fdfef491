import pytest
from sklearn.utils import estimator_checks

from tests.core.test_estimator import EXCEPTIONS
from unsupervised import AgglomerativeClustering, BisectingKMeans

pytestmark = pytest.mark.parametrize("model", [AgglomerativeClustering, BisectingKMeans])


@pytest.mark.filterwarnings("ignore:Estimator .* does not inherit")
def test_scikit_learns_checks_pass_but_for_the_listed_ones(model):
    results = estimator_checks.check_estimator(model(3), on_fail=None, on_skip=None)
    failed = {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}
    expected = EXCEPTIONS.keys() & {r["check_name"] for r in results}
    assert failed.keys() == expected - (set() if hasattr(model, "predict") else {"check_estimators_unfitted"})
    assert len(results) > 35
