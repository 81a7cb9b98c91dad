"""Money is stored as whole millionths of the currency's main unit: exact, and it sorts."""

from decimal import Decimal

MILLION = 1_000_000
MOST_MILLIONTHS = 2**63 - 1


def to_millionths(amount: Decimal) -> int:
    return round(amount * MILLION)


def from_millionths(millionths: int) -> Decimal:
    return Decimal(millionths) / MILLION


def written_amount(amount: Decimal | float) -> str:
    """For people to read: with thousands marked, and never one decimal place alone."""
    exact = Decimal(str(amount))
    return f"{exact:,.2f}" if exact.as_tuple().exponent == -1 else f"{exact:,f}"
