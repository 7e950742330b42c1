from support.actions import Tasks


def test_a_board_that_the_run_never_reaches_has_not_passed(tmp_path):
    tasks = Tasks(tmp_path)
    tasks.run("_report", {"step": "start", "output_dir": tmp_path, "playbook": "deploy", "boards": ["pi3"]})
    result = tasks.run("_report", {"step": "finish", "output_dir": tmp_path})
    assert result["unpassed"] == ["pi3"]
    assert "0 of 1 board passed" in tasks.shown


def test_a_failure_fails_its_task_where_no_report_would_tell_of_it(tmp_path):
    tasks = Tasks(tmp_path)
    note = {"step": "note_failure", "output_dir": tmp_path, "of": "build", "result": {"msg": "It broke.\nits log"}}
    assert tasks.run("_report", note) == {"failed": True, "msg": "It broke."}
    tasks.run("_report", {"step": "start", "output_dir": tmp_path, "playbook": "site", "boards": []})
    assert not tasks.run("_report", note).get("failed")
    assert tasks.run("_report", {"step": "finish", "output_dir": tmp_path})["failure"]
    assert "It broke." in tasks.shown
