"""The numbers, units and dates of Spanish, French, Italian and Portuguese."""

from audiobook.text.normalising import symbol_names
from audiobook.text.normalising.rewriting import one_of, table
from audiobook.text.normalising.romance.figures import Figures, Numbers

# Up to the last "million", which is a masculine noun itself, a number does not agree.
_BELOW_MILLIONS = r"(?!.*\bmil[lh][oóõã]\w+ .*\w \w|.*\bmil[lh][oóõã]\w+ \w+$)"
_GREEK_MASCULINES = (
    r"d[ií]a|mapa|planeta|poeta|cometa|\w*(?:[eo]|[^l]i|gra|dra)ma|\w+ista|papa|cura"
)

SPANISH_FIGURES = Figures(
    Numbers(
        "es",
        little_words="""
            a al ante antes como con cuando de del desde después donde e el él ella ellas ellos en
            entonces entre era es esas esos esta estas este esto estos fue ha hasta hay la las le
            les lo los luego mas más me menos mi mientras mis nada nadie ni no nos o para pero por
            pues que qué se según si sí sin sobre son su sus te tras tú un una unas unos y ya yo
        """,
        feminine_noun=rf"(?!(?:{_GREEK_MASCULINES})s?$)\w+as?|\w+(?:[cs]i[oó]n|dad|tud)(?:es)?|"
        + one_of(
            "vez veces noche tarde parte mujer calle clase llave nave torre mano foto flor ley"
        )
        + "(?:e?s)?",
        plural_noun="s",
        plural=((r"^\w+", r"\g<0>s"),),
        masculine=(
            (r"veintiuno ", "veintiún "),
            (r"\buno ", "un "),
            (r"(ón|ones)(?= \w+$)", r"\1 de"),
        ),
        feminine=(
            (r"uno(?= \w+$)", "una"),
            (rf"ientos\b{_BELOW_MILLIONS}", "ientas"),
            (r"(ón|ones)(?= \w+$)", r"\1 de"),
        ),
        mended=(("veintiuno mil", "veintiún mil"), (r"\buno mil", "un mil"), ("quadra", "cuadra")),
    ),
    symbol_names.SPANISH,
    words=table("""
        decimal = coma, . = punto, : = y, :00 = -, – = a, of = de, per = por, cents = _,
        ² = cuadrado, ³ = cúbico, /2 = medio, /3 = tercio, k = mil/mil, M = millón/millones
    """)
    | {"out of": "de", "million of": "de"},
    units=table("""
        km = kilómetro, m = metro, cm = centímetro, mm = milímetro, nm = nanómetro, kg = kilo,
        g gr = gramo, mg = miligramo, t = tonelada, l L = litro, ml mL = mililitro, cl = centilitro,
        h hs = hora, min = minuto, s seg = segundo, ms = milisegundo, W = vatio, kW = kilovatio,
        MW = megavatio, kWh = kilovatio hora, V = voltio, Hz = hercio, kHz = kilohercio,
        MHz = megahercio, GHz = gigahercio, kB KB = kilobyte, MB = megabyte, GB = gigabyte,
        kcal = kilocaloría, km/h = kilómetro por hora, °C ºC ° = grado, °F = grado Fahrenheit,
        ptas pts = peseta
    """),
    months="""enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre
        diciembre""",
    before_time="las",
    first_is_ordinal=False,
)

FRENCH_FIGURES = Figures(
    Numbers(
        "fr",
        little_words="""
            a à alors après au aux avant avec c ce ces cette d dans de depuis des dès donc du elle
            elles en est et il ils j je l la le les lui ma mais me mes moins mon ne non nous on ou
            où par pas plus pour puis qu que qui sa sans se ses si son sous sur te tu un une vers
            vous y
        """,
        feminine_noun=r"(?!(?:musée|lycée|côté|été|comté|traité|député|invité|comité|silence|squelette)s?$)"
        r"(?:\w+(?:[ts]ion|ée|té|ette|elle|ance|ence|ure|ade|ille|aine|ière|ie|sse|ise)|"
        + one_of("""
            heure minute seconde page fois nuit femme personne livre lieue tonne place chambre
            maison voix table marche lettre ligne pièce chose porte ville classe carte balle étoile
            île âme note pomme tête main part règle image fleur dent case rue dose chance langue
        """)
        + ")s?",
        plural_noun="[sx]",
        plural=((r"^\w+(?<![sxz])\b", r"\g<0>s"),),
        feminine=((r"\bun(?= \w+$)", "une"),),
        mended=((r"\bde (?=[aeiou])", "d'"),),
    ),
    symbol_names.FRENCH,
    words=table("""
        decimal = virgule, . = point, : :00 = _, – = à, per = par, cents = _, ² = carré, ³ = cube,
        /2 = demi, /3 = tiers, /4 = quart, k = mille/mille, M = million
    """)
    | {"out of": "sur", "million of": "de"},
    units=table("""
        km = kilomètre, m = mètre, cm = centimètre, mm = millimètre, nm = nanomètre, kg = kilo,
        g = gramme, mg = milligramme, t = tonne, l L = litre, ml mL = millilitre, cl = centilitre,
        ha = hectare, h = heure, min mn = minute, s = seconde, ms = milliseconde, W = watt,
        kW = kilowatt, MW = mégawatt, kWh = kilowattheure, V = volt, Hz = hertz, kHz = kilohertz,
        MHz = mégahertz, GHz = gigahertz, ko Ko = kilooctet, Mo = mégaoctet, Go = gigaoctet,
        kcal = kilocalorie, km/h = kilomètre-heure, fr = franc, °C ºC ° = degré,
        °F = degré Fahrenheit
    """),
    months="janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    before_time="dès",
)

