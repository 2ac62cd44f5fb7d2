"""How `serve` meets the network. The adapters and the routes are simulated, and only the loopback is ever reached."""

import socket
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from time import perf_counter

import ifaddr
import pytest

from wyrdlog.app.access import network

ADAPTERS = {"lo": "127.0.0.1", "vboxnet0": "192.168.56.1", "vpn": "26.1.1.7", "wifi": "10.0.0.23"}
NETSTAT = {
    "macOS": """
Destination        Gateway            Flags        Netif Expire
default            link#22            UCSg         utun4
default            10.0.0.1           UGScIg         en0
192.168.56         link#12            UC        vboxnet0
default            fe80::1%en0        UGcg           en0
""",
    "Windows": """
Network Destination        Netmask          Gateway       Interface  Metric
          0.0.0.0          0.0.0.0         26.1.1.1         26.1.1.7   9257
          0.0.0.0          0.0.0.0         10.0.0.1        10.0.0.23     35
     192.168.56.0    255.255.255.0         On-link      192.168.56.1    281
""",
}


def linux_route(name, gateway, metric):
    number = int.from_bytes(socket.inet_aton(gateway), sys.byteorder)
    return f"{name}\t00000000\t{number:08X}\t0003\t0\t0\t{metric}\t00000000\t0\n"


@pytest.fixture
def machine(gm, tmp_path, monkeypatch):
    """Call it with a system and its adapters. What `serve` then listens on is the loopback alone."""
    gm.play("init Road")
    create_server, listeners = socket.create_server, []

    def on_the_loopback(address):
        listeners.append(create_server(("127.0.0.1", 0)))
        return listeners[-1]

    def netstat(command, **options):
        if system_now[0] not in NETSTAT:
            raise FileNotFoundError(command[0])
        return NETSTAT[system_now[0]]

    def machine(system, adapters=ADAPTERS):
        system_now[:] = [system]
        found = [ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name)]) for name, ip in adapters.items()]
        monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)
        if system == "Linux":
            network.LINUX_ROUTES.write_text(linux_route("vpn", "26.1.1.1", 900) + linux_route("wifi", "10.0.0.1", 60))

    system_now = []
    monkeypatch.setattr(socket, "create_server", on_the_loopback)
    monkeypatch.setattr(subprocess, "check_output", netstat)
    monkeypatch.setattr(network, "LINUX_ROUTES", tmp_path / "route")
    yield machine
    for listener in listeners:
        listener.close()


@pytest.mark.parametrize("system", ["Linux", *NETSTAT])
def test_the_links_have_the_address_of_the_default_route_and_the_others_are_listed(gm, machine, system):
    machine(system)
    assert gm.play("seats")["players"].startswith("http://10.0.0.23:")
    told = gm.prose("serve --share")
    assert "GM: http://10.0.0.23:" in told
    assert all(words in told for words in ("192.168.56.1", "26.1.1.7", "--address", "firewall admit TCP port"))


def test_with_no_route_a_home_network_is_taken_and_with_no_network_that_is_said(gm, machine):
    machine("one with no netstat")
    assert "GM: http://192.168.56.1:" in gm.prose("serve --share")
    machine("Linux", {"lo": "127.0.0.1"})
    assert "no phone can reach it" in gm.prose("serve --share")


def test_an_address_can_be_given(gm, machine):
    machine("Linux")
    assert "forwarded" not in gm.prose("serve --share --address 192.168.56.1")
    assert gm.play("seats")["players"].startswith("http://192.168.56.1:")
    assert "It must be forwarded here" in gm.prose("serve --share --address 10.0.0.99")
    assert "Add --share" in gm.refused("serve --address 10.0.0.23")
    assert "no port" in gm.refused("serve --share --address 10.0.0.23:80")


def test_a_reply_on_a_kept_connection_does_not_wait_for_a_delayed_acknowledgement(site):
    times = []
    with closing(HTTPConnection("127.0.0.1", site.port)) as connection:
        for _ in range(40):
            began = perf_counter()
            connection.request("GET", "/")
            connection.getresponse().read()
            times.append(perf_counter() - began)
    assert min(times[20:]) < 0.03  # the wait is 40 ms or more, and a new connection's first replies are spared it
