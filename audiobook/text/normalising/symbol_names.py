"""What each language calls the signs of mathematics and money, and the Greek letters."""

from dataclasses import dataclass

from audiobook.text.normalising.rewriting import table

GREEK_LETTERS = "αβγδεζηθικλμνξοπρστυφχψω"


@dataclass(frozen=True)
class SymbolNames:
    """Besides symbols, `signs` has keys for what depends on a sign's place.

    They are "^" (a power, with "_" for its exponent), "sub" (an index), "of" (in f(x)), "abs",
    "limits" (of a sum), "!" (a factorial), "~n", "<n" and ">n" (before a figure), and the letters
    that are also words.
    """

    signs: dict[str, str]
    currencies: dict[str, str]  # in the singular, or "singular/plural"
    greek: str  # in the order of GREEK_LETTERS
    letter_gap: str = " "  # stands between letters that are said by name


ENGLISH = SymbolNames(
    table("""
        + = plus, − = minus, × ⋅ ∙ ∗ ⨯ = times, ÷ = divided by, ∕ ⁄ = over, ± = plus or minus,
        ∓ = minus or plus, = = equals, ≠ = is not equal to, ≈ ≃ ≅ ∼ = is about, < = is less than,
        > = is greater than, ≤ ≦ ⩽ = is less than or equal to, ≥ ≧ ⩾ = is greater than or equal to,
        ≪ = is much less than, ≫ = is much greater than, ≡ = is equivalent to,
        ∝ = is proportional to, √ = the square root of, ∛ = the cube root of, ∞ = infinity,
        ∑ = the sum of, ∏ = the product of, ∫ = the integral of, ∂ = partial, ∇ = del, ∆ = delta,
        ∈ = is in, ∉ = is not in, ⊂ ⊆ = is a subset of, ⊃ ⊇ = is a superset of, ∪ = union,
        ∩ = intersection, ∅ = the empty set, ∀ = for all, ∃ = there exists, ¬ = not, ∧ & = and,
        ∨ = or, ∴ = therefore, ∵ = because, ∠ = angle, ⊥ ⟂ = is perpendicular to,
        ∥ = is parallel to, → ∶ = to, ← = from, ↔ ⇌ = to and from, ⇒ = implies,
        ⇔ = if and only if, ↑ = up, ↓ = down, | = bar, ~ = tilde, ′ = prime, % = percent,
        ‰ = per thousand, ° = degrees, @ = at, § = section, §§ = sections, ¶ = paragraph,
        ¶¶ = paragraphs, № # = number, © = copyright, ♯ = sharp, ♭ = flat, ♮ = natural, ✓ ✔ = yes,
        ✗ ✘ = no, ♀ = female, ♂ = male, ² = squared, ³ = cubed, ^ = to the power of _, sub = sub,
        of = of, abs = the absolute value of, ! = factorial, ~n = about, <n = less than,
        >n = more than, limits = from _ to _, a A = eigh
    """),
    table("""
        $ = dollar, £ = pound, € = euro, ¥ = yen/yen, ₹ = rupee, ₽ = rouble, ₩ = wahn/wahn,
        ¢ = cent, ₿ = bitcoin, ₪ = shekel, ₺ ₤ = lira, ₴ = hryvnia, ₦ = naira/naira, ₱ = peso,
        ₫ = dong/dong, ฿ = baht/baht, ₣ = franc, ₧ = peseta, ৳ = taka/taka, R$ = Brazilian real
    """),
    """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho
    sigma tau upsilon phi chi psi omega""",
    letter_gap=".",
)

SPANISH = SymbolNames(
    table("""
        + = más, − = menos, × ⋅ ∙ ∗ ⨯ = por, ÷ = dividido por, ∕ ⁄ = entre, ± = más menos,
        = = igual a, ≠ = distinto de, ≈ ≃ ≅ ∼ ~n = aproximadamente, < = menor que, > = mayor que,
        ≤ ≦ ⩽ = menor o igual que, ≥ ≧ ⩾ = mayor o igual que, ≡ = equivale a, ∝ = proporcional a,
        √ = raíz cuadrada de, ∞ = infinito, ∑ = suma de, ∏ = producto de, ∫ = integral de,
        ∂ = parcial, ∆ = delta, ∈ = pertenece a, ∉ = no pertenece a, ⊂ ⊆ = incluido en, ∪ = unión,
        ∩ = intersección, ∅ = conjunto vacío, ∀ = para todo, ∃ = existe, ¬ = no, ∧ & = y, ∨ = o,
        ∴ = por tanto, ∠ = ángulo, → ∶ = a, ← = desde, ⇒ = implica, ⇔ ↔ = si y solo si, ↑ = sube,
        ↓ = baja, | = barra, ~ = virgulilla, ′ = prima, % = por ciento, ‰ = por mil, ° = grados,
        @ = arroba, § ¶ = párrafo, № # = número, © = copyright, ² = al cuadrado, ³ = al cubo,
        ^ = elevado a _, sub = sub, of = de, abs = valor absoluto de, ! = factorial,
        <n = menos de, >n = más de, limits = de _ a _, x X = equis, y Y = i griega
    """),
    table("""
        $ = dólar/dólares, £ = libra, € = euro, ¥ = yen/yenes, ₹ = rupia, ₽ = rublo,
        ₩ = won/wones, ¢ = centavo, ₿ = bitcoin, ₱ = peso, ₧ = peseta, R$ = real/reales
    """),
    """alfa beta gamma delta épsilon dseta eta zeta iota kappa lambda mu nu xi ómicron pi ro
    sigma tau ípsilon fi ji psi omega""",
)

