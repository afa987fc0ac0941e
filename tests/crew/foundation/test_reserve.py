import zlib

from groundcrew.foundation import reserve
from groundcrew.foundation.parallel import map_parallel


def test_it_is_filled_once_with_what_cannot_be_compressed(tmp_path):
    file = tmp_path / "reserve"
    file.write_bytes(b"left over")
    map_parallel(reserve.keep, [file] * 16)
    kept = file.read_bytes()
    assert len(kept) == reserve.SIZE
    assert len(zlib.compress(kept, 1)) > 0.99 * reserve.SIZE
    assert len({kept[start : start + 4096] for start in range(0, len(kept), 4096)}) == 489
