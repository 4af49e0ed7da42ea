"""The two English word lists that the tokeniser needs."""

STOP_WORDS = """
a about after again all also am an and any are as at be because been before being both but by can
could d did didn do does doesn doing don during each for from had has have having he her here hers
him his how i if in into is isn it its just ll m me might more most my no nor not of on or other our
re s shall she should so some such t than that the their them then there these they this those to
too us ve very was wasn we were what when where whether which while who whom whose why will with
would you your
""".split()  # noqa: SIM905

# Irregular forms that a suffix stemmer cannot join. Forms that are common words in their own
# right (left, bit, bound, rose) are not listed.
_IRREGULAR = """
become became; begin began begun; break broke broken; bring brought; build built; buy bought;
catch caught; child children; choose chose chosen; come came; draw drew drawn; drink drank;
drive drove driven; eat ate eaten; fall fell fallen; feed fed; feel felt; fight fought; find found;
fly flew flown; foot feet; forget forgot forgotten; freeze froze frozen; get got gotten;
give gave given; go went gone goes; grow grew grown; hang hung; hear heard; hide hid hidden;
hold held; index indices; keep kept; know knew known; lead led; lose lost; make made; man men;
mean meant; meet met; mouse mice; override overrode overridden; pay paid; person people;
ride rode ridden; run ran; say said; see saw seen; seek sought; sell sold; send sent; shoot shot;
show shown; sing sang sung; sit sat; sleep slept; speak spoke spoken; spend spent; stand stood;
steal stole stolen; swim swam; take took taken; teach taught; tell told; think thought;
throw threw thrown; tooth teeth; understand understood; wake woke; wear wore worn; win won;
woman women; write wrote written
"""
BASE_FORMS = {
    form: forms[0] for forms in map(str.split, _IRREGULAR.split(";")) for form in forms[1:]
}
