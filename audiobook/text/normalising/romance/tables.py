"""The abbreviations and ordinals of Spanish, French, Italian and Portuguese."""

from audiobook.text.normalising.rewriting import table
from audiobook.text.normalising.romance.figure_tables import (
    FRENCH_FIGURES,
    ITALIAN_FIGURES,
    PORTUGUESE_FIGURES,
    SPANISH_FIGURES,
)
from audiobook.text.normalising.romance.rules import Conventions

# Typed for an ordinal's raised o, between an article and a noun.
_DEGREE_SIGN = r"°(?<=\b(?i:el|del|al|[dn]?o|ao) \d+°)(?= \p{L}{2})"

SPANISH = Conventions(
    figures=SPANISH_FIGURES,
    titles=table("""
        Sr = señor, Sra = señora, Srta = señorita, Sres = señores, Dr = doctor, Dra = doctora,
        D = don, Dña Dª = doña, Sto = santo, Sta = santa, Prof = profesor, Gral = general,
        Excmo = excelentísimo, Avda Av = avenida, Sras = señoras, Excma = excelentísima,
        Ilmo = ilustrísimo, Lic Lcdo = licenciado, Ing = ingeniero, Profa = profesora, Fr = fray,
        Mons = monseñor, Tte = teniente, Cnel = coronel, Pza = plaza, S = san/santa
    """),
    references=table("""
        pág p = página, págs pp = páginas, cap Cap = capítulo, vol Vol = volumen,
        art Art = artículo, núm Nº N.º nº n.º N° n° = número, s = siglo, fig = figura,
        tel = teléfono
    """),
    closers=table("""
        etc = etcétera, Ud Vd = usted, Uds Vds = ustedes, EE.UU = Estados Unidos,
        a.C = antes de Cristo, d.C = después de Cristo, aprox = aproximadamente, a.m = a eme,
        p.m = pe eme, Cía = compañía
    """)
    | {"EE. UU": "Estados Unidos", "p. ej": "por ejemplo", "a. C": "antes de Cristo"}
    | {"d. C": "después de Cristo", "a. m": "a eme", "p. m": "pe eme"},
    in_address=table(". = punto, / = barra, - = guion, _ = guion bajo, : = dos puntos"),
    labels="capítulo capitulo libro parte tomo acto escena canto siglo volumen jornada",
    masculine=rf"\.?º(?! C\b)|\.°|{_DEGREE_SIGN}|(?<=\d)\.?(?:er|ro|do|to|mo|vo)",
    feminine=r"\.?ª|(?<=\d)\.?(?:e?ra|da|ta|ma|va)",
    last_ordinal_ruler=10,
    before_noun=((r"(primer|tercer)o$", r"\1"),),
).rules()

FRENCH = Conventions(
    figures=FRENCH_FIGURES,
    titles=table("""
        M = monsieur, MM = messieurs, Mme = madame, Mmes = mesdames, Mlle = mademoiselle,
        Mlles = mesdemoiselles, Mgr = monseigneur, Dr = docteur, Pr = professeur, St = saint,
        Ste = sainte, bd Bd = boulevard, cf Cf = confer
    """),
    references=table("""
        p = page, pp = pages, chap Chap = chapitre, vol Vol = volume, art Art = article,
        N° n° Nº nº = numéro, fig = figure, t = tome, tél = téléphone
    """),
    closers=table("""
        etc = et cetera, c.-à-d = c'est-à-dire, Cie = compagnie, env = environ, janv = janvier,
        févr = février, avr = avril, juill = juillet, oct = octobre, nov = novembre, déc = décembre
    """)
    | {"av. J.-C": "avant Jésus-Christ", "apr. J.-C": "après Jésus-Christ", "p. ex": "par exemple"},
    in_address=table(". = point, / = slash, - = tiret, _ = tiret bas, : = deux-points"),
    labels="chapitre livre partie tome acte scène chant volume an",
    masculine=r"(?:er|e|ème|eme|è|ième|(?<=\b2)n?d)s?",
    feminine=r"(?:re|ère|ere|(?<=\b2)n?de)s?",
    last_ordinal_ruler=1,
).rules()

ITALIAN = Conventions(
    figures=ITALIAN_FIGURES,
    titles=table("""
        Sig sig = signor, Sig.ra sig.ra = signora, Sig.na sig.na = signorina, Dr Dott dott = dottor,
        Dott.ssa dott.ssa = dottoressa, Prof prof = professor, Prof.ssa prof.ssa = professoressa,
        Avv avv = avvocato, Ing ing = ingegner, Mons = monsignor, On on = onorevole,
        Rag rag = ragionier, Cav cav = cavalier, Geom geom = geometra, Sigg = signori,
        S = san/santa, cfr Cfr = confronta
    """),
    references=table("""
        pag p = pagina, pp pagg = pagine, cap Cap = capitolo, vol Vol = volume, art Art = articolo,
        n N° n° nº = numero, sec = secolo, fig = figura, tel = telefono
    """),
    closers=table("ecc etc = eccetera, a.C = avanti Cristo, d.C = dopo Cristo"),
    in_address=table(". = punto, / = barra, - = trattino, _ = trattino basso, : = due punti"),
    labels="capitolo libro parte tomo atto scena canto secolo volume",
    # The sign for degrees serves for ordinals too, which follow an article or come before a noun.
    masculine=r"º(?!C)|°(?<=(?:\b(?i:il|al|del|nel|dal|sul|un|suo) |')\d+°)"
    r"|°(?= (?!(?:di|de\w*|all\w*|sotto|sopra|e|in|a|nel\w*|C)\b)\p{L})",
    feminine=r"ª",
    last_ordinal_ruler=99,
    ordinal_labels="capitolo libro parte tomo atto scena canto secolo volume",
    # "I Malavoglia", "I promessi sposi"
    article=r"I (?:\p{Lu}\p{Ll}|(?!d[ae]i|[ns][eu]i|poi|cui|qui|quasi)\p{Ll}{2,}i\b|(?:due|tre) )",
).rules()

PORTUGUESE = Conventions(
    figures=PORTUGUESE_FIGURES,
    titles=table("""
        Sr = senhor, Sra = senhora, Srta = senhorita, Srs = senhores, Dr = doutor, Dra = doutora,
        Prof = professor, Profa = professora, Sto = santo, Sta = santa, Exmo = excelentíssimo,
        D = dom/dona, Av = avenida, Exma = excelentíssima, Sras = senhoras, Pe = padre,
        Eng = engenheiro, Cel = coronel, Ten = tenente, Dep = deputado, S = são/santa,
        Sr.ª Srª = senhora, Dr.ª Drª = doutora
    """),
    references=table("""
        pág p = página, págs pp = páginas, cap Cap = capítulo, vol Vol = volume,
        art Art = artigo, Nº N.º nº n.º N° n° = número, séc = século, fig = figura,
        tel = telefone
    """),
    closers=table("etc = et cetera, a.C = antes de Cristo, d.C = depois de Cristo")
    | {"p. ex": "por exemplo", "V. Exa": "Vossa Excelência"},
    in_address=table(". = ponto, / = barra, - = hífen, _ = sublinhado, : = dois pontos"),
    labels="capítulo capitulo livro parte tomo ato acto cena canto século volume",
    masculine=rf"\.?º(?! C\b)|\.°|{_DEGREE_SIGN}",
    feminine=r"\.?ª",
    last_ordinal_ruler=10,
    ordinal_labels="século",
).rules()
