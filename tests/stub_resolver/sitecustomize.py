"""A resolver that answers only with loopback addresses. With this folder on its path, Python installs it."""

import ipaddress
import json
import os
import socket
from socket import getaddrinfo as system_lookup

NAMES_VARIABLE = "STUB_RESOLVER_NAMES"


def stub_lookup(names):
    def lookup(host, *arguments, **options):
        address = ({"localhost": "127.0.0.1"} | names).get(host, host)
        if not _is_loopback(address):
            raise socket.gaierror(socket.EAI_AGAIN, "Temporary failure in name resolution")
        return system_lookup(address, *arguments, **options)

    return lookup


def _is_loopback(address):
    try:
        return ipaddress.ip_address(address).is_loopback
    except ValueError:
        return False


if __name__ == "sitecustomize":
    socket.getaddrinfo = stub_lookup(json.loads(os.environ[NAMES_VARIABLE]))
