"""Tests that run side by side must not be given the same port."""

import socket
from concurrent.futures import ProcessPoolExecutor

from support import ports


def test_no_two_processes_are_given_the_same_port():
    with ProcessPoolExecutor(2) as pool:
        futures = [pool.submit(ports.free_port) for _ in range(500)]
    given = [future.result() for future in futures]
    assert len(set(given)) == 500


def test_a_port_that_a_server_holds_is_passed_over(monkeypatch, tmp_path):
    free = ports.free_port()
    with socket.create_server(("127.0.0.1", 0)) as server:
        monkeypatch.setattr(ports, "COUNTER", tmp_path / "counter")
        monkeypatch.setattr(ports, "PORTS", [server.getsockname()[1], free])
        assert [ports.free_port(), ports.free_port()] == [free, free]
