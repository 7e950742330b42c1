import base64
import html
import json
import shlex
import urllib.parse

import pytest
from ansible_collections.crossfleet.arm.plugins.plugin_utils.output.secrets import hide, secrets_in, secrets_of
from hypothesis import given
from hypothesis import strategies as st

FORMS = {
    "plain": str,
    "json": lambda text: json.dumps(text)[1:-1],
    "json with slashes": lambda text: json.dumps(text, ensure_ascii=False)[1:-1].replace("/", "\\/"),
    "url": urllib.parse.quote,
    "form": urllib.parse.quote_plus,
    "html": html.escape,
    "hex": lambda text: text.encode().hex(),
    "spaced hex": lambda text: text.encode().hex(":").upper(),
}
SECRETS = st.text("abXY019 \"'/\\+&%$é😀=", min_size=4, max_size=40)


@pytest.mark.parametrize("form", FORMS)
@given(secret=SECRETS)
def test_nothing_is_left_of_a_secret(form, secret):
    hidden = hide(f"<<{FORMS[form](secret)}>>", [secret])
    assert hidden.replace("\\", "") == "<<[secret]>>"


@pytest.mark.parametrize("encode", [base64.b64encode, base64.urlsafe_b64encode, base64.encodebytes])
@given(secret=SECRETS, before=st.binary(max_size=20), after=st.binary(max_size=3))
def test_base64_is_hidden_wherever_the_secret_starts_in_it(encode, secret, before, after):
    text = f"<<{encode(before + secret.encode() + after).decode()}>>"
    hidden = hide(text, [secret])
    assert hidden.startswith("<<[secret]")
    assert len(hidden.removeprefix("<<[secret]").replace("\n", "")) <= len("AAAA====>>")
    assert secrets_in(text, [secret, "some other"]) == [secret]


def test_a_secret_in_a_shells_quotes_is_hidden():
    assert hide(shlex.quote("it's $ecret"), ["it's $ecret"]) == "'[secret]'"


def test_a_long_secret_that_a_message_cuts_short_is_hidden():
    key = "AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoq"
    assert hide(f"{key[:25]}... and ...{key[-13:]}", [key]) == f"[secret]{key[24]}... and ...{key[-13]}[secret]"


def test_secrets_that_overlap_leave_nothing_between_them():
    assert hide("one abcdefgh two secret", ["abcde", "defgh", "secret"]) == "one [secret] two [secret]"


@pytest.mark.parametrize(
    "text",
    ["password = hunter two", 'a: 1\npassword: "hunter two",', '{"a": 1, "b": "hunter two"}', "<b>hunter two</b>"],
)
def test_a_value_of_an_encrypted_file_is_hidden_by_itself(text):
    assert hide("The password hunter two is wrong", secrets_of([text])) == "The password [secret] is wrong"


@pytest.mark.parametrize(
    "text", ["url = postgres://app:hunter@db/app", "app,hunter", "dsn: host=db password=hunter a=b"]
)
def test_a_field_within_a_line_of_an_encrypted_file_is_hidden_by_itself(text):
    assert hide("The password hunter is wrong", secrets_of([text])) == "The password [secret] is wrong"
