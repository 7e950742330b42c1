import base64

import pytest
from ansible_collections.crossfleet.arm.plugins.plugin_utils.output.diffs import MOST_CHARACTERS, shown_diff

SECRETS = ["new-s3cret", "old-s3cret"]


def shown(before, after):
    return shown_diff("pi: app.conf", before, after, SECRETS)


def test_a_plain_change_is_shown_as_it_is():
    diff = shown("fps=10\nkey=old-s3cret\n", "fps=30\nkey=old-s3cret\n")
    assert (diff["before"], diff["after"]) == ("fps=10\nkey=[secret]\n", "fps=30\nkey=[secret]\n")
    assert "prepared" not in diff


def test_a_secret_that_changes_is_told_of_and_not_shown():
    encoded = base64.b64encode(b"old-s3cret").decode()
    diff = shown(f"key={encoded}\n", "key=new-s3cret\n")
    assert (diff["before"], diff["after"]) == ("key=[secret]\n", "key=[secret]\n")
    assert diff["prepared"] == "pi: app.conf: a secret in it changes.\n"


def test_what_a_secret_replaces_is_hidden_too():
    assert shown("a=1\nkey=typed-by-hand\nb=2\n", "a=1\nkey=new-s3cret\nb=2\n")["before"] == "a=1\n[secret]\nb=2\n"


def test_a_boards_text_cannot_steer_the_terminal():
    diff = shown_diff("pi: a\x1b[2J", "\x1b]0;title\x07 {{ 7 * 7 }}\r\n", "", [])
    assert (diff["before_header"], diff["before"]) == ("pi: a [2J", " ]0;title  {{ 7 * 7 }} \n")


@pytest.mark.parametrize(
    ("before", "after", "sentence"),
    [
        ("a\0old-s3", "b", "is no text"),
        ("a", "\udcff", "is no text"),
        ("a" * (MOST_CHARACTERS + 1), "b", "too long to show"),
        ("", "", "cannot be shown"),
    ],
    ids=["NUL", "no UTF-8", "long", "an empty file that comes or goes"],
)
def test_a_change_that_cannot_be_shown_is_still_told_of(before, after, sentence):
    diff = shown(before, after)
    assert (sentence in diff["prepared"], diff.get("before", "")) == (True, "")
