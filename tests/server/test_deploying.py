"""The set-ups in docs/organisers/deploying.md, taken from that page and run."""

import io
import os
import re
import shutil
import socket
import ssl
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import grpc
import httpx
import pytest
from playwright.sync_api import expect

from arena.cli.remote import login
from arena.cli.remote.discovery import discover
from arena.errors import ArenaError
from arena.hosting.access import CONSOLE
from arena.hosting.identity import people
from arena.hosting.organiser import organising
from arena.server import limits
from arena.server.service.grpc_server import key_problem
from arena.v1 import contest_pb2 as pb
from arena.wire import CHANNEL_OPTIONS
from tests.server.browser import open_browser
from tests.server.calling import Client, service_alone
from tests.server.serving import GOOD_BOT, PASSWORD, age_tokens, eventually, joined, serving

PAGE = Path(__file__).parents[2] / "docs" / "organisers" / "deploying.md"


def block(language):
    (found,) = re.findall(rf"^```{language}\n(.*?)^```", PAGE.read_text(), re.M | re.S)
    return found


def program(name):
    path = f"{os.environ['PATH']}{os.pathsep}/usr/sbin"
    return shutil.which(name, path=path) or pytest.skip(f"{name} is missing")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    return make_keys(tmp_path_factory.mktemp("keys"), "-addext keyUsage=keyCertSign")


def make_keys(folder, authority):
    """A private authority, and its certificate for 127.0.0.1."""
    make = "req -x509 -days 2 -nodes -newkey ec -pkeyopt ec_paramgen_curve:prime256v1"
    for particulars in (
        f"-subj /CN=authority -keyout ca.key -out ca.pem {authority}",
        "-subj /CN=arena -keyout key.pem -out fullchain.pem -CA ca.pem -CAkey ca.key"
        " -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE",
    ):
        command = [program("openssl"), *make.split(), *particulars.split()]
        subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=60)
    return folder


@contextmanager
def nginx(folder, keys, port, pages_port, grpc_port):
    """The page's block, with only its ports and the folder of its keys changed."""
    server = block("nginx")
    for written, here in {
        "listen 443": f"listen 127.0.0.1:{port}",
        "/etc/ssl/arena": str(keys),
        ":8000;": f":{pages_port};",
        ":8001;": f":{grpc_port};",
    }.items():
        assert written in server
        server = server.replace(written, here)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {folder / kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder / 'pid'}; events {{}}\n"
        f"http {{ access_log off; {scratch}\n{server}}}"
    )
    command = [program("nginx"), "-e", "stderr", "-p", folder, "-c", folder / "nginx.conf"]
    with subprocess.Popen(command) as process:
        try:
            eventually(lambda: (folder / "pid").exists() or process.poll() is not None)
            assert process.poll() is None
            yield
        finally:
            process.kill()


@pytest.fixture(scope="module")
def proxied(keys, tmp_path_factory):
    folder, port, pages_port = tmp_path_factory.mktemp("proxied"), free_port(), free_port()
    url = f"https://127.0.0.1:{port}"
    options = f"--port={pages_port}", "--grpc-port=0", f"--public-url={url}"
    with (
        serving(folder / "home", *options) as server,
        nginx(folder, keys, port, pages_port, server.grpc_port),
    ):
        joined(server.home, "ada", "ace")
        organising.set_ladder(server.home, CONSOLE, False)
        yield server


@pytest.fixture
def log_in(cli, monkeypatch):
    def log_in(*words, exits=0):
        monkeypatch.setattr(sys, "stdin", io.StringIO(f"ada\n{PASSWORD}\n"))
        return cli("login", *words, exits=exits)

    return log_in


def test_one_port_of_nginx_carries_login_submit_and_spar(
    cli, arena, home, log_in, proxied, keys, tmp_path
):
    log_in(proxied.url, "--ca", keys / "ca.pem")
    assert login.saved(home).address == proxied.url.removeprefix("https://")
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "bot.py").write_text(GOOD_BOT)
    (tmp_path / "mine" / "weights").write_bytes(os.urandom(3 * 2**20))  # over nginx's own limit
    assert cli("submit", "mine").stdout == "Submitted ace@1.\n"
    assert "against ace: series" in arena("spar", "./mine", "ace").stdout
    assert "no tournament called none" in cli("export", "none", exits=1).stderr