FRENCH = SymbolNames(
    table("""
        + = plus, − = moins, × ⋅ ∙ ∗ ⨯ = fois, ÷ = divisé par, ∕ ⁄ = sur, ± = plus ou moins,
        = = égale, ≠ = différent de, ≈ ≃ ≅ ∼ ~n = environ, < = inférieur à, > = supérieur à,
        ≤ ≦ ⩽ = inférieur ou égal à, ≥ ≧ ⩾ = supérieur ou égal à, ≡ ⇔ ↔ = équivaut à,
        ∝ = proportionnel à, √ = racine carrée de, ∞ = l'infini, ∑ = somme de, ∏ = produit de,
        ∫ = intégrale de, ∂ = d rond, ∆ = delta, ∈ = appartient à, ∉ = n'appartient pas à,
        ⊂ ⊆ = inclus dans, ∪ = union, ∩ = inter, ∅ = ensemble vide, ∀ = pour tout, ∃ = il existe,
        ¬ = non, ∧ & = et, ∨ = ou, ∴ = donc, ∠ = angle, → = vers, ∶ = pour, ← = depuis,
        ⇒ = implique, ↑ = en hausse, ↓ = en baisse, | = barre, ~ = tilde, ′ = prime, % = pour cent,
        ‰ = pour mille, ° = degrés, @ = arobase, § ¶ = paragraphe, № # = numéro, © = copyright,
        ² = au carré, ³ = au cube, ^ = puissance _, sub = indice, of = de,
        abs = valeur absolue de, ! = factorielle, <n = moins de, >n = plus de, y Y = i grec,
        limits = de _ à _
    """),
    table("""
        $ = dollar, £ = livre, € = euro, ¥ = yen, ₹ = roupie, ₽ = rouble, ₩ = won, ¢ = centime,
        ₿ = bitcoin, ₱ = peso, ₣ = franc, R$ = réal/réaux
    """),
    """alpha bêta gamma delta epsilone zêta êta thêta iota kappa lambda mu nu ksi omicrone pi rô
    sigma tau upsilone phi ki psi oméga""",
)

ITALIAN = SymbolNames(
    table("""
        + = più, − = meno, × ⋅ ∙ ∗ ⨯ = per, ÷ = diviso, ∕ ⁄ = fratto, ± = più o meno,
        = = uguale a, ≠ = diverso da, ≈ ≃ ≅ ∼ ~n = circa, < = minore di, > = maggiore di,
        ≤ ≦ ⩽ = minore o uguale a, ≥ ≧ ⩾ = maggiore o uguale a, ≡ = equivale a,
        ∝ = proporzionale a, √ = radice quadrata di, ∞ = infinito, ∑ = somma di, ∏ = prodotto di,
        ∫ = integrale di, ∂ = derivata parziale, ∆ = delta, ∈ = appartiene a,
        ∉ = non appartiene a, ⊂ ⊆ = incluso in, ∪ = unione, ∩ = intersezione, ∅ = insieme vuoto,
        ∀ = per ogni, ∃ = esiste, ¬ = non, ∧ & = e, ∨ = o, ∴ = quindi, ∠ = angolo, → ∶ = a, ← = da,
        ⇒ = implica, ⇔ ↔ = se e solo se, ↑ = su, ↓ = giù, | = barra, ~ = tilde, ′ = primo,
        % = per cento, ‰ = per mille, ° = gradi, @ = chiocciola, § ¶ = paragrafo, № # = numero,
        © = copyright, ² = al quadrato, ³ = al cubo, ^ = elevato a _, sub = con, of = di,
        abs = valore assoluto di, ! = fattoriale, <n = meno di, >n = più di, limits = da _ a _
    """),
    table("""
        $ = dollaro, £ = sterlina, € = euro/euro, ¥ = yen, ₹ = rupia, ₽ = rublo, ₩ = won,
        ¢ = centesimo, ₿ = bitcoin, ₱ = peso/pesos, ₤ = lira, R$ = real
    """),
    """alfa beta gamma delta epsilon zeta eta teta iota kappa lambda mu nu csi omicron pigreco ro
    sigma tau ipsilon fi chi psi omega""",
)

