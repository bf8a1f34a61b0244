"""Prints tables row by row, as their figures come in."""


class Table:
    def __init__(self, title, *columns, first_width=34):
        self._widths = [max(len(column), 9) for column in columns[1:]]
        self._first_width = first_width
        print(f"\n{title}")
        self.add(*columns)

    def add(self, label, *cells):
        padded = (
            f"{_text(cell):>{width}}" for cell, width in zip(cells, self._widths, strict=True)
        )
        print(f"{label:{self._first_width}}", *padded, sep="  ", flush=True)


def _text(cell):
    if isinstance(cell, float):
        return f"{cell:,.0f}" if cell >= 100 else f"{cell:.3g}"
    return f"{cell:,}" if isinstance(cell, int) else cell
