import io
import socket
import zipfile
from urllib.parse import urlsplit

import numpy as np
import pytest

from stepsolve.render.formats import FORMATS

INVERSE = {"problem": "inverse", "values": {"matrix": ["2 1; 7 4"]}}


def test_a_solution_is_the_commands(client, cli):
    answer = client.post("/api/solve?lang=zh", json=INVERSE).json()
    assert answer["markdown"] == cli("inverse", "2 1; 7 4", "--lang", "zh", "--format", "md")[1]
    assert answer["latex"] == cli("inverse", "2 1; 7 4", "--lang", "zh", "--format", "tex", "--fragment")[1]
    assert "<math" in answer["html"] and ' style="' not in answer["html"]


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_downloads(client, format):
    reply = client.post("/api/download", json=INVERSE | {"format": format})
    assert reply.headers["content-disposition"] == f'attachment; filename="inverse{FORMATS[format].extensions[0]}"'
    if format == "json":
        assert np.allclose(reply.json()["answer"]["inverse"]["approx"], np.linalg.inv([[2, 1], [7, 4]]))
    elif format == "docx":
        assert b"oMath" in zipfile.ZipFile(io.BytesIO(reply.content)).read("word/document.xml")
    else:
        assert (b"%PDF" if format == "pdf" else b"Answer") in reply.content


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.com"},
        {"Host": "127.0.0.1.example.com"},
        {"Host": "example.com", "Origin": "http://example.com"},
        {"Origin": "http://example.com"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_a_foreign_host_or_origin_is_refused(client, headers):
    assert client.get("/", headers=headers).status_code == 403
    assert client.post("/api/solve", json=INVERSE, headers=headers).status_code == 403


def test_our_own_origin_is_served_under_a_strict_policy(client):
    reply = client.get("/", headers={"Host": "localhost:9000", "Origin": "http://localhost:9000"})
    policy = reply.headers["content-security-policy"]
    assert reply.status_code == 200 and "default-src 'none'" in policy and "unsafe" not in policy


def test_no_text_is_taken_as_a_path(client, cli, tmp_path):
    (table := tmp_path / "m.csv").write_text("31337,0\n0,1\n")
    (notes := tmp_path / "n.md").write_text("$31337=1$")
    assert "31337" in cli("det", table)[1]
    for text in (str(table), "-"):
        reply = client.post("/api/solve", json={"problem": "det", "values": {"matrix": [text]}})
        assert reply.status_code == 422 and "31337" not in reply.text
    reply = client.post("/api/check", json={"text": str(notes)})
    assert reply.status_code == 200 and "31337" not in reply.text
    assert client.get("/%2e%2e/app.py").status_code == 404


def test_a_field_cannot_become_an_option(client, tmp_path):
    values = {"matrix": ["1"], "output": [str(tmp_path / "a.md")], "time_limit": ["0"]}
    assert client.post("/api/solve", json={"problem": "det", "values": values}).status_code == 200
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(("lang", "label"), [("en", "“Components to keep”"), ("zh", "“主成分的个数”")])
def test_an_error_names_the_field_and_not_the_option(client, lang, label):
    asked = {"problem": "pca", "values": {"data": ["1 2; 3 5; 4 4"], "k": ["5"]}}
    assert label in client.post(f"/api/solve?lang={lang}", json=asked).json()["error"]


def test_a_large_request_is_refused(client):
    chunks = (b" " * 100_000 for _ in range(11))
    reply = client.post("/api/check", content=chunks, headers={"Content-Type": "application/json"})
    assert reply.status_code == 413 and "1,000,000" in reply.json()["error"]


@pytest.mark.parametrize(
    "body",
    [
        "",
        "[]",
        pytest.param("[" * 100_000, id="deep"),
        '{"problem": 1}',
        '{"problem": "det", "values": {"matrix": "1"}}',
        '{"problem": "det", "values": {"matrix": ["1"]}, "width": "wide"}',
    ],
)
def test_a_malformed_request_gets_a_message(client, body):
    reply = client.post("/api/solve", content=body, headers={"Content-Type": "application/json"})
    assert reply.status_code in (400, 422) and "not a request" in reply.json()["error"]


def test_a_form_of_another_site_could_not_send_this(client):
    assert client.post("/api/solve", content="{}", headers={"Content-Type": "text/plain"}).status_code == 400


def test_a_port_in_use_is_named(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, _, err = cli("serve", "--port", port := taken.getsockname()[1])
    assert status == 2 and f"Port {port} cannot be used" in err


def test_it_listens_on_this_computer_alone(address):
    from stepsolve.web.server import listen

    with listen(0) as listener:
        assert listener.getsockname()[0] == urlsplit(address).hostname == "127.0.0.1"


def test_a_missing_extra_is_named(cli, monkeypatch):
    monkeypatch.setattr("stepsolve.cli.serve.find_spec", lambda name: None)
    status, _, err = cli("serve")
    assert status == 2 and "[web]" in err
