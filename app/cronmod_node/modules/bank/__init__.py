"""Native coins."""

from cronmod_node.modules.bank.ledger import Bank
from cronmod_node.modules.bank.module import BankModule

__all__ = ["Bank", "BankModule"]
