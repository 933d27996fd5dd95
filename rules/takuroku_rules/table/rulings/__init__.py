"""What a void or a correction does, at every table. The commands are in `table.disputes`.

`history` reads the log from a ruling's subject on, and knows what rests on what. `takeback` restores the sheets.
`voiding` and `correcting` put the two together.
"""
