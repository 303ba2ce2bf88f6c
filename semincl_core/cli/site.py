"""`semincl site`: write the lessons and the explorers as files that need no server of ours."""

import argparse
import sys
from pathlib import Path

from semincl_core.live.lessons.reader import COURSE, CourseError, read_lessons
from semincl_core.site import SiteError
from semincl_core.site.build import build


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(
        "semincl site",
        description="Write the lessons and the explorers as plain files, for any web host.",
        epilog="The first build fetches Python for the browser with pip and npm.",
    )
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="where to write the site")
    parser.add_argument(
        "--lessons", type=Path, default=COURSE, metavar="DIR", help="a folder of your own lessons"
    )
    options = parser.parse_args(argv)
    try:
        build(options.folder, read_lessons(options.lessons), print)
    except (CourseError, SiteError) as error:
        sys.exit(f"semincl site: {error}")
    except OSError as error:
        sys.exit(f"semincl site: {error.filename or options.folder}: {error.strerror}.")
    print(
        f"The site is in {options.folder}. To look at it, run this and open http://127.0.0.1:8000"
    )
    print(f'  python -m http.server --bind 127.0.0.1 --directory "{options.folder}"')
