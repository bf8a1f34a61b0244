import re

import pytest

from cronmod_node.errors import UserError
from cronmod_node.node.provision import COMET_SETTINGS
from cronmod_node.node.settings import Settings, load_settings, render_settings
from tests.support.toolchain import ROOT


@pytest.fixture
def load(tmp_path):
    def load(content):
        path = tmp_path / "app.toml"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load_settings(path)

    return load


def test_the_written_file_and_a_missing_one_give_the_defaults(load, tmp_path):
    assert load(render_settings(Settings())) == load_settings(tmp_path / "none") == Settings()


def test_everything_listens_on_loopback_by_default():
    text = render_settings(Settings()) + str(COMET_SETTINGS)
    assert set(re.findall(r"([\w.]*):\d{4,5}\b", text)) == {"127.0.0.1"}


def test_the_manual_shows_the_default_file():
    assert render_settings(Settings()) in (ROOT / "docs" / "operating.md").read_text()


@pytest.mark.parametrize(
    "text",
    [
        "halt-height = 7\n[api]\nenable = false\n",
        "\ufeffhalt-height = 7\r\n\r\n[api]\r\nenable = false",
        'halt-height = "7"  # upgrade\n[api]\nenable = "false"\n',
        "\thalt-height=7\napi.enable = false\n",
    ],
)
def test_files_as_people_save_them_mean_the_same(load, text):
    settings = load(text)
    assert (settings.halt_height, settings.api.enable) == (7, False)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("halt_height = 7", 'unknown key "halt_height" (did you mean "halt-height"?)'),
        ("[api]\nadress = ''", 'unknown key "api.adress" (did you mean "address"?)'),
        ("[statesync]", 'did you mean "state-sync"?'),
        ("[log]\nhalt-height = 7", "it belongs above the first [table]"),
        ("halt-height = 1\nhalt-height = 2\n", "line 2"),
        ("halt-height = -1", "halt-height: Expected `int` >= 0"),
        ("halt-height = true", "halt-height: Expected `int`"),
        ("api = 3", "api: Expected `object`"),
        ("[abci]\ntransport = 'tcp'", '"socket" or "grpc"'),
        ("[grpc]\naddress = '9090'", 'grpc.address: "9090" is not an address such as'),
        ("[grpc]\naddress = ':9090'", "is not an address"),
        ("[api]\naddress = 'localhost:70000'", "is not an address"),
        ("minimum-gas-prices = '0,0025untrn'", "is not a gas price such as 0.0025untrn"),
        ("halt-height = 7".encode("utf-16"), "save it as UTF-8"),
    ],
)
def test_a_mistake_is_named_and_never_becomes_a_default(load, content, message):
    with pytest.raises(UserError, match=rf"app\.toml.*{re.escape(message)}"):
        load(content)
