# Generated from proto/ by `make proto`. Do not edit.
# ruff: noqa
# fmt: off
from google.protobuf.internal.enum_type_wrapper import EnumTypeWrapper
from cronmod.proto import POOL, message_class
_P = "cosmos.auth.v1beta1."
BaseAccount = message_class(_P + "BaseAccount")
ModuleAccount = message_class(_P + "ModuleAccount")
Params = message_class(_P + "Params")
GenesisState = message_class(_P + "GenesisState")
QueryAccountsRequest = message_class(_P + "QueryAccountsRequest")
QueryAccountsResponse = message_class(_P + "QueryAccountsResponse")
QueryAccountRequest = message_class(_P + "QueryAccountRequest")
QueryAccountResponse = message_class(_P + "QueryAccountResponse")
QueryParamsRequest = message_class(_P + "QueryParamsRequest")
QueryParamsResponse = message_class(_P + "QueryParamsResponse")
QueryModuleAccountsRequest = message_class(_P + "QueryModuleAccountsRequest")
QueryModuleAccountsResponse = message_class(_P + "QueryModuleAccountsResponse")
QueryModuleAccountByNameRequest = message_class(_P + "QueryModuleAccountByNameRequest")
QueryModuleAccountByNameResponse = message_class(_P + "QueryModuleAccountByNameResponse")
Bech32PrefixRequest = message_class(_P + "Bech32PrefixRequest")
Bech32PrefixResponse = message_class(_P + "Bech32PrefixResponse")
QueryAccountInfoRequest = message_class(_P + "QueryAccountInfoRequest")
QueryAccountInfoResponse = message_class(_P + "QueryAccountInfoResponse")
MsgUpdateParams = message_class(_P + "MsgUpdateParams")
MsgUpdateParamsResponse = message_class(_P + "MsgUpdateParamsResponse")
