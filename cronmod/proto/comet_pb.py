# Generated from proto/ by `make proto`. Do not edit.
# ruff: noqa
# fmt: off
from google.protobuf.internal.enum_type_wrapper import EnumTypeWrapper
from cronmod.proto import POOL, message_class
_P = "tendermint.types."
ConsensusParams = message_class(_P + "ConsensusParams")
BlockParams = message_class(_P + "BlockParams")
EvidenceParams = message_class(_P + "EvidenceParams")
ValidatorParams = message_class(_P + "ValidatorParams")
VersionParams = message_class(_P + "VersionParams")
ABCIParams = message_class(_P + "ABCIParams")
BlockIDFlag = EnumTypeWrapper(POOL.FindEnumTypeByName(_P + "BlockIDFlag"))
BLOCK_ID_FLAG_UNKNOWN = 0
BLOCK_ID_FLAG_ABSENT = 1
BLOCK_ID_FLAG_COMMIT = 2
BLOCK_ID_FLAG_NIL = 3
ValidatorSet = message_class(_P + "ValidatorSet")
Validator = message_class(_P + "Validator")
SignedMsgType = EnumTypeWrapper(POOL.FindEnumTypeByName(_P + "SignedMsgType"))
SIGNED_MSG_TYPE_UNKNOWN = 0
SIGNED_MSG_TYPE_PREVOTE = 1
SIGNED_MSG_TYPE_PRECOMMIT = 2
SIGNED_MSG_TYPE_PROPOSAL = 32
PartSetHeader = message_class(_P + "PartSetHeader")
BlockID = message_class(_P + "BlockID")
Header = message_class(_P + "Header")
Data = message_class(_P + "Data")
Vote = message_class(_P + "Vote")
Commit = message_class(_P + "Commit")
CommitSig = message_class(_P + "CommitSig")
SignedHeader = message_class(_P + "SignedHeader")
LightBlock = message_class(_P + "LightBlock")
Evidence = message_class(_P + "Evidence")
DuplicateVoteEvidence = message_class(_P + "DuplicateVoteEvidence")
LightClientAttackEvidence = message_class(_P + "LightClientAttackEvidence")
EvidenceList = message_class(_P + "EvidenceList")
Block = message_class(_P + "Block")
