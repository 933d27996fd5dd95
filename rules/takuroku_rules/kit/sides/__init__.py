"""The check that most games have: characters on one or more sides roll, use options, accept, and are ranked.

A game gives its terms and its options. It may keep events and commands of its own shapes by subclassing the ones
here, and the shared code finds them through the game's vocabulary. `standard` supplies those that it leaves out.
"""
