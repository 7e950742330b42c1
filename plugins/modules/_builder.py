#!/usr/bin/python
# Copyright: The crossfleet developers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Answer one request on a builder."""

from __future__ import annotations

DOCUMENTATION = """
module: _builder
short_description: Answer one request on a builder
description: [Private to the collection. It may change in any release.]
author: The crossfleet developers (!UNKNOWN)
attributes:
  check_mode: {description: Can run in check mode., support: full}
options:
  request:
    description: One of the requests in C(module_utils/builder/requests.py).
    type: dict
    required: true
"""

EXAMPLES = """
# Only the collection's action plugins call it.
"""

from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.builder.requests import Request, RequestContext
from ..module_utils.errors import CrossfleetError
from ..module_utils.plain import from_plain, to_plain


def main() -> None:
    # A request can hold a URL with a password, so it stays out of the system's log.
    module = AnsibleModule({"request": {"type": "dict", "required": True}}, supports_check_mode=True, no_log=True)
    kind: Any = Request
    request = from_plain(kind, module.params["request"])
    notes: list[str] = []
    try:
        reply = request.answer(RequestContext(module.check_mode, notes.append))
    except (CrossfleetError, OSError) as error:
        module.fail_json(msg=str(error), notes=notes)
    module.exit_json(reply=to_plain(reply), notes=notes)


if __name__ == "__main__":
    main()