PORTUGUESE = SymbolNames(
    table("""
        + = mais, − = menos, × ⋅ ∙ ∗ ⨯ = vezes, ÷ = dividido por, ∕ ⁄ = sobre, ± = mais ou menos,
        = = igual a, ≠ = diferente de, ≈ ≃ ≅ ∼ ~n = aproximadamente, < = menor que, > = maior que,
        ≤ ≦ ⩽ = menor ou igual a, ≥ ≧ ⩾ = maior ou igual a, ≡ = equivale a, ∝ = proporcional a,
        √ = raiz quadrada de, ∞ = infinito, ∑ = soma de, ∏ = produto de, ∫ = integral de,
        ∂ = parcial, ∆ = delta, ∈ = pertence a, ∉ = não pertence a, ⊂ ⊆ = contido em, ∪ = união,
        ∩ = interseção, ∅ = conjunto vazio, ∀ = para todo, ∃ = existe, ¬ = não, ∧ & = e, ∨ = ou,
        ∴ = portanto, ∠ = ângulo, → ∶ = para, ← = de, ⇒ = implica, ⇔ ↔ = se e somente se, ↑ = sobe,
        ↓ = desce, | = barra, ~ = til, ′ = linha, % = por cento, ‰ = por mil, ° = graus,
        @ = arroba, § ¶ = parágrafo, № # = número, © = copyright, ² = ao quadrado, ³ = ao cubo,
        ^ = elevado a _, sub = índice, of = de, abs = módulo de, ! = fatorial, <n = menos de,
        >n = mais de, limits = de _ a _
    """),
    table("""
        $ = dólar/dólares, £ = libra, € = euro, ¥ = iene, ₹ = rupia, ₽ = rublo, ₩ = won,
        ¢ = centavo, ₿ = bitcoin, ₱ = peso, R$ = real/reais
    """),
    """alfa beta gama delta épsilon zeta eta teta iota capa lambda mi ni csi ômicron pi rô sigma
    tau úpsilon fi qui psi ômega""",
)

HINDI = SymbolNames(
    table("""
        + = जमा, − = ऋण, × ⋅ ∙ ∗ ⨯ = गुणा, ÷ = भाग, ∕ ⁄ = बटा, ± = धन या ऋण, = = बराबर,
        ≠ = बराबर नहीं, ≈ ≃ ≅ ∼ ~n = लगभग, < <n = छोटा है, > >n = बड़ा है,
        ≤ ≦ ⩽ = छोटा या बराबर, ≥ ≧ ⩾ = बड़ा या बराबर, ≡ = सर्वसम, ∝ = समानुपाती, √ = वर्गमूल,
        ∞ = अनंत, ∑ = योग, ∏ = गुणनफल, ∫ = समाकल, ∂ = आंशिक, ∆ = डेल्टा, ∈ = अवयव है,
        ∉ = अवयव नहीं, ⊂ ⊆ = उपसमुच्चय, ∪ = सम्मिलन, ∩ = सर्वनिष्ठ, ∅ = रिक्त समुच्चय,
        ∀ = प्रत्येक, ∃ = कोई, ¬ = नहीं, ∧ & = और, ∨ = या, ∴ ⇒ = इसलिए, ∠ = कोण, → = से,
        ∶ = अनुपात, ← = बायाँ तीर, ⇔ ↔ = यदि और केवल यदि, ↑ = ऊपर, ↓ = नीचे, | = बार, ~ = टिल्ड,
        ′ = डैश, % = प्रतिशत, ‰ = प्रति हज़ार, ° = डिग्री, @ = ऐट, § = धारा, ¶ = अनुच्छेद,
        № # = नंबर, © = कॉपीराइट, ² = का वर्ग, ³ = का घन, ^ = की घात _, sub = सब, of = ऑफ़,
        abs = मापांक, ! = क्रमगुणित, limits = _ से _ तक
    """),
    table("""
        $ = डॉलर, £ = पाउंड, € = यूरो, ¥ = येन, ₹ = रुपया/रुपये, ₽ = रूबल, ₩ = वॉन, ¢ = सेंट,
        ₿ = बिटकॉइन, ৳ = टका
    """),
    """अल्फ़ा बीटा गामा डेल्टा एप्सिलॉन ज़ीटा ईटा थीटा आयोटा कप्पा लैम्डा म्यू न्यू ज़ाई ओमिक्रॉन
    पाई रो सिग्मा टाउ अप्सिलॉन फ़ाई काई साई ओमेगा""",
)

