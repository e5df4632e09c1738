"""The abbreviations, symbols and units of Spanish, French, Italian and Portuguese."""

from audiobook.text.rewriting import table
from audiobook.text.romance import Conventions

SPANISH = Conventions(
    numbers="es",
    titles=table("""
        Sr = señor, Sra = señora, Srta = señorita, Sres = señores, Dr = doctor, Dra = doctora,
        D = don, Dña Dª = doña, Sto = santo, Sta = santa, Prof = profesor, Gral = general,
        Excmo = excelentísimo, Avda Av = avenida
    """),
    references=table("""
        pág p = página, págs pp = páginas, cap Cap = capítulo, vol Vol = volumen,
        art Art = artículo, núm Nº N.º nº n.º = número
    """),
    closers=table("""
        etc = etcétera, Ud Vd = usted, Uds Vds = ustedes, EE.UU = Estados Unidos,
        a.C = antes de Cristo, d.C = después de Cristo, aprox = aproximadamente
    """)
    | {"EE. UU": "Estados Unidos", "p. ej": "por ejemplo", "a. C": "antes de Cristo"},
    signs=table("""
        decimal = coma, . = punto, : = y, – = a, − = menos, % = por ciento, & = y, + = más,
        = = igual a, @ = arroba
    """),
    units=table("""
        € = un euro/euros, $ = un dólar/dólares, R$ = un real/reales, £ = una libra/libras,
        km = un kilómetro/kilómetros, m = un metro/metros, cm = un centímetro/centímetros,
        mm = un milímetro/milímetros, kg = un kilo/kilos, g = un gramo/gramos, h = una hora/horas,
        km/h = un kilómetro por hora/kilómetros por hora, °C ºC ° = un grado/grados
    """),
    labels="capítulo capitulo libro parte tomo acto escena canto siglo volumen jornada",
    masculine=r"\.?º|\.°|(?<=\d)\.?(?:er|ro|do|to|mo|vo)",
    feminine=r"\.?ª",
    last_ordinal_ruler=10,
)

FRENCH = Conventions(
    numbers="fr",
    titles=table("""
        M = monsieur, MM = messieurs, Mme = madame, Mmes = mesdames, Mlle = mademoiselle,
        Mlles = mesdemoiselles, Mgr = monseigneur, Dr = docteur, Pr = professeur, St = saint,
        Ste = sainte, cf Cf = confer
    """),
    references=table("""
        p = page, pp = pages, chap Chap = chapitre, vol Vol = volume, art Art = article,
        N° n° Nº nº = numéro
    """),
    closers=table("etc = et cetera, c.-à-d = c'est-à-dire, Cie = compagnie")
    | {"av. J.-C": "avant Jésus-Christ", "apr. J.-C": "après Jésus-Christ", "p. ex": "par exemple"},
    signs=table("""
        decimal = virgule, . = point, : = h, – = à, − = moins, % = pour cent, & = et, + = plus,
        = = égale, @ = arobase
    """),
    units=table("""
        € = un euro/euros, $ = un dollar/dollars, R$ = un réal/réaux, £ = une livre/livres,
        km = un kilomètre/kilomètres, m = un mètre/mètres, cm = un centimètre/centimètres,
        mm = un millimètre/millimètres, kg = un kilo/kilos, g = un gramme/grammes,
        h = une heure/heures, km/h = un kilomètre-heure/kilomètres-heure, fr = un franc/francs,
        °C ºC ° = un degré/degrés
    """),
    labels="chapitre livre partie tome acte scène chant volume an",
    masculine=r"(?:er|e|ème|ième|ᵉʳ|ᵉ)s?",
    feminine=r"re|ère|ʳᵉ",
    last_ordinal_ruler=1,
)

ITALIAN = Conventions(
    numbers="it",
    titles=table("""
        Sig sig = signor, Sig.ra sig.ra = signora, Sig.na sig.na = signorina, Dr Dott dott = dottor,
        Dott.ssa dott.ssa = dottoressa, Prof prof = professor, Prof.ssa prof.ssa = professoressa,
        Avv avv = avvocato, Ing ing = ingegner, Mons = monsignor, cfr Cfr = confronta
    """),
    references=table("""
        pag p = pagina, pp pagg = pagine, cap Cap = capitolo, vol Vol = volume, art Art = articolo,
        n N° n° = numero
    """),
    closers=table("ecc etc = eccetera, a.C = avanti Cristo, d.C = dopo Cristo"),
    signs=table("""
        decimal = virgola, . = punto, : = e, – = a, − = meno, % = per cento, & = e, + = più,
        = = uguale a, @ = chiocciola
    """),
    units=table("""
        € = un euro/euro, $ = un dollaro/dollari, R$ = un real/real, £ = una sterlina/sterline,
        km = un chilometro/chilometri, m = un metro/metri, cm = un centimetro/centimetri,
        mm = un millimetro/millimetri, kg = un chilo/chili, g = un grammo/grammi, h = un'ora/ore,
        km/h = un chilometro orario/chilometri orari, °C ºC = un grado/gradi
    """),
    labels="capitolo libro parte tomo atto scena canto secolo volume",
    masculine=r"[º°](?!C)",
    feminine=r"ª",
    last_ordinal_ruler=99,
    ordinal_labels="capitolo libro tomo atto canto secolo volume",
)

PORTUGUESE = Conventions(
    numbers="pt_BR",
    titles=table("""
        Sr = senhor, Sra = senhora, Srta = senhorita, Srs = senhores, Dr = doutor, Dra = doutora,
        Prof = professor, Profa = professora, Sto = santo, Sta = santa, Exmo = excelentíssimo,
        D = dom/dona, Av = avenida
    """),
    references=table("""
        pág p = página, págs pp = páginas, cap Cap = capítulo, vol Vol = volume,
        art Art = artigo, Nº N.º nº n.º = número
    """),
    closers=table("etc = et cetera, a.C = antes de Cristo, d.C = depois de Cristo")
    | {"p. ex": "por exemplo", "V. Exa": "Vossa Excelência"},
    signs=table("""
        decimal = vírgula, . = ponto, : = e, – = a, − = menos, % = por cento, & = e, + = mais,
        = = igual a, @ = arroba
    """),
    units=table("""
        € = um euro/euros, $ = um dólar/dólares, R$ = um real/reais, £ = uma libra/libras,
        km = um quilômetro/quilômetros, m = um metro/metros, cm = um centímetro/centímetros,
        mm = um milímetro/milímetros, kg = um quilo/quilos, g = um grama/gramas, h = uma hora/horas,
        km/h = um quilômetro por hora/quilômetros por hora, °C ºC ° = um grau/graus
    """),
    labels="capítulo capitulo livro parte tomo ato acto cena canto século volume",
    masculine=r"\.?º|\.°",
    feminine=r"\.?ª",
    last_ordinal_ruler=10,
)
