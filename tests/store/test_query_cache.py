"""A query's cached value: what is read again, and when."""

from wyrdlog.projections.caches.query_cache import QueryCache


def test_a_fold_reads_only_what_is_new_or_corrected(gm, short_pages):
    def pages_read():
        read, history = [], gm.client.campaign.history

        def add(so_far, pages):
            read.extend(pages)
            return [*so_far, *pages]

        assert QueryCache("pages", list[int]).fold(history, [], add, "") == list(range(1, history.last_page + 1))
        return read

    gm.play("init Test" + "\nnote on" * 8)
    assert [pages_read(), pages_read()] == [[1, 2, 3], [3]]
    gm.play("note on\n" * 4)
    assert pages_read() == [3, 4]
    gm.play("undo 10")
    assert pages_read() == [3, 4]
    gm.play("undo 2")
    assert pages_read() == [1, 2, 3, 4]
