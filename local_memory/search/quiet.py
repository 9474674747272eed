"""Import this before Whoosh: 2.7.4 makes Python warn while compiling it, which no user can act on."""

import warnings

for _category in (SyntaxWarning, DeprecationWarning):
    warnings.filterwarnings("ignore", category=_category, module=r".*whoosh")
