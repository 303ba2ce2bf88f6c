"""One look for one meaning, on every page.

Colours are mid-tones, so they show on both themes, and each has its own dash, so that lines stay
apart in greyscale and for colour-blind readers.
"""

from typing import Any

INK = "#31333f"  # The app's style sheet swaps exactly this colour for the theme's text colour.
GREY = "#8a8f99"
GRID = "rgba(128,132,145,0.18)"
SADDLE_VEIL = "rgba(234,235,238,0.82)"  # It too is swapped for a shade of the theme's background.
GAP_SHADE = "rgba(128,132,145,0.1)"
CLEAR = "rgba(0,0,0,0)"
# Over a map, where a shade would change what the colours say.
SADDLE_HATCH = {"shape": "/", "fgcolor": "#787d87", "bgcolor": CLEAR, "size": 10, "solidity": 0.14}
MEMBER = "rgba(228,87,46,0.28)"
CLASS_COLOURS = ("#6f8fb3", "#cfa55f")
CLASS_SYMBOLS = ("square", "circle")
CLASS_SHADE = "rgba(207,165,95,0.13)"

Line = dict[str, Any]
SEMINCL: Line = {"color": "#e4572e", "width": 3.5}
WITHOUT_LAMBDA2: Line = {"color": "#a0703c", "width": 2.2, "dash": "9px,5px"}
NCL: Line = {"color": "#009e73", "width": 2.2, "dash": "12px,4px,3px,4px"}
TRUTH: Line = {"color": INK, "width": 1.6, "dash": "2px,3px"}
MEMBERS: Line = {"color": MEMBER, "width": 1}
OTHER_SEEDS: Line = {"color": "rgba(228,87,46,0.6)", "width": 1.5}
SURFACE: Line = {"color": "rgba(128,132,145,0.8)", "width": 1.2}
ONE_MEMBER: Line = {"color": INK, "width": 2.2}
PINNED: Line = {"color": "rgba(128,132,145,0.55)", "width": 7}
MEMBER_ERROR: Line = {"color": "#c9920e", "width": 2.2, "dash": "14px,4px"}
DIVERSITY: Line = {"color": "#a56be0", "width": 2.2, "dash": "5px,3px"}
UNLABELED_DIVERSITY: Line = {"color": "#2f86d6", "width": 2.2, "dash": "1.5px,3px"}
EXACT_LIMIT: Line = {"color": INK, "width": 3}
PAPER_BOUND: Line = {"color": "#d1409f", "width": 2.5, "dash": "10px,5px"}
WORKING_RULE: Line = {"color": "#d1409f", "width": 2, "dash": "2px,4px"}
BLOCK_DESCENT: Line = {"color": "#7f86e8", "width": 2.5}
SCG: Line = {"color": "#9c7b5a", "width": 2.5, "dash": "7px,3px"}
BIAS: Line = {"color": INK, "width": 2}
VARIANCE: Line = {"color": "#b0764f", "width": 2.2, "dash": "12px,4px,3px,4px"}
SSL_ELM: Line = {"color": "#5b5bd6", "width": 3.5}
ELM = NCL  # Green is whatever sees labeled points only.
GRAPH: Line = {"color": "rgba(138,143,153,0.5)", "width": 0.7}
MUST_LINK: Line = {"color": INK, "width": 1.6}
CANNOT_LINK: Line = {"color": "#c0504d", "width": 1.6, "dash": "5px,4px"}

# Transparent scales show the theme's background at their weak end.
GOOD_TO_BAD = [[0, "rgba(23,175,195,0.9)"], [1, "rgba(23,175,195,0)"]]
NEGATIVE_TO_POSITIVE = [
    [0, "rgba(150,130,110,0.85)"],
    [0.4999, "rgba(150,130,110,0.12)"],
    [0.5, "rgba(23,175,195,0.35)"],
    [1, "rgba(23,175,195,1)"],
]
BETTER_TO_WORSE = [
    [0, "rgba(23,175,195,1)"],
    [0.5, "rgba(138,143,153,0)"],
    [1, "rgba(150,110,70,1)"],
]
CLASS_SCORES = [[0, "#3f6ea5"], [0.5, "rgba(200,200,200,0.15)"], [1, "#d28b1e"]]
FEW_TO_MANY_SADDLES = [[0, "rgba(128,132,145,0)"], [1, "rgba(128,132,145,0.7)"]]
LITTLE_TO_MUCH_DIVERSITY = [[0, "rgba(165,107,224,0)"], [1, "rgba(165,107,224,1)"]]

UNLABELED = {"color": GREY, "size": 4, "opacity": 0.7}
TICK = {"color": GREY, "symbol": "line-ns-open", "size": 10}
LABELED = {"color": CLASS_COLOURS[0], "size": 4.5, "opacity": 0.7}
CURRENT = {"color": SEMINCL["color"], "size": 13, "line": {"color": "white", "width": 2}}
SADDLE_MARK = {"color": INK, "size": 9, "symbol": "x"}


def number(value: float, digits: int = 3) -> str:
    """A number as a reader would write it."""
    return tidy(f"{value:.{digits}g}")


def error_text(error: float, has_classes: bool) -> str:
    return f"{error:.1f}%" if has_classes else number(error)


def tidy(text: str) -> str:
    text = text.replace("e-0", "e-").replace("e+0", "e").replace("e+", "e")
    return text.replace("-", "−").replace("inf", "∞")


def faint(colour: str, opacity: float = 0.18) -> str:
    """A hex colour, nearly transparent."""
    return "rgba({},{},{},{})".format(*bytes.fromhex(colour[1:]), opacity)
