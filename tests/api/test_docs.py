"""The reference tables say what the code does. A failure shows the rows to add and remove."""

import re

from cronmod.proto import options
from cronmod.sdk.errors import ChainError
from cronmod.sdk.pagination import MAX_PAGE_BYTES, MAX_PAGE_ENTRIES
from cronmod_node.api import dev, limits, rest_routes
from cronmod_node.api.errors import Status
from cronmod_node.app import DEFAULT_QUERY_GAS
from cronmod_node.tx import decoding
from tests.support.toolchain import ROOT


def rows(page, heading):
    text = (ROOT / "docs" / page).read_text()
    section = re.search(rf"^## {heading}\n(.*?)(?=^## |\Z)", text, re.MULTILINE | re.DOTALL)[1]
    return [line for line in section.splitlines() if line.startswith("| ")][1:]


def method_rows(gateway):
    for path, method in sorted(gateway.methods.items()):
        rules = [f"`{r.verb} {r.path.replace('=**', '')}`" for r in options.http_rules(method)]
        fields = ", ".join(field.name for field in method.input_type.fields)
        yield f"| `{path[1:]}` | {', '.join(rules)} | {fields} |"


def message_rows(router):
    for url, route in sorted(router.messages.items()):
        message = route.request.DESCRIPTOR
        amino_name = options.amino_name(message) or url
        yield f"| `{url}` | {options.signer_field(message)} | `{amino_name}` |"


def error_rows():
    summaries, kinds = {}, [ChainError]
    for kind in kinds:
        kinds += kind.__subclasses__()
        if hasattr(kind, "code") and kind.__module__.startswith("cronmod"):
            summaries.setdefault((kind.codespace, kind.code), kind.summary)
    for (codespace, code), summary in sorted(summaries.items()):
        yield f"| `{codespace}/{code}` | {summary} |"


def test_every_method_is_listed(served):
    assert set(rows("api.md", "Methods")) == set(method_rows(served.gateway))


def test_every_message_is_listed(served):
    assert set(rows("api.md", "Messages")) == set(message_rows(served.chain.app.machine.router))


def test_every_error_code_is_listed():
    assert set(rows("clients.md", "Error codes")) == set(error_rows())


def test_every_status_is_listed():
    listed = [row[:-2].split(" | ")[1:] for row in rows("clients.md", "Errors")]
    assert sorted(listed) == sorted([s.go_name, str(s.http), str(s.abci)] for s in Status)


def test_the_limits_are_those_of_the_code():
    stated = dict(row[2:].split(" | ")[:2] for row in rows("api.md", "Limits"))
    assert stated == {
        "gRPC message, REST body, ABCI Query data": f"{limits.MAX_REQUEST_BYTES >> 20} MiB",
        "Transaction": f"{decoding.MAX_TX_BYTES >> 20} MiB, {decoding.MAX_MESSAGES:,} messages",
        "URL": f"{limits.MAX_URL_BYTES >> 10} KiB, {rest_routes.MAX_PARAMETERS} parameters",
        "Headers": f"{limits.MAX_HEADER_BYTES >> 10} KiB",
        "Requests in progress": f"{limits.MAX_CONCURRENT_REQUESTS} for each server",
        "Connections": f"{limits.MAX_CONNECTIONS} for each server",
        "Reflection streams": str(limits.MAX_REFLECTION_STREAMS),
        "Time to send a REST request, or read its reply": f"{limits.REQUEST_READ_SECONDS} s",
        "Age of a gRPC connection": f"{limits.GRPC_CONNECTION_SECONDS} s",
        "Query gas": f"{DEFAULT_QUERY_GAS:,}",
        "Page of a list": f"{MAX_PAGE_ENTRIES:,} entries, about {MAX_PAGE_BYTES >> 10} KiB",
        "Search text": f"{limits.MAX_SEARCH_BYTES} bytes",
        "Page of a search": (
            f"{limits.MAX_SEARCH_RESULTS} transactions, {limits.MAX_SEARCH_PAGE_BYTES >> 20} MiB"
        ),
        "Error text": f"{limits.MAX_ERROR_BYTES:,} bytes",
        "Blocks and transactions that `dev` keeps": (
            f"{dev.MAX_KEPT_ENTRIES:,} and {dev.MAX_KEPT_BYTES >> 20} MiB of each"
        ),
    }
