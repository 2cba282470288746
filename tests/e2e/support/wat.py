"""Pieces of WAT."""


def escaped(contents):
    """Any bytes, as the inside of a string."""
    return "".join(f"\\{byte:02x}" for byte in contents)


def i32(*numbers):
    return " ".join(f"(i32.const {number})" for number in numbers)


def data(address, contents):
    return f'(data {i32(address)} "{escaped(contents)}")'


def call(name, *numbers):
    return f"(call ${name} {i32(*numbers)})"
