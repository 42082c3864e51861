"""Who is answered. The app is called in this process, so the names and addresses here are only headers."""

import re
from contextlib import closing

import pytest
from fastapi.testclient import TestClient

from wargym.web import lan, server
from wargym.web.guards import UPLOAD_LIMIT
from wargym.web.store import Store

HERE, TOKEN = "http://127.0.0.1:8765", "0123456789abcdef" * 2
EVERYTHING = ["/", "/static/shell.js", "/solo/main.js", "/api/documents", "/api/words/fr", "/nothing"]


@pytest.fixture(scope="module")
def apps(tmp_path_factory):
    with closing(Store(tmp_path_factory.mktemp("data"))) as store:
        yield server.create_app(store), server.create_app(store, TOKEN)


@pytest.fixture
def local(apps):
    return TestClient(apps[0], HERE)


@pytest.fixture
def phone(apps):
    return TestClient(apps[1], HERE, headers={"host": "192.0.2.7:8765"}, follow_redirects=False)


@pytest.mark.parametrize("host", ["127.0.0.1:8765", "localhost:8765", "LOCALHOST", "[::1]:8765"])
def test_this_machines_own_names_are_served(local, host):
    assert local.get("/api/documents", headers={"host": host}).status_code == 200


@pytest.mark.parametrize(
    "host",
    ["other.example", "127.0.0.1.other.example", "localhost.example:8765", "192.0.2.7", "a@localhost", ""],
)
def test_any_other_host_gets_nothing(local, host):
    assert {local.get(path, headers={"host": host}).status_code for path in EVERYTHING} == {403}


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "http://other.example"},
        {"origin": "http://127.0.0.1:9000"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
        {"sec-fetch-site": "same-site"},
    ],
)
def test_another_site_can_neither_read_nor_change(local, headers):
    assert local.get("/api/documents", headers=headers).status_code == 403
    assert local.delete("/api/documents/1", headers=headers).status_code == 403
    assert local.delete("/api/documents/1", headers={"origin": HERE}).status_code == 200


def test_a_link_from_elsewhere_opens_a_page_that_cannot_be_framed(local):
    response = local.get("/", headers={"sec-fetch-site": "cross-site"})
    assert response.status_code == 200
    assert "frame-ancestors 'none'" in response.headers["content-security-policy"]


@pytest.mark.parametrize("query", ["", "?token=", f"?token={TOKEN[:-1]}", f"?token={TOKEN}0", "?token=é"])
def test_without_the_token_nothing_is_served(phone, query):
    assert {phone.get(path + query).status_code for path in EVERYTHING} == {403}
    assert phone.get("/", headers={"host": "127.0.0.1:8765"}).status_code == 403
    assert phone.get("/", headers={"cookie": "wargym-8765=guess"}).status_code == 403


def test_the_token_becomes_a_cookie_and_leaves_the_address(phone):
    welcome = phone.get(f"/?token={TOKEN}")
    assert (welcome.status_code, welcome.headers["location"]) == (303, "/")
    assert "httponly" in welcome.headers["set-cookie"].lower()
    cookie = {"cookie": welcome.headers["set-cookie"].split(";")[0]}
    assert phone.get("/api/documents", headers=cookie).status_code == 200
    assert phone.get("/api/documents", headers={**cookie, "host": "other.example"}).status_code == 403
    assert (
        phone.get("/api/documents", headers={**cookie, "origin": "http://other.example"}).status_code == 403
    )


def test_an_upload_past_the_limit_is_refused_with_or_without_its_length(local):
    whole = b" " * (UPLOAD_LIMIT + 1)
    for content in (whole, iter([whole[:100], whole[100:]])):
        response = local.post("/api/documents", content=content, headers={"accept-language": "fr"})
        assert response.status_code == 413
        assert "limite de 8" in response.json()["error"]


@pytest.mark.parametrize("path", ["/static/%2e%2e/store.py", "/solo/..%2froutes.py", "/api/words/..%2ffr"])
def test_only_the_pages_own_files_are_served(local, path):
    assert local.get(path).status_code in (404, 422)


def test_the_token_is_kept_until_its_file_is_deleted(tmp_path):
    token = lan.token_in(tmp_path)
    assert re.fullmatch("[0-9a-f]{32}", token)
    assert lan.token_in(tmp_path) == token
    assert (tmp_path / lan.TOKEN_FILE).stat().st_mode & 0o077 == 0
    (tmp_path / lan.TOKEN_FILE).unlink()
    assert lan.token_in(tmp_path) != token


@pytest.fixture
def served(monkeypatch):
    """What `wargym serve` would listen on, and its answer without a token. It stays on loopback."""
    seen, listen = {}, server.listen

    def listen_here(address, port):
        seen["address"] = address
        return listen(server.LOOPBACK, port)

    monkeypatch.setattr(server, "listen", listen_here)
    monkeypatch.setattr(
        server, "run", lambda app, _: seen.update(status=TestClient(app, HERE).get("/").status_code)
    )
    monkeypatch.setattr(lan, "addresses", lambda: ["192.0.2.7"])
    return seen


def test_serve_listens_on_loopback(cli, served, tmp_path):
    code, out, _ = cli("serve", "--port", 0, "--data", tmp_path)
    assert (code, served) == (0, {"address": "127.0.0.1", "status": 200})
    assert "token" not in out


def test_lan_prints_a_qr_code_with_the_token(cli, served, tmp_path):
    code, out, _ = cli("serve", "--port", 0, "--data", tmp_path, "--lan")
    assert (code, served) == (0, {"address": "0.0.0.0", "status": 403})
    assert re.search(rf"http://192\.0\.2\.7:\d+/\?token={lan.token_in(tmp_path)}", out)
    assert "█" in out


def test_a_port_in_use_or_an_unusable_folder_is_told_plainly(cli, tmp_path):
    with server.listen(server.LOOPBACK, 0) as taken:
        code, _, err = cli("serve", "--port", taken.getsockname()[1], "--data", tmp_path)
    assert (code, "Choose another with --port" in err) == (2, True)
    (tmp_path / "file").write_text("")
    code, _, err = cli("serve", "--port", 0, "--data", tmp_path / "file")
    assert (code, "cannot be used to keep games" in err) == (2, True)
