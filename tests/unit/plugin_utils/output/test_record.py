from ansible_collections.crossfleet.arm.plugins.plugin_utils.output.record import Record
from ansible_collections.crossfleet.arm.plugins.plugin_utils.output.topics import BOARD_WANTS, WOULD_BUILD, BoardWants


def test_a_later_task_gets_the_typed_value_of_its_topic_and_key(tmp_path):
    wants = BoardWants("armhf", ["hello"])
    Record(tmp_path).put(BOARD_WANTS, "../pi 4", wants)
    later = Record(tmp_path)
    assert later.get(BOARD_WANTS, "../pi 4") == wants
    assert later.find(BOARD_WANTS, "pi3") is None
    assert later.find(WOULD_BUILD, "../pi 4") is None
