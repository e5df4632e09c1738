"""Random sequences of all that a user does with books, and with no --overwrite."""

import random
from contextlib import suppress

import pytest

from audiobook.conversion.correction import find_audiobook
from audiobook.errors import AudiobookError
from audiobook.files import file_sha256
from audiobook.jobs.watch import Inbox
from audiobook.jobs.watch_library import WatchLibrary
from audiobook.settings import Settings
from tests import converting
from tests.jobs.running import run
from tests.stories import chapters_of, sentence, write_story

STEPS = 30


class User:
    """Each chapter's title names its book, and every book has the same title and author."""

    def __init__(self, queue, folder, seed):
        self.queue, self.folder, self.chance = queue, folder, random.Random(seed)
        self.inbox = folder / "inbox"
        self.stories = {}  # by path
        self.count = self.clock = 0
        self.swap(self.inbox / "a" / "book.md")
        self.watcher = Inbox(self.inbox, WatchLibrary(queue, folder / "library", Settings()))

    def book(self):
        return self.chance.choice(sorted(self.stories))

    def write(self, path, chapters):
        self.stories[path] = chapters
        write_story(path, chapters, title="Tales", author="A. Writer")

    def fresh(self, name, count):
        self.count += 1
        texts = chapters_of(self.chance.random(), count, 2).values()
        return {f"Book {name} {self.count} {n}": f"{text} Zed sat." for n, text in enumerate(texts)}

    def choices(self):
        return self.chance.choice(
            [{}, {}, {"chapters": (1,)}, {"chapters": (1, 3)}, {"speed": 1.1}]
        )

    def swap(self, path=None):
        self.write(path or self.book(), self.fresh(self.count, 3))

    def edit(self):
        path = self.book()
        chapters = dict(self.stories[path])
        title = self.chance.choice(list(chapters))
        match self.chance.randrange(3):
            case 0:
                chapters[title] += f" {sentence(self.chance)}"
            case 1:
                chapters = self.fresh(title.split()[1], 1) | chapters
            case 2 if len(chapters) > 2:
                del chapters[title]
        self.write(path, chapters)

    def move(self):
        """A whole folder, after which another book may take the old path."""
        old, self.count = self.book(), self.count + 1
        new = old.parent.rename(self.inbox / f"moved {self.count}") / old.name
        self.stories[new] = self.stories.pop(old)
        if self.chance.random() < 0.5:
            self.swap(old)

    def convert(self):
        converting.run(self.book(), **self.choices())

    def fix(self):
        path = self.chance.choice([self.book(), *sorted(self.folder.rglob("*.m4b"))])
        converting.fix(path, f"Zed = {self.chance.choice(['zee', 'zod', 'zid'])}")

    def add(self):
        self.queue.add([self.book()], Settings(**self.choices()))
        run(self.queue)

    def retry(self):
        self.queue.retry(*(job.id for job in self.queue.jobs()[-3:]))
        run(self.queue)

    def watch(self):
        for _ in range(2):
            self.clock += 10
            self.watcher.poll(self.clock)
        run(self.queue)

    def audiobooks(self):
        return {
            path: (file_sha256(path), set(converting.titles_heard(path)))
            for path in self.folder.rglob("*.m4b")
        }


@pytest.mark.parametrize(
    "seed", [*range(3), *(pytest.param(n, marks=pytest.mark.slow) for n in range(3, 40))]
)
def test_no_audiobook_is_replaced_by_another_book_or_by_a_part_of_itself(queue, tmp_path, seed):
    user = User(queue, tmp_path, seed)
    actions = ["convert", "fix", "add", "retry", "watch", "move", "edit", "edit", "swap"]
    user.convert()
    replacements = 0
    for action in ["fix", *user.chance.choices(actions, k=STEPS)]:
        before = user.audiobooks()
        with suppress(AudiobookError):
            getattr(user, action)()
        after = user.audiobooks()
        assert not any("unexpected" in (job.error or "") for job in queue.jobs())
        for path, (sha256, titles) in before.items() if action != "move" else ():
            assert titles <= after[path][1], action
            assert len({title.split()[1] for title in after[path][1]}) == 1, action
            replacements += sha256 != after[path][0]
    for path, (_, titles) in after.items():
        assert {chapter.title for chapter in find_audiobook(path).chapters} == titles
    assert replacements or len(after) > 1