def test_a_login_ends_after_180_days_and_says_how_to_go_on(cli, log_in, proxied, keys):
    log_in(proxied.url, "--ca", keys / "ca.pem")
    age_tokens(proxied.home, days=179)
    cli("final")
    age_tokens(proxied.home, days=1)
    for command in ("final", "bots"):
        assert "Sign in again with `arena login`" in cli(command, exits=1).stderr
    log_in(proxied.url, "--ca", keys / "ca.pem")
    cli("final")


@pytest.fixture
def with_own_tls(keys, tmp_path):
    tls = f"--certificate={keys / 'fullchain.pem'}", f"--key={keys / 'key.pem'}"
    with serving(tmp_path / "served", *tls) as server:
        yield server


@pytest.mark.parametrize("set_up", ["proxied", "with_own_tls"])
def test_under_tls_a_browser_keeps_secure_cookies_and_is_led_back_after_its_session(
    set_up, request, tmp_path
):
    def send_a_large_file():
        page.set_input_files("[type=file]", tmp_path / "bot.zip")
        with page.expect_navigation():
            page.get_by_role("button", name="Only check").click()

    server = request.getfixturevalue(set_up)
    (tmp_path / "bot.zip").write_bytes(bytes(8 * 2**20))
    (invited,) = people.invite(server.home, CONSOLE, [people.Invitee(login="bea")])
    with open_browser() as browser:
        page = browser.new_page(ignore_https_errors=True)
        page.goto(people.link(server.url, invited.token))
        page.fill("[name=alias]", "bee")
        page.fill("[name=password]", PASSWORD)
        page.press("[name=password]", "Enter")
        page.wait_for_url(f"{server.url}/entry")
        guards = {(it["secure"], it["httpOnly"], it["sameSite"]) for it in page.context.cookies()}
        assert guards == {(True, True, "Lax")}

        age_tokens(server.home, days=30)
        send_a_large_file()  # which is refused before it is read
        expect(page.get_by_role("alert")).to_contain_text("Your session had ended")
        page.fill("[name=login]", "bea")
        page.fill("[name=password]", PASSWORD)
        page.press("[name=password]", "Enter")
        page.wait_for_url(f"{server.url}/entry")
        send_a_large_file()
        expect(page.locator("#uploads details")).to_have_count(1)

        page.goto(f"{server.url}/rules/")  # the redirection must keep the scheme and the port
        assert page.url == f"{server.url}/rules"
        page.get_by_role("button", name="Sign out").click()
        expect(page.get_by_role("link", name="Sign in")).to_be_visible()
        assert "arena_session" not in {it["name"] for it in page.context.cookies()}


def test_behind_nginx_the_pages_count_guesses_by_the_real_address(proxied, keys):
    def guess(client, claimed):
        client.headers["x-forwarded-for"] = claimed
        cookie = {"cookie": "arena_visitor=the same"}
        csrf = re.search(r'"csrf" value="(\w+)', client.get("/sign-in", headers=cookie).text)[1]
        return client.post("/sign-in", data={"csrf": csrf, "login": "cy"}, headers=cookie)

    joined(proxied.home, "cy", "sea")
    trust = ssl.create_default_context(cafile=keys / "ca.pem")
    with httpx.Client(base_url=proxied.url, verify=trust, trust_env=False, timeout=120) as client:
        statuses = [guess(client, f"192.0.2.{at}").status_code for at in range(11)]
    assert statuses == [401] * 10 + [429]


def test_a_private_authority_is_trusted_only_if_the_system_trusts_it(
    log_in, proxied, keys, monkeypatch
):
    assert "--ca" in log_in(proxied.url, exits=1).stderr
    monkeypatch.setenv("SSL_CERT_FILE", str(keys / "ca.pem"))
    assert "Logged in" in log_in(proxied.url).stdout


