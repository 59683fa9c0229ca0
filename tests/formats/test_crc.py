import numpy as np

from tfjava_py._formats.crc import RunningCrc, masked_crc, masked_crcs


def test_the_standard_check_value():
    assert masked_crc(b"123456789") == masked_crc(b"1234", bytearray(b"56"), memoryview(b"789")) == 0xC78AB0E5
    running = RunningCrc()
    assert [running.add(part) for part in (b"", b"1234", b"56789")][::2] == [0xA282EAD8, 0xC78AB0E5]
    assert masked_crcs([b"123456789", b""]).tolist() == [0xC78AB0E5, 0xA282EAD8]


def test_an_array_counts_as_its_row_major_bytes():
    x = np.arange(600_000, dtype=np.float32).reshape(1000, -1)
    for view in (x, x.T, x[0, ::2], x[:0], x[1, 1, ...]):
        assert masked_crc(view) == masked_crc(view.tobytes())
