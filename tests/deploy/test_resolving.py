"""nginx follows a replica that comes back at another address. The DNS server is the test's own, on loopback."""

import os
import socket
import struct
from contextlib import contextmanager
from socketserver import BaseRequestHandler, UDPServer
from threading import Thread

import pytest

from tests.support.nginx import proxying
from tests.support.server import free_port, wait_until
from tests.support.watched import watched

pytestmark = [
    pytest.mark.deploy,
    pytest.mark.skipif("NGINX_WITH_RESOLVE" not in os.environ, reason="NGINX_WITH_RESOLVE names no nginx of 1.27.3"),
]


@contextmanager
def naming(addresses):
    """Answers every question with the last of the addresses."""

    class Answer(BaseRequestHandler):
        def handle(self):
            question, listener = self.request
            record = struct.pack(">HHHIH", 0xC00C, 1, 1, 1, 4) + socket.inet_aton(addresses[-1])
            header = question[:2] + struct.pack(">5H", 0x8180, 1, 1, 0, 0)
            listener.sendto(header + question[12:] + record, self.client_address)

    with UDPServer(("127.0.0.1", 0), Answer) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield server.server_address[1]
        server.shutdown()


def test_a_replica_is_found_again_at_a_new_address(tmp_path):
    port, addresses = free_port(), ["127.0.0.2"]
    with naming(addresses) as dns_port, proxying([port], tmp_path, dns_port=dns_port) as proxy:
        for address in ("127.0.0.2", "127.0.0.3"):
            addresses.append(address)
            with watched(tmp_path, until="/healthz", host=address, port=port):
                wait_until(lambda: proxy.client.get("/healthz").status_code == 200, 60)
            assert proxy.client.get("/healthz").status_code == 503
