"""Builds the JSON that contracts send, and steps for the probe contract."""

import base64
import json


def b64(value):
    raw = value if isinstance(value, bytes) else json.dumps(value).encode()
    return base64.b64encode(raw).decode()


def unb64(text):
    return base64.b64decode(text)


def untrn(amount):
    return {"denom": "untrn", "amount": str(amount)}


def run(*steps):
    return {"run": list(steps)}


def write(key, value):
    return {"write": {"key": key, "value": value}}


def send(message, **options):
    return {"send": {"msg": message, **options}}


def execute(contract, message, funds=()):
    call = {"contract_addr": contract, "msg": b64(message), "funds": list(funds)}
    return {"wasm": {"execute": call}}


def pay(recipient, *coins):
    return {"bank": {"send": {"to_address": recipient, "amount": list(coins)}}}


def packed(message, variant="any"):
    value = b64(message.SerializeToString())
    return {variant: {"type_url": f"/{message.DESCRIPTOR.full_name}", "value": value}}


def smart(contract, message):
    return {"wasm": {"smart": {"contract_addr": contract, "msg": b64(message)}}}