CHINESE = SymbolNames(
    table("""
        + = 加, − = 减, × ⋅ ∙ ∗ ⨯ = 乘, ÷ ∕ ⁄ = 除以, ± = 正负, = = 等于, ≠ = 不等于,
        ≈ ≃ ≅ ∼ = 约等于, < <n = 小于, > >n = 大于, ≤ ≦ ⩽ = 小于等于, ≥ ≧ ⩾ = 大于等于, ≡ = 恒等于,
        ∝ = 正比于, √ = 根号, ∞ = 无穷大, ∑ = 求和, ∏ = 求积, ∫ = 积分, ∂ = 偏, ∆ = 德尔塔,
        ∈ = 属于, ∉ = 不属于, ⊂ ⊆ = 包含于, ∪ = 并, ∩ = 交, ∅ = 空集, ∀ = 任意, ∃ = 存在, ¬ = 非,
        ∧ = 且, & = 和, ∨ = 或, ∴ = 所以, ∵ = 因为, ∠ = 角, → = 到, ∶ = 比, ← = 来自, ⇒ = 推出,
        ⇔ ↔ = 等价于, ↑ = 上升, ↓ = 下降, | = 竖线, ~ = 波浪号, ′ = 撇, % = 百分号, ‰ = 千分号,
        ° = 度, @ = 艾特, § = 节, ¶ = 段, № # = 编号, © = 版权, ² = 的平方, ³ = 的立方,
        ^ = 的_次方, sub = 下标, of = 括号, abs = 绝对值, ! = 的阶乘, ~n = 约, limits = 从_到_
    """),
    table("""
        $ = 美元, £ = 英镑, € = 欧元, ¥ = 元, ₹ = 卢比, ₽ = 卢布, ₩ = 韩元, ¢ = 美分, ₿ = 比特币
    """),
    """阿尔法 贝塔 伽马 德尔塔 艾普西隆 泽塔 伊塔 西塔 约塔 卡帕 兰姆达 缪 纽 克西 奥米克戎 派 柔
    西格玛 陶 宇普西隆 斐 卡伊 普赛 欧米伽""",
)

JAPANESE = SymbolNames(
    table("""
        + = プラス, − = マイナス, × ⋅ ∙ ∗ ⨯ = かける, ÷ ∕ ⁄ = 割る, ± = プラスマイナス,
        = = イコール, ≠ = ノットイコール, ≈ ≃ ≅ ∼ ≒ = ニアリーイコール, < <n = しょうなり,
        > >n = だいなり, ≤ ≦ ⩽ = しょうなりイコール, ≥ ≧ ⩾ = だいなりイコール, ≡ = 合同, ∝ = 比例,
        √ = ルート, ∞ = 無限大, ∑ = シグマ, ∏ = パイ, ∫ = インテグラル, ∂ = ラウンド, ∆ = デルタ,
        ∈ = 属する, ∉ = 属さない, ⊂ ⊆ = 含まれる, ∪ = カップ, ∩ = キャップ, ∅ = 空集合,
        ∀ = 任意の, ∃ = ある, ¬ = ノット, ∧ = かつ, & = アンド, ∨ = または, ∴ = ゆえに,
        ∵ = なぜなら, ∠ = 角, → = から, ∶ = 対, ← = 左矢印, ⇒ = ならば, ⇔ ↔ = 同値, ↑ = アップ,
        ↓ = ダウン, | = 縦線, ~ = チルダ, ′ = ダッシュ, % = パーセント, ‰ = パーミル, ° = 度,
        @ = アット, § = セクション, ¶ = 段落, № # = ナンバー, © = コピーライト, ² = の2乗,
        ³ = の3乗, ^ = の_乗, sub = サブ, of = かっこ, abs = 絶対値, ! = の階乗, ~n = 約,
        limits = _から_まで
    """),
    table("""
        $ = ドル, £ = ポンド, € = ユーロ, ¥ = 円, ₹ = ルピー, ₽ = ルーブル, ₩ = ウォン, ¢ = セント,
        ₿ = ビットコイン
    """),
    """アルファ ベータ ガンマ デルタ イプシロン ゼータ イータ シータ イオタ カッパ ラムダ ミュー
    ニュー クサイ オミクロン パイ ロー シグマ タウ ウプシロン ファイ カイ プサイ オメガ""",
)
