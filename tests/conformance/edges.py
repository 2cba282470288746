"""What the generators share: edge values, and cartc's rule for NaNs.

They write each float arithmetic instruction as «TYPE (instruction)». For another engine that
becomes a call which makes the result canonical, so that it must agree with cartc on every bit.
"""
import math
import re
import struct

ZEROS = [0.0, -0.0]
# Around the limits of each conversion to an integer, and of exact rounding.
POWERS = [sign * 2.0 ** power * scale for power in (23, 31, 32, 52, 63, 64) for sign in (1, -1)
          for scale in (1, 0.75, 1 - 2 ** -24, 1 + 2 ** -23, 1 + 2 ** -31, 1 - 2 ** -53)]
SMALL = [1, -1, 0.5, -0.5, 1.5, -2.5, 0.49999997, 2 ** -149, -2 ** -1074, 3.4e38, math.inf,
         -math.inf]
NAN_BITS = {32: [0x7FC00000, 0xFFC00000, 0x7F800001, 0xFFA00123],
            64: [0x7FF8 << 48, 0xFFF8 << 48, 0x7FF0 << 48 | 1, 0xFFF4 << 48 | 0x123]}

CANONICAL = "".join(f"""
  (func $canonical_{t} (param {t}) (result {t})
    (select (local.get 0) ({t}.const nan) ({t}.eq (local.get 0) (local.get 0))))"""
                    for t in ("f32", "f64"))
CANONICAL_VECTORS = "".join(f"""
  (func $canonical_{shape} (param v128) (result v128)
    (v128.bitselect (local.get 0) ({shape}.splat ({shape[:3]}.const nan))
      ({shape}.eq (local.get 0) (local.get 0))))""" for shape in ("f32x4", "f64x2"))


def both_forms(marked):
    """For cartc, and for another engine."""
    return (re.sub(r"«\w+|»", "", marked),
            marked.replace("«", "(call $canonical_").replace("»", ")"))


def unknown(value):
    """An i32 that no compiler can fold. The module must have a mutable global $zero."""
    return f"(i32.add (global.get $zero) (i32.const {value % (1 << 32)}))"


def bits_of(number, width):
    return int.from_bytes(struct.pack("<f" if width == 32 else "<d", number), "little")


def float_bits(generator, width):
    """Zeros are the most likely, since compilers are careless of their signs."""
    kind = generator.choice([ZEROS] * 4 + [SMALL] * 3 + [POWERS] * 2 + [None])
    return bits_of(generator.choice(kind), width) if kind else generator.choice(NAN_BITS[width])


def integer_bits(generator, width):
    half = 1 << generator.choice([width, width, width // 2]) - 1
    edges = [0, 1, -1, half, half - 1, -half, -half - 1, 2 * half - 1, 2 * half,
             generator.getrandbits(width), generator.getrandbits(5)]
    return generator.choice(edges) % (1 << width)


def float_text(bits, width):
    number, = struct.unpack("<f" if width == 32 else "<d", bits.to_bytes(width // 8, "little"))
    if not math.isnan(number):
        return number.hex()
    payload = bits % (1 << (23 if width == 32 else 52))
    return f"{'-' * (bits >> width - 1)}nan:{payload:#x}"


def data_segment(address, values, width):
    escaped = "".join(f"\\{byte:02x}" for value in values
                      for byte in value.to_bytes(width // 8, "little"))
    return f'(data (i32.const {address}) "{escaped}")'
