"""Replays, snapshots and saved games, read and written from docs/file-format.md alone."""
import ctypes
import io
import zlib

import cbor2

SELF_DESCRIBED = b"\xd9\xd9\xf7"
ZSTD = ctypes.CDLL("libzstd.so.1")
ZSTD.ZSTD_decompress.restype = ZSTD.ZSTD_compress.restype = ctypes.c_ssize_t


def zstd(function, data, room, *level):
    out = ctypes.create_string_buffer(room)
    size = function(out, ctypes.c_size_t(room), bytes(data), ctypes.c_size_t(len(data)), *level)
    assert size >= 0
    return out.raw[:size]


def decompress(data):
    return zstd(ZSTD.ZSTD_decompress, data, 1 << 22)


def compress(data):
    return zstd(ZSTD.ZSTD_compress, data, len(data) + len(data) // 8 + 1024, 1)


def decode(data):
    """The header, and the chunks as (name, map), having checked every checksum."""
    assert data.startswith(SELF_DESCRIBED)
    stream = io.BytesIO(data)
    stream.seek(len(SELF_DESCRIBED))
    header = cbor2.load(stream)
    assert zlib.crc32(data[:stream.tell()]) == cbor2.load(stream)
    chunks = []
    while (start := stream.tell()) < len(data):
        name, payload, checksum = cbor2.load(stream)
        assert payload.tag == 24
        assert zlib.crc32(data[start:stream.tell() - len(cbor2.dumps(checksum))]) == checksum
        chunks.append((name, cbor2.loads(payload.value)))
    return header, chunks


def encode(header, chunks):
    parts = [SELF_DESCRIBED + cbor2.dumps(header)]
    parts += [b"\x83" + cbor2.dumps(name) + cbor2.dumps(cbor2.CBORTag(24, cbor2.dumps(payload)))
              for name, payload in chunks]
    return b"".join(part + cbor2.dumps(zlib.crc32(part)) for part in parts)


def inputs(codes):
    """The input of each frame in a frames chunk."""
    stream, last, frames = io.BytesIO(codes), b"", []
    while first := stream.read(1):
        code = first[0]
        if code >= 0x80:
            last = bytes(stream.read(1)[0] if i < 7 and code >> i & 1 else byte
                         for i, byte in enumerate(last))
        elif code == 0x7F:
            last = stream.read(int.from_bytes(stream.read(4), "little"))
        elif code >= 0x40:
            last = stream.read(code - 0x40)
        frames += [last] * (code + 1 if code < 0x40 else 1)
    return frames
