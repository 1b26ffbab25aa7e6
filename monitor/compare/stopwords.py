"""Words that say nothing of which event a posting is about. Frequencies would show it, but only after many postings."""

_ENGLISH = """
about above according across after again against ago ahead all almost along already also always am amid among an and
another any appeared are around as at away back be because been before behind being best better between big both but
by can com continue could day days did do does doing don done down during each early even ever every exclusive few
first for found friday from get gets getting give go goes going good got had has have having he her here hers him
his how however http https if in including inside into is isn it its just know last later latest least less let like
likely live ll look made make makes making many may me might monday more most much must my near need never new news
next no not now of off on once one only or other our out over own part people per post re read reading really report
reported reports right said same saturday say says see set several she should since so some still such sunday take
takes than that the their them then there these they thing things this those three through thursday time to today
too top tuesday two under until up update updates upon us use used using ve very via video want was watch way we
wednesday week well were what when where whether which while who whose why will with within without won would www
year years yet you your
"""
ENGLISH = frozenset(_ENGLISH.split())
CHINESE = frozenset("的了是在和与为将被把对从也就都而及或等有这那个之其于以不一中大上称已再又会要")
