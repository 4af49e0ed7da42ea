from glia_workers.core.hdm.memo import memo


def test_a_cache_keeps_short_words_up_to_its_size_and_never_long_ones():
    computed = []
    remember = memo(2)(computed.append)
    long = "x" * 200
    for word in ("a", "b", "a", long, long, "b", "c", "a"):
        remember(word)
    assert computed == ["a", "b", long, long, "c", "a"]
