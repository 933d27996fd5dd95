from contextlib import closing

from hypothesis import given, settings
from hypothesis import strategies as st

from takuroku_events.log.entry import Entry
from takuroku_projections.reading.entry_index import EntryIndex

THREADS = st.sampled_from([None, None, 1, 2, 63, 64, 65, 128, 129, 200, 0, -1, 10**30])


@settings(max_examples=30, deadline=None)
@given(st.lists(st.lists(THREADS, min_size=30, max_size=150), max_size=4))
def test_it_finds_what_a_search_of_the_whole_log_would(batches):
    log = []
    with closing(EntryIndex()) as index:
        for threads in batches:
            entries = [Entry(len(log) + place + 1, "", "all", "", "", "") for place in range(len(threads))]
            log += zip(entries, threads, strict=True)
            index.extend(entries, threads)
            for seq in 1, 2, 63, 64, 65, 128, 129, 200, 10**30:
                wanted = [entry for entry, thread in log[seq - 1 :] if seq in (entry.seq, thread)]
                assert index.thread(seq) == wanted
        assert list(index.entries(0, len(log))) == [entry for entry, _ in log]
