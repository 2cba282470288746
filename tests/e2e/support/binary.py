"""Modules put together byte by byte, where the text format cannot say it or takes too long."""

HEADER = b"\0asm\1\0\0\0"
TYPES, IMPORTS, FUNCTIONS, TABLES, MEMORIES, GLOBALS, EXPORTS, CODE = 1, 2, 3, 4, 5, 6, 7, 10
NOTHING_TO_NOTHING = b"\x60\0\0"
BLOCK, LOOP, END = b"\x02\x40", b"\x03\x40", b"\x0b"
IF_GLOBAL, BRANCH_IF_GLOBAL = b"\x23\0\x04\x40", b"\x23\0\x0d\0"


def leb(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + leb(number >> 7)


def sized(contents):
    return leb(len(contents)) + contents


def vector(items):
    return leb(len(items)) + b"".join(items)


def section(number, items):
    return bytes([number]) + sized(vector(items))


def function_imports(module, names):
    return section(IMPORTS, [sized(module) + sized(name) + b"\0\0" for name in names])


def cart(code=b"", local_count=0, name=None):
    """Exports `update`, which has that code and name. Its one global is 0."""
    body = vector([leb(local_count) + b"\x7f"]) + code + END
    names = b"\0" + sized(sized(b"name") + section(1, [b"\0" + sized(name)])) if name else b""
    return b"".join([HEADER, section(TYPES, [NOTHING_TO_NOTHING]), section(FUNCTIONS, [b"\0"]),
                     section(GLOBALS, [b"\x7f\1\x41\0" + END]),
                     section(EXPORTS, [sized(b"update") + b"\0\0"]),
                     section(CODE, [sized(body)]), names])
