"""Reading a pasted issue by its parts."""

import pytest

from glia_workers.core.recall.issue.parts import Frame, read

REPORT = """Totals ignore the coupon
<!-- Thank you for filing an issue! Please search for duplicates first. -->
### Describe the bug
- [x] I have read the documentation
The total is the same with and without a coupon, see https://example.com/receipts/7 for one.
```python
cart.total(coupon="SPRING")
```
    >>> cart.items
KeyError: 'no such coupon'
**Environment**
- Python version: 3.11.2
- shop 2.4.1
_No response_
"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_templates_links_and_versions_are_left_out(newline):
    issue = read(REPORT.replace("\n", newline))
    assert issue.title == "Totals ignore the coupon"
    assert issue.prose == [
        "The total is the same with and without a coupon, see   for one.",
        "KeyError: 'no such coupon'",
    ]
    assert issue.code == ['cart.total(coupon="SPRING")', "    >>> cart.items"]
    assert issue.errors == ["'no such coupon'"]


@pytest.mark.parametrize(
    ("line", "frame"),
    [
        (
            '  File "/opt/env/shop/cart.py", line 12, in total',
            ("/opt/env/shop/cart.py", 12, "total"),
        ),
        (r'  File "C:\My Env\shop\cart.py", line 3, in add', ("C:/My Env/shop/cart.py", 3, "add")),
        ("shop/cart.py:12: in total", ("shop/cart.py", 12, "total")),
        ("~/env/shop/cart.py in total(self, coupon)", ("~/env/shop/cart.py", 0, "total")),
        ("    at async Cart.total (/app/lib/cart.js:40:7)", ("/app/lib/cart.js", 40, "total")),
        ("\tat com.shop.Cart.total(Cart.java:88)", ("Cart.java", 88, "total")),
        ("lib/cart.rb:9:in 'Cart#total'", ("lib/cart.rb", 9, "total")),
        ("\t/src/shop/cart.go:31 +0x1d", ("/src/shop/cart.go", 31, "")),
        ("thread 'main' panicked at src/cart.rs:5:9:", ("src/cart.rs", 5, "")),
        ("#0 /var/www/src/Cart.php(17): total()", ("/var/www/src/Cart.php", 17, "")),
    ],
)
def test_a_frame_is_read_in_each_language(line, frame):
    assert read(f"It crashes\n{line}").frames == [Frame(*frame)]


def test_the_innermost_frame_is_last_whichever_way_it_was_printed():
    python = 'Traceback (most recent call last):\n File "a.py", line 1\n File "b.py", line 2'
    node = "TypeError: no\n    at inner (b.js:2:1)\n    at outer (a.js:1:1)"
    assert [frame.line for frame in read(python).frames] == [1, 2]
    assert [frame.line for frame in read(node).frames] == [1, 2]
    assert read(python).title == ""


def test_a_paragraph_has_its_first_sentence_as_a_title():
    issue = read("The total is wrong. " + "It has been so since the last release. " * 8)
    assert issue.title == "The total is wrong."
    assert issue.prose[0].startswith("It has been so")


@pytest.mark.parametrize("text", ["", "<!-- nothing -->\n", "where is\nthe total worked out"])
def test_a_few_words_are_no_issue(text):
    assert read(text) is None
