"""The site alone, in this process, and a client that fills in its forms. Nothing is judged."""

import html
import re
import secrets
import socket
import ssl
import threading
from contextlib import closing, contextmanager

import httpx
import uvicorn

from arena.contest.roster import submitted
from arena.server.app import create_app
from arena.server.site import Serving, Site
from arena.store.home import files_of
from tests.server.serving import GOOD_BOT

AS_A_BROWSER = {"accept": "text/html"}
_TRUSTING_NOBODY = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # loading authorities is slow


@contextmanager
def site_of(home, **options):
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        closing(Site(home, Serving(port=listener.getsockname()[1], **options))) as site,
    ):
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        server = uvicorn.Server(uvicorn.Config(create_app(site), log_config=None))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield site
        finally:
            server.should_exit = True
            thread.join()


class Client(httpx.Client):
    """A visitor, or with a `member` someone who is signed in. It follows no redirects."""

    def __init__(self, port, member=None):
        url = f"http://127.0.0.1:{port}"
        super().__init__(base_url=url, trust_env=False, timeout=120, verify=_TRUSTING_NOBODY)
        if member:
            self.cookies.set("arena_session", member.session, domain="127.0.0.1")

    @property
    def csrf(self):
        return re.search(r'name="csrf" value="(\w+)"', self.get("/sign-in").text)[1]

    def submit(self, path, file=None, **fields):
        files = None if file is None else {"file": ("bot.py", file)}
        fields["csrf"] = fields.get("csrf") or self.csrf
        return self.post(path, data=fields, files=files)

    def press(self, path, file=None, **fields):
        """As a browser sends it, with the token that a script of 0.1.0 does not know."""
        return self.submit(path, file, once=secrets.token_hex(16), **fields)

    def go_on(self, question):
        """Says yes on the page of a question."""
        form = question.text.partition("<main")[2]
        fields = re.findall(r'type="hidden" name="(\w+)" value="(.*?)"', form, re.DOTALL)
        return self.submit(question.url.path, **{at: html.unescape(it) for at, it in fields})


def alert(response):
    """The message of a refusal."""
    return html.unescape(re.search(r'role="alert">(.*?)</p>', response.text, re.DOTALL)[1])


def stored_version(home, name, source=GOOD_BOT):
    """As if it had passed its trial, which would take a second."""
    file = home.path / "bot.py"
    file.write_text(source)
    return submitted.add_version(home, name, files_of(home).add({"bot.py": file}), 0.0).version