@contextmanager
def client_over_tls(address, keys):
    trust = grpc.ssl_channel_credentials((keys / "ca.pem").read_bytes())
    with grpc.secure_channel(address, trust, CHANNEL_OPTIONS) as channel:
        yield Client(channel)


def test_behind_nginx_guesses_are_counted_by_the_real_address(proxied, keys):
    def guess(client, claimed):
        request = pb.SignInRequest(login="nobody", password="a guess")
        return client.status("SignIn", request, metadata=[("x-forwarded-for", claimed)])[0]

    with client_over_tls(proxied.url.removeprefix("https://"), keys) as client:
        codes = [guess(client, f"192.0.2.{at}") for at in range(limits.SIGN_INS_AS_LOGIN.times + 1)]
    assert codes[-2:] == ["UNAUTHENTICATED", "RESOURCE_EXHAUSTED"]
    # As nginx passes on a client from elsewhere, whom those guesses must not lock out.
    with grpc.insecure_channel(f"127.0.0.1:{proxied.grpc_port}", CHANNEL_OPTIONS) as channel:
        assert guess(Client(channel), "192.0.2.1") == "UNAUTHENTICATED"


def test_with_its_own_certificate_the_grpc_port_speaks_tls_alone(home, keys):
    tls = {"certificate": keys / "fullchain.pem", "key": keys / "key.pem"}
    with (
        service_alone(home, **tls) as (site, plain),
        client_over_tls(f"127.0.0.1:{site.serving.grpc_port}", keys) as client,
    ):
        assert client.status("GetTerms", pb.GetTermsRequest())[0] == "OK"
        assert Client(plain).status("GetTerms", pb.GetTermsRequest())[0] == "UNAVAILABLE"


@pytest.mark.parametrize(
    ("kind", "works"),
    [
        ("rsa:2048", True),
        ("ec -pkeyopt ec_paramgen_curve:secp384r1", True),
        ("ec -pkeyopt ec_paramgen_curve:secp521r1", False),
        ("ed25519", False),
    ],
)
def test_both_ends_name_a_key_that_grpc_cannot_use(cli, home, tmp_path, kind, works):
    make = f"req -x509 -nodes -newkey {kind} -subj /CN=a -addext subjectAltName=IP:127.0.0.1"
    pem = tmp_path / "both.pem"
    command = [program("openssl"), *make.split(), "-keyout", pem, "-out", pem]
    subprocess.run(command, check=True, capture_output=True, timeout=60)
    with service_alone(home, certificate=pem, key=pem) as (site, _):
        assert (key_problem(site.serving) is None) == works
        address = f"127.0.0.1:{site.serving.grpc_port}"
        login.save(home, login.Login(url="https://a", address=address, authorities=pem.read_text()))
        assert ("P-256" in cli("bots", exits=int(not works)).stderr) != works


def test_an_authority_without_key_usage_is_trusted_on_any_python(tmp_path, monkeypatch):
    def as_in_3_13(make=ssl.create_default_context, **options):
        trust = make(**options)
        trust.verify_flags |= ssl.VERIFY_X509_STRICT
        return trust

    monkeypatch.setattr(ssl, "create_default_context", as_in_3_13)
    keys = make_keys(tmp_path, authority="")
    with HTTPServer(("127.0.0.1", 0), BaseHTTPRequestHandler) as site:
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(keys / "fullchain.pem", keys / "key.pem")
        site.socket = tls.wrap_socket(site.socket, server_side=True)
        for host, said in {"127.0.0.1": "HTTP 501", "localhost": "mismatch.*Check the"}.items():
            threading.Thread(target=site.handle_request, daemon=True).start()
            with pytest.raises(ArenaError, match=said):
                discover(f"https://{host}:{site.server_port}", keys / "ca.pem")


def test_systemd_finds_no_fault_in_the_unit(tmp_path):
    (tmp_path / "arena.service").write_text(block("ini"))
    command = [program("systemd-analyze"), "verify", "--man=no", tmp_path / "arena.service"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert done.returncode == 0, done.stderr
    assert "arena.service" not in done.stderr
