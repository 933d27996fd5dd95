from contextlib import ExitStack

from benchmarks.load.takuroku import OURS, Takuroku
from benchmarks.works.table_size import MOST_BYTES, bytes_on_the_wire


async def test_a_table_of_real_characters_is_sent_few_bytes(tmp_path):
    with ExitStack() as stack:
        sent = await bytes_on_the_wire(Takuroku(stack, OURS, tmp_path, "--backups=0", "--limit=witness_seconds=60"))
    assert {what: size for what, size in sent.items() if size > MOST_BYTES[what]} == {}
