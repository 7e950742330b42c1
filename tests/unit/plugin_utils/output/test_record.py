from ansible_collections.crossfleet.arm.plugins.plugin_utils.output.chosen import ChosenBuild
from ansible_collections.crossfleet.arm.plugins.plugin_utils.output.record import Record, Topic

CHOSEN_BUILDS = Topic("chosen builds", dict[str, ChosenBuild])


def test_a_later_task_gets_the_typed_value_of_its_topic_and_key(tmp_path):
    chosen = {"hello": ChosenBuild("3f9a", "v1")}
    Record(tmp_path).put(CHOSEN_BUILDS, "../pi 4", chosen)
    later = Record(tmp_path)
    assert later.get(CHOSEN_BUILDS, "../pi 4") == chosen
    assert later.find(CHOSEN_BUILDS, "pi3") is None
    assert later.find(Topic("other", str), "../pi 4") is None


def test_a_value_that_is_taken_serves_one_task(tmp_path):
    record, topic = Record(tmp_path), Topic("once", bool)
    record.put(topic, "key", True)
    assert [record.take(topic, "key"), record.take(topic, "key")] == [True, None]
