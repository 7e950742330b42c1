import pytest
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.checks import CheckOptions
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.private_files import private_archive
from ansible_collections.crossfleet.arm.plugins.plugin_utils.output.folder import OutputFolder
from fleet_support import model_release, prints, says

NO_SUCH_MODEL = prints({"error": "it has no such model"})


@pytest.fixture
def deploy(bench):
    """Deploy a model that gets so many of 100 right, if the dataset is where the runner is told."""

    def run(right, dataset="a0a0a0a0a0a0a0a0", undecided=0, score="", **limits):
        found = f'cd "$CROSSFLEET_RELEASE" && test -e "${{4#*=}}/labels" && {prints({"right": right, "samples": 100})}'
        OutputFolder(bench.out).dataset(dataset).parent.mkdir(parents=True, exist_ok=True)
        OutputFolder(bench.out).dataset(dataset).write_bytes(private_archive({"labels": dataset}))
        model = f'if [ "$3" = 0 ]; then {score or found}; else {says(undecided=undecided)}; fi'
        release = bench.build(*model_release({"net": model}, dataset=dataset, **limits))
        check = bench.deploy(options=CheckOptions(output_dir=bench.out)).stacks["demo"].checks["models"]
        assert (bench.live == release) == (check.verdict == "passed")
        return check

    return run


def accuracies(check):
    return check.verdict, check.models[0].accuracy, check.models[0].live_accuracy


def test_the_least_accuracy(deploy):
    assert "Its accuracy, 89.0%, is under the 90.0%" in deploy(89, min_accuracy=0.9).reason
    assert accuracies(deploy(90, min_accuracy=0.9)) == ("passed", 0.9, None)


def test_a_damaged_dataset_is_sent_again(deploy, bench):
    deploy(95)
    [labels] = bench.stack.glob("datasets/*/labels")
    labels.write_text("damaged")
    deploy(96)
    assert labels.read_text() == labels.parent.name


def test_the_drop_is_from_whatever_is_live_now(deploy):
    deploy(95)
    assert accuracies(deploy(93, max_accuracy_drop=0.02)) == ("passed", 0.93, 0.95)
    again = deploy(93, max_accuracy_drop=0.02)
    assert (again.cached, accuracies(again)) == (True, ("passed", 0.93, None))
    deploy(97)
    check = deploy(93, max_accuracy_drop=0.02)
    assert accuracies(check) == ("failed", 0.93, 0.97)
    assert "below the live release's 97.0% by more than the 2.0%" in check.reason


def test_a_least_accuracy_decides_where_the_outputs_cannot(deploy):
    assert "Give it top_k, or a dataset with min_accuracy" in deploy(95, undecided=1).reason
    assert "is under the 90.0%" in deploy(89, undecided=1, min_accuracy=0.9).reason
    assert deploy(95, undecided=1, min_accuracy=0.9).verdict == "passed"


def test_a_limit_on_the_drop_is_not_waived_because_the_live_model_crashes(deploy, bench):
    deploy(95, score=f'[ ! -e "$HOME/hot" ] || kill -s SEGV $$; {prints({"right": 95, "samples": 100})}')
    (bench.home / "hot").touch()
    check = deploy(50, max_accuracy_drop=0.02)
    assert accuracies(check) == ("failed", 0.5, None)
    assert "deploy once without max_accuracy_drop" in check.reason
    assert deploy(50).verdict == "passed"


def test_a_live_release_that_lacks_the_model_is_told_of(deploy, bench):
    deploy(95, score=f'if [ -e "$HOME/later" ]; then {NO_SUCH_MODEL}; else {prints({"right": 95, "samples": 100})}; fi')
    (bench.home / "later").touch()
    check = deploy(50, max_accuracy_drop=0.02)
    assert accuracies(check) == ("passed", 0.5, None)
    assert "is not compared with the live release's" in check.reason


@pytest.mark.parametrize("right", [101, -1, "many"])
def test_a_score_that_cannot_be_true_fails(deploy, right):
    assert "accuracy is not known: The runner's result is malformed" in deploy(right).reason


def test_a_dataset_is_sent_once_and_goes_with_the_last_release_that_names_it(deploy, bench):
    datasets = bench.home / "crossfleet/demo/datasets"
    deploy(90)
    (datasets / "a0a0a0a0a0a0a0a0/mark").touch()
    deploy(91)
    assert (datasets / "a0a0a0a0a0a0a0a0/mark").exists()
    for right in (92, 93, 94):
        assert (datasets / "a0a0a0a0a0a0a0a0").exists()
        deploy(right, "b0b0b0b0b0b0b0b0")
    assert [path.name for path in datasets.iterdir()] == ["b0b0b0b0b0b0b0b0"]
