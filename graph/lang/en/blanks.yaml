# How a sentence closes over a fact that is not known. `graph/lang/blanks.py` reads these.

# Regular expressions for the words beside the blank.
title_before: \b(?:dear|(?:mrs?|ms|miss|dr)\.?(?:/(?:mrs?|ms)\.?)?)
title_after: -san\b
is: \b(?:is|are|was|were|be)
names: \b(?:is|are|was|were|be|called|named)
leads_to: \b(?:to|for|on|at|by|from|with|of|in|into|within|over|under|until|before|after|than|an?|the|your)|[$£€¥]
unit: (?:days?|hours?|minutes?|weeks?|months?|items?|points?|yuan|dollars?)\b|%
owns: "['’]s\\b"
greets: \b(?:hi|hello)\b

# What is said instead.
you: you
your: your
is_unknown: \g<word> not known
unknown: (not known)
