import io

import numpy as np

from tfjava_py import proto
from tfjava_py._dtypes import DataType
from tfjava_py._formats import bundle_data
from tfjava_py._formats.crc import masked_crc
from tfjava_py._ir.tensor_proto import VariantData


def test_each_check_of_a_variant_covers_all_before_it():
    names, checked, stored = ["a", "bb", "ccc"], b"", b""
    for name in names:
        data = proto.VariantTensorDataProto(type_name=name).SerializeToString()
        checked += len(data).to_bytes(8, "little") + data
        check = masked_crc(checked).to_bytes(4, "little")
        checked += check
        stored += bytes([len(data)]) + data + check
    items = np.fromiter((VariantData(name, b"", (), []) for name in names), object)
    assert bundle_data.encode(items, DataType.DT_VARIANT) == (stored, masked_crc(checked))
    found, checksum = bundle_data.decode(io.BytesIO(stored), len(stored), DataType.DT_VARIANT, (3,))
    assert ([item.type_name for item in found], checksum) == (names, masked_crc(checked))
