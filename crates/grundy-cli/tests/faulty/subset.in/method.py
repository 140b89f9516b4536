def moves(row: str):
    yield row.title()
