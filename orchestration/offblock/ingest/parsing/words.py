"""SQL that reads words for yes and no, and for what became of a flight.

A word that is not listed gives null, so that the reader can count it.
"""

# Written as `folded` leaves them. Spreadsheets translate TRUE and FALSE.
YES = (
    *("true", "t", "yes", "y", "evet", "dogru", "var", "ja", "wahr", "waar", "oui", "vrai"),
    *("si", "sim", "vero", "verdadero", "verdadeiro", "prawda", "tak", "да", "истина"),
)
NO = (
    *("false", "f", "no", "n", "hayir", "yanlis", "yok", "nein", "falsch", "nee", "onwaar"),
    *("non", "faux", "nao", "falso", "fałsz", "nie", "нет", "ложь"),
)
# Each pattern is matched at the start of a cell, since boards add a time or a gate.
STATUSES = {
    "cancelled": r"(flight )?(cancell?(ed|ad[oa]|at[oa]|ation)?|cnld?|cncl|cnx|cxl?d?|iptal"
    r"|annule|annulliert|gestrichen)\b",
    "diverted": r"(diverted|diversion|divert|div|dvt|yonlendirildi|umgeleitet|deroute)\b",
    "estimated": r"(estimated?|est|expected|tahmini)\b",
    "flown": r"(flown|operated|completed?|actual|departed|dep|arrived|arr|landed|at gate|airborne"
    r"|active|en ?route|in (air|flight)|on ?time|delayed|late|early|ok|normal|kalkti|indi|uctu"
    r"|gerceklesti|gecikmeli|zamaninda)\b",
    "scheduled": r"(scheduled|sched?|planned|open|closed|confirmed|boarding|check.?in|gate"
    r"|go to gate|(final|last) call|planlandi|planli)\b",
}


def folded(text: str) -> str:
    """The text in lower case and without accents, with Turkish's dotless i as any other."""
    return f"lower(strip_accents(replace(trim({text}), '\u0131', 'i')))"


def yes_or_no(text: str) -> str:
    return (
        f"(case when {folded(text)} in {YES} then true when {folded(text)} in {NO} then false end)"
    )


def status(text: str) -> str:
    """One of the keys of `STATUSES`."""
    cases = (
        f"when regexp_matches({folded(text)}, '^{pattern}') then '{name}'"
        for name, pattern in STATUSES.items()
    )
    return f"(case {' '.join(cases)} end)"
