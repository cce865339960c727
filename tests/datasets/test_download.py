import hashlib
import os
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from graphduel.core.errors import UsageError
from graphduel.datasets.public.download import RemoteFile

CONTENT = b"1 2\n2 3\n"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        is_refused = self.server.requests <= self.server.refusals
        status, body, length = (429, b"", 0) if is_refused else self.server.answer
        time.sleep(self.server.delay)
        self.send_response(status)
        self.send_header("Content-Length", str(length))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.delenv("GRAPHDUEL_MIRROR", raising=False)
    monkeypatch.setenv("GRAPHDUEL_CACHE", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.delay, server.answer = 0, 0, (200, CONTENT, len(CONTENT))
        server.refusals = 0
        url = f"http://127.0.0.1:{server.server_port}/edges.txt"
        server.file = RemoteFile(
            "owner/repository/edges.txt", url, hashlib.sha256(CONTENT).hexdigest(), "MIT"
        )
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_a_file_is_downloaded_once_and_again_if_damaged(server, tmp_path):
    copy = server.file.fetch("tiny")
    assert copy == server.file.fetch("tiny") == tmp_path / "owner/repository/edges.txt"
    assert (copy.read_bytes(), server.requests) == (CONTENT, 1)
    copy.write_bytes(b"1 2\n")
    assert (server.file.fetch("tiny").read_bytes(), server.requests) == (CONTENT, 2)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((404, b"", 0), "HTTP 404"),
        ((200, b"<html>Sign in</html>", 20), "sha256"),
        ((200, b"", 0), "sha256"),
        ((200, CONTENT[:3], len(CONTENT)), "download"),
    ],
)
def test_a_bad_download_says_what_to_do_and_leaves_nothing(server, tmp_path, answer, cause):
    server.answer = answer
    with pytest.raises(UsageError) as caught:
        server.file.fetch("tiny")
    for phrase in ("'tiny'", cause, server.file.url, str(tmp_path / server.file.path)):
        assert phrase in str(caught.value)
    assert not [path for path in tmp_path.rglob("*") if path.is_file() and path.suffix != ".lock"]


def test_two_processes_share_one_download(server):
    server.delay = 0.5
    script = f"""
import filelock, requests
from graphduel.datasets.public.download import RemoteFile
print(flush=True), input()
assert {server.file!r}.fetch("tiny").read_bytes() == {CONTENT!r}
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with (
        subprocess.Popen([sys.executable, "-c", script], **pipes) as first,
        subprocess.Popen([sys.executable, "-c", script], **pipes) as second,
    ):
        for process in (first, second):
            process.stdout.readline()
        for process in (first, second):
            process.stdin.write(b"\n")
            process.stdin.flush()
    assert (first.returncode, second.returncode, server.requests) == (0, 0, 1)


def test_a_mirror_is_checked_and_nothing_is_downloaded(server, tmp_path, monkeypatch):
    monkeypatch.setenv("GRAPHDUEL_MIRROR", str(tmp_path / "mirror"))
    copy = tmp_path / "mirror" / server.file.path
    with pytest.raises(UsageError, match="missing"):
        server.file.fetch("tiny")
    copy.parent.mkdir(parents=True)
    copy.write_bytes(CONTENT.replace(b"\n", b"\r\n"))
    with pytest.raises(UsageError, match="sha256"):
        server.file.fetch("tiny")
    copy.write_bytes(CONTENT)
    assert (server.file.fetch("tiny"), server.requests) == (copy, 0)


def test_a_busy_server_is_asked_again_and_others_may_read_the_file(server):
    server.refusals, umask = 1, os.umask(0o022)
    try:
        copy = server.file.fetch("tiny")
    finally:
        os.umask(umask)
    assert (copy.read_bytes(), server.requests, copy.stat().st_mode & 0o777) == (CONTENT, 2, 0o644)


def test_a_broken_proxy_is_named_and_the_hash_is_not_blamed(server, monkeypatch):
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("http_proxy", "http://")
    with pytest.raises(UsageError, match="proxy URL") as caught:
        server.file.fetch("tiny")
    assert "sha256" not in str(caught.value)
    assert server.requests == 0
