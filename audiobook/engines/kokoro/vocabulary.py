"""The symbols that the model knows, and their token ids."""

MAX_TOKENS = 510  # in one utterance, not counting the boundary token at each end
BOUNDARY_TOKEN = 0

# A symbol's id is its position; "_" holds the place of an id that has no symbol.
_SYMBOLS = (
    '_;:,.!?__—…"()“” \u0303ʣʥʦʨᵝꭧAI_____O_Q_ST__W_Yᵊabcdef_hijklmnopq'
    "rstuvwxyzɑɐɒæ__βɔɕç_ɖðʤə_ɚɛɜ__ɟ_ɡ______ɥ_ɨɪʝ______ɯɰŋɳɲɴø_ɸθ"
    "œ__ɹ_ɾɻ_ʁɽʂʃʈʧ_ʊʋ_ʌɣɤ_χʎ___ʒʔ_______ˈˌː___ʰ_ʲ____↓_→↗↘___ᵻ"
)
TOKEN_IDS = {symbol: position for position, symbol in enumerate(_SYMBOLS) if symbol != "_"}
