"""The `tab` of an entry's body, in each database's SQL. The index `entries_by_tab` holds exactly these expressions."""

TAB_OF_BODY = {
    "sqlite": """CASE WHEN instr(body, '"tab"') AND json_valid(body) THEN json_extract(body, '$.tab') END""",
    # PostgreSQL reads no field of a JSON text that has a NUL anywhere.
    "postgresql": r"""CASE WHEN strpos(body, '"tab"') > 0 THEN replace(body, '\u0000', '\u0020')::json ->> 'tab' END""",
}
