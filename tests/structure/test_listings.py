"""Code listings give way to a cue, and what only looks like one is read."""

import pytest

from audiobook.reading import read_book
from tests.epubs import METADATA, narration, prose, skipped, texts

CUE = "Code listing omitted."
PYTHON = '<pre class="python">x = 1</pre><p>Then:</p>'


@pytest.mark.parametrize(
    "listing",
    [
        '<div class="highlight-ruby"><div class="highlight"><pre>puts tide</pre></div></div>',
        '<pre data-type="programlisting" data-code-language="go">defer tide</pre>',
        '<pre><code class="lang-sql">select tide</code></pre>',
        "<pre>(define (tide h)\n  (* h 2))\n\n(display (tide 3))</pre>",
        "<pre>SELECT height, port\nFROM tide\nORDER BY 1;</pre>",
        "<pre>&lt;ul&gt;\n  &lt;li&gt;tide&lt;/li&gt;\n&lt;/ul&gt;</pre>",
        "<pre><code>$ tide now\nHigh water is at six.\nLow water is at noon.\nBye.</code></pre>",
        '<p class="CodeA">if tide &gt; 3:</p><p class="CodeB">go(boat)</p><p class="code">end</p>',
        "<pre><code>tide f [] = []\ntide f (x:xs) = f x</code></pre>",
        '<pre>10 PRINT "tide"\n20 GOTO 10</pre>',
        "<pre>[tide]\nport = 80\nhost = harbour</pre>",
        "<p><code>let tide = 3;<br/>show(tide);</code></p>",
        '<div style="white-space: pre">tide &lt;- c(1, 2)\nplot(tide)</div>',
    ],
)
def test_a_listing_gives_way_to_one_cue(read, listing):
    book = read([f"<p>Call <code>ebb()</code> so:</p>{listing}<p>It turns.</p>"])
    assert texts(book) == ["Call ebb() so:", CUE, "It turns."]
    ((reason, text),) = skipped(book)
    assert reason == "code listing" and "tide" in text


STORY = [
    "<pre>The tide comes in;\n  the tide goes out;\nand so do we (at last);</pre>",
    "<pre><code>Dear Ann,\n\nCome home (and bring the friend(s) you spoke of).\n\nTom</code></pre>",
    '<pre><code class="language-text">ARRIVING TUESDAY STOP SEND BOAT STOP</code></pre>',
    '<p class="code">The password is swordfish.</p>',
    '<div class="highlight"><p>Never sail alone.</p></div>',
    '<pre class="c">THE OLD MILL\nFor sale</pre>',
]


@pytest.mark.parametrize(
    "story",
    [
        *STORY,
        "<pre><code>[Level up!]\nStrength: 10 -> 12\nHP = 40/40\nSkill: Fireball(2)</code></pre>",
        "<pre>&lt;ann_b&gt; are you there\n&lt;tom_k&gt; yes\n&lt;ann_b&gt; good</pre>",
        "<pre><code>love = grief</code></pre>",
        "<pre>2 eggs (large)\n1 cup flour; sifted\nbake = 20 min</pre>",
        "<pre>&gt; go north\nYou are in a cave.\n&gt; light lamp</pre>",
        "<pre>anyone lived by\na grey(green\nsea)and sang</pre>",
        "<pre>He wore the coat }\nand hat and boots }\nof his father. }</pre>",
    ],
)
def test_what_only_looks_like_code_is_read(read, story):
    book = read([f"<p>It said:</p>{story}"])
    assert CUE not in narration(book) and not book.skipped


def test_a_manuals_commands_are_code_and_its_prose_is_not(read):
    command = "<pre><code>make install</code></pre>"
    assert not read([f"<p>Type:</p>{command}"]).skipped
    book = read([PYTHON * 4 + command + "<p>And:</p>".join(["", *STORY])])
    assert [text for _, text in skipped(book)] == ["x = 1"] * 4 + ["make install"]


@pytest.mark.parametrize(
    "listing",
    [
        '<table class="highlighttable"><tr><td><pre>7\n8</pre></td>'
        "<td><pre>make\nmake check</pre></td></tr></table>",
        '<pre class="bash"><span class="linenos">7</span>make\n'
        '<span class="linenos">8</span>make check</pre>',
    ],
)
def test_line_numbers_are_not_read_even_with_their_code(epub, listing):
    path = epub([f"<p>Type:</p>{listing}"])
    assert texts(read_book(path)) == ["Type:", CUE]
    assert texts(read_book(path, include_kinds=["code"])) == ["Type:", "make\nmake check"]


def test_the_cue_is_in_the_language_that_is_spoken(epub):
    path = epub([prose(50) + PYTHON], metadata=METADATA.replace(">en<", ">it<"))
    assert "Frammento di codice omesso." in texts(read_book(path, language="it"))
    assert CUE in texts(read_book(path, language="en-GB"))


def test_markdown_and_text(read_file):
    text = "It ran:\n\n    The boats are in,\n    the nets are dry.\n\n```js\nsail\n```\n\nDone."
    verse = "The boats are in,\nthe nets are dry."
    assert texts(read_file("a.md", text, language="en")) == ["It ran:", verse, CUE, "Done."]
    assert not read_file("a.txt", text, language="en").skipped
