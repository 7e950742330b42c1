"""The emulated boards, which run on the controller."""
