"""Reads and writes protobuf's wire format, which spares each bot loading that library.

It knows no schema: a caller names a field by its number in bot.proto. This is a hot module.
"""

VARINT, FIXED64, DELIMITED, FIXED32 = 0, 1, 2, 5
FIELDS = 20
"""Fields with a number from this one up are skipped. The arrays of a Message have this length."""
LOW_32, LOW_64 = 0xFFFFFFFF, 0xFFFFFFFFFFFFFFFF


class Message:
    """A Message notes where its fields lie, and decodes one only when asked for it.

    Damaged bytes raise ValueError, either at once or when the damaged field is read.
    """

    def __init__(self, data: bytes) -> None:
        if type(data) is not bytes:
            raise TypeError("a message is made from bytes")
        self.data = data
        self._values = [0] * 20  # by field, its last varint
        self._starts = [0] * 20  # by field, the span that holds all of its values
        self._ends = [0] * 20
        self._scan(0, len(data), 0, 0, None)

    def number(self, field: int) -> int:
        """Return a uint32 or an enum."""
        return self._values[_checked(field)] & LOW_32

    def flag(self, field: int) -> bool:
        return self._values[_checked(field)] != 0

    def fixed32(self, field: int) -> int:
        found = self._payloads(field, 1 << FIXED32)
        return int.from_bytes(found[-1], "little") if found else 0

    def parts(self, field: int) -> list[bytes]:
        """Return the serialized messages of a repeated field."""
        return self._payloads(field, 1 << DELIMITED)

    def numbers(self, field: int) -> list[int]:
        """Return a repeated uint32 or enum, whether it is packed or not."""
        numbers = []
        for data in self._payloads(field, 1 << DELIMITED | 1 << VARINT):
            self._at = 0
            while self._at < len(data):
                numbers.append(self._varint(data, self._at) & LOW_32)
        return numbers

    def _payloads(self, field: int, kinds: int) -> list[bytes]:
        found: list[bytes] = []
        self._scan(self._starts[_checked(field)], self._ends[field], field, kinds, found)
        return found

    def _scan(self, at: int, end: int, wanted: int, kinds: int, found: list[bytes] | None) -> None:
        """Note where each field lies, or else add the wanted one's payloads to `found`."""
        data, value = self.data, 0  # in C, a bare pointer: every read is before `end`
        while at < end:
            # A call is slow when interpreted, so the usual short varints are read without one.
            start = at
            tag = data[at]
            at += 1
            if tag > 127 and at < end and data[at] < 128:
                tag += data[at] * 128 - 128
                at += 1
            elif tag > 127:
                tag = self._varint(self.data, start)
                at = self._at
            field, kind, payload = tag >> 3, tag & 7, at
            if kind in (VARINT, DELIMITED):
                if at < end and (value := data[at]) < 128:
                    at += 1
                else:
                    value = self._varint(self.data, at)
                    at = self._at
                if kind == DELIMITED:
                    payload = at
                    at += value if value < LOW_32 else LOW_32
            elif kind in (FIXED32, FIXED64):
                at += 4 if kind == FIXED32 else 8
            else:
                raise ValueError("the message is damaged: a field has no known wire type")
            if at > end:
                raise ValueError("the message is damaged: it ends within a field")
            if found is not None:
                if field == wanted and kinds >> kind & 1:
                    found.append(data[payload:at])
            elif field < FIELDS:
                if not self._ends[field]:
                    self._starts[field] = start
                self._ends[field] = at
                if kind == VARINT:
                    self._values[field] = value

    def _varint(self, data: bytes, at: int) -> int:
        """Return the varint that begins at `at`, and leave its end in `_at`."""
        value = shift = 0
        while at < len(data) and shift < 64:
            byte = data[at]
            value |= (byte & 127) << shift
            at += 1
            shift += 7
            if byte < 128:
                self._at = at
                return value & LOW_64
        raise ValueError("the message is damaged: a number has no end")


def _checked(field: int) -> int:
    if not 0 < field < FIELDS:
        raise IndexError("no such field is kept")
    return field


def written(field: int, value: int | bytes) -> bytes:
    """Return a serialized field: a number, a string's bytes or a message. Join them to merge."""
    if isinstance(value, bytes):
        return _encoded(field << 3 | DELIMITED) + _encoded(len(value)) + value
    return _encoded(field << 3 | VARINT) + _encoded(value) if value else b""


def _encoded(number: int) -> bytes:
    data = bytearray()
    while number > 127:
        data.append(number & 127 | 128)
        number >>= 7
    data.append(number)
    return bytes(data)
