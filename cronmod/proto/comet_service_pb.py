# Generated from proto/ by `make proto`. Do not edit.
# ruff: noqa
# fmt: off
from google.protobuf.internal.enum_type_wrapper import EnumTypeWrapper
from cronmod.proto import POOL, message_class
_P = "cosmos.base.tendermint.v1beta1."
Block = message_class(_P + "Block")
Header = message_class(_P + "Header")
GetLatestValidatorSetRequest = message_class(_P + "GetLatestValidatorSetRequest")
GetLatestValidatorSetResponse = message_class(_P + "GetLatestValidatorSetResponse")
Validator = message_class(_P + "Validator")
GetBlockByHeightRequest = message_class(_P + "GetBlockByHeightRequest")
GetBlockByHeightResponse = message_class(_P + "GetBlockByHeightResponse")
GetLatestBlockRequest = message_class(_P + "GetLatestBlockRequest")
GetLatestBlockResponse = message_class(_P + "GetLatestBlockResponse")
GetSyncingRequest = message_class(_P + "GetSyncingRequest")
GetSyncingResponse = message_class(_P + "GetSyncingResponse")
GetNodeInfoRequest = message_class(_P + "GetNodeInfoRequest")
GetNodeInfoResponse = message_class(_P + "GetNodeInfoResponse")
VersionInfo = message_class(_P + "VersionInfo")
Module = message_class(_P + "Module")