ITALIAN_FIGURES = Figures(
    Numbers(
        "it",
        little_words="""
            a ad agli ai al alla alle allora che chi ci come con da dagli dai dal dalla degli dei
            del della delle di dopo e è ed egli era fra fu gli ha ho i il in io l la le lei lo lui
            ma mi ne negli nei nel nella no noi non o per più poi quando quasi se si sì su sui sul
            ti tra tu un una vi voi
        """,
        feminine_noun=rf"(?!(?:{_GREEK_MASCULINES})$)\w+a|\w+(?:ione|tà)|parte|notte|chiave|nave|ore",
        plural_noun="(?!)",  # only "one" agrees
        plural=((r"^(\w+)[oe]\b", r"\1i"), (r"^(\w+)a\b", r"\1e")),
        masculine=((r"^uno (?!z|s[^aeiou]|gn|ps)", "un "),),
        feminine=((r"^uno (?=[aeiou])", "un'"), (r"^uno ", "una ")),
        mended=(("centouno", "centuno"),),
    ),
    symbol_names.ITALIAN,
    words=table("""
        decimal = virgola, . = punto, : = e, :00 = -, – = a, per = al, cents = e _, ² = quadrato,
        ³ = cubo, /2 = mezzo, k = mille/mila, M = milione
    """)
    | {"out of": "su", "million of": "di"},
    units=table("""
        km = chilometro, m = metro, cm = centimetro, mm = millimetro, nm = nanometro, kg = chilo,
        g gr = grammo, mg = milligrammo, t = tonnellata, l L = litro, ml mL = millilitro,
        cl = centilitro, h = ora, min = minuto, s sec = secondo, ms = millisecondo, W = watt,
        kW = chilowatt, MW = megawatt, kWh = chilowattora/chilowattora, V = volt, Hz = hertz,
        kHz = chilohertz, MHz = megahertz, GHz = gigahertz, MB = megabyte/megabyte,
        GB = gigabyte/gigabyte, kcal = chilocaloria, mq = metro quadro/metri quadri,
        km/h = chilometro orario/chilometri orari, °C ºC ° = grado, °F = grado Fahrenheit
    """),
    months="""gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre
        dicembre""",
    before_time="ore alle dalle delle le",
)

PORTUGUESE_FIGURES = Figures(
    Numbers(
        "pt_BR",
        little_words="""
            a à ao aos após as às até com como da das de depois desde do dos e é ela elas ele eles
            em então entre era eu foi há já mais mas me menos na não nas no nos nós o os ou para
            pela pelas pelo pelos pois por quando que se sem seu seus só sua suas te tu um uma
        """,
        feminine_noun=rf"(?!(?:{_GREEK_MASCULINES}|\w*grama)s?$)\w+as?|\w+(?:ção|ções|dades?|age[mn]s?)|"
        + one_of("vez noite tarde parte mulher classe chave nave torre mão foto flor lei mãe irmã")
        + "(?:e?s)?",
        plural_noun="s",
        plural=((r"^\w+(?<![sz])\b", r"\g<0>s"),),
        masculine=((r"(lhão|lhões)(?= \w+$)", r"\1 de"),),
        feminine=(
            (rf"\bum\b{_BELOW_MILLIONS}", "uma"),
            (rf"\bdois\b{_BELOW_MILLIONS}", "duas"),
            (rf"(?<=[czh])entos\b{_BELOW_MILLIONS}", "entas"),
            (r"(lhão|lhões)(?= \w+$)", r"\1 de"),
        ),
    ),
    symbol_names.PORTUGUESE,
    words=table("""
        decimal = vírgula, . = ponto, : = e, :00 = _, – = a, of = de, per = por,
        cents = e _ centavos, ² = quadrado, ³ = cúbico, /2 = meio, /3 = terço, k = mil/mil,
        M = milhão/milhões
    """)
    | {"out of": "de", "million of": "de"},
    units=table("""
        km = quilômetro, m = metro, cm = centímetro, mm = milímetro, nm = nanômetro, kg = quilo,
        g = grama, mg = miligrama, t = tonelada, l L = litro, ml mL = mililitro, ha = hectare,
        h hs = hora, min = minuto, s seg = segundo, ms = milissegundo, W = watt, kW = quilowatt,
        MW = megawatt, kWh = quilowatt-hora, V = volt, Hz = hertz, kHz = quilohertz,
        MHz = megahertz, GHz = gigahertz, MB = megabyte, GB = gigabyte, kcal = quilocaloria,
        km/h = quilômetro por hora, °C ºC ° = grau, °F = grau Fahrenheit
    """),
    months="""janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro
        dezembro""",
    before_time="às",
)
