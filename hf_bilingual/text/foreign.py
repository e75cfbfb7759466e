"""Tell text that is clearly in none of Japanese, Vietnamese and English. In doubt, it is not foreign."""

import re

import regex

from hf_bilingual.text.normalization import normalize
from hf_bilingual.text.vietnamese import is_syllable


def _word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Frequent words that English lacks.
_WORDS_BY_LANGUAGE = {
    "cs": "jsem jsme jsou jste jako jeho jejich jen je byl byla bylo bude aby nebo ale jak tak pro podle ze již že už "
    "není který které která také před při své však když více",
    "da no": "og ikke jeg det til af av på som har fra skal vil hvad hva hvor være eller ved nogle etter efter meget",
    "de": "und ist nicht ich sie wir ein eine einen einem einer eines mit auf für sich auch dem im zum zur aus bei "
    "nach wird werden wurde sind haben habe hatte kann dass daß oder aber noch nur wie wenn über sehr mich dich mir "
    "ihr ihre ihnen diese dieser dieses kein keine wo heute bitte vom",
    "es": "los las una unos por para pero como más es está están estoy fue son sus muy este esta esto ese eso hay "
    "tiene tengo puede también cuando donde dónde qué porque sobre entre desde hasta ser todos ella usted quiero había",
    "fi": "ei että olen oli ovat hän minä tämä mutta kun myös tai jos ole voi mitä kanssa niin sen joka",
    "fr": "les une est sont suis êtes était été être avec dans sur pas qui je il elle nous vous ils elles ce cette ces "
    "ses aux mais où très tout tous fait ont avait peut leur notre votre comme aussi pour ça cela lui bien sans "
    "qu jusqu lorsqu",
    "hr": "nije sam koji koja koje što kao ili iz od biti će ovo samo može",
    "hu": "az egy és hogy nincs vagy meg csak már még mint ez azt nagyon kell lehet",
    "id": "yang dengan untuk tidak ini itu dari dalam akan pada adalah saya aku kamu anda kami kita mereka sudah bisa "
    "ada juga atau oleh karena dapat telah belum sangat apa tersebut sebagai lebih harus sedang saat ke",
    "it": "gli della delle degli dell nel nella nell sono è più questo questa anche essere stato hanno alla sul sulla "
    "perché molto suo loro uno dalla può cosa tutti ancora sei siamo il non",
    "nl": "het een ik niet zijn voor dat ook maar naar wij hij zij deze dit wordt worden heeft hebben heb aan bij uit "
    "geen wat mijn op te er",
    "pl": "się nie jest jestem że przez dla czy jego już tylko oraz był była bardzo może tym tego które który mnie",
    "pt": "não uma um os ao aos em são foi pelo pela seu ele eles ela eu você isso muito também mas mais tem estou "
    "há quando nas nos",
    "ro": "și şi în să că din pentru sunt fost mai acest această prin după dar fi lor au cel cea unui unei nici",
    "sv": "och att är inte jag för ett med till från när också ska detta denna hade eller alla mycket kan var om",
    "tl": "ng mga ay hindi ako siya ito niya kung namin ikaw",
    "tr": "bir ve için ile değil çok daha olarak olan gibi ama kadar sonra var yok bu ben benim biz şu nasıl",
}
# These also occur in names, in romanised Japanese, in English or in Vietnamese without accents.
_HINTS = _word_set(
    "de la le el en et un du des del der den das die dos da di do e y o a à l d j z w v se si su sa ne na ni "
    "que che con com al au ou van von zu es son dan ang ja ve bu cu pe nu ca lo mi tu te op om er var med kan non est "
    "ed ma ha po za sam mai meg mint ben pro para los las dat per plus par care dell hay ay til fi mas aux "
    "sans pour comme mon sen till em im wo hindi kung dit"
)
_FOREIGN_WORDS = _word_set(" ".join(_WORDS_BY_LANGUAGE.values())) - _HINTS
_ENGLISH_WORDS = _word_set(
    "the and that with this from which were you they have has been would what his she it not are "
    "its their who when or how there these should could about"
)
# These are words of other languages too.
_ENGLISH_HINTS = _word_set("of to is in was be by for on at as an we will had my all t")
_KANA_OR_VIETNAMESE = re.compile("[ぁ-ゖァ-ヺｦ-ﾝẠ-ỹƠơƯư\u0309\u031b\u0323]")
_ADDRESS = re.compile(r"(?:://|www\.|@)\S+")
_WORD = regex.compile(r"\p{L}+(?:-\p{L}+)*")
_OTHER_SCRIPT = regex.compile(r"[[\p{L}\p{M}]--[\p{Latin}\p{Han}\p{Common}\p{Inherited}]]{2,}", regex.V1)
_LATIN = regex.compile(r"\p{Latin}+")
_HAN = regex.compile(r"\p{Han}")
_CHINESE_WORDS = frozenset("這們沒麼")
_CHINESE_HINTS = frozenset("的了是在我他不很個也被並或該此會對將從於與")
_ROMAJI_ACCENTS = str.maketrans("āīūēōâîûêô", "aiueoaiueo")


def is_foreign(text: str) -> bool:
    """Whether a sentence is clearly in another language. A foreign name or quotation inside it does not count."""
    if _KANA_OR_VIETNAMESE.search(text):
        return False
    text = text if text.isascii() else normalize(text)
    if not _ENGLISH_WORDS.isdisjoint(text.lower().split()):
        return False
    text = _ADDRESS.sub(" ", text)
    if not text.isascii():
        # A word with a capital may be a name, which says little about the language around it.
        latin = sum(len(word) if word.islower() else 1 for word in _LATIN.findall(text))
        han = _HAN.findall(text)
        if sum(map(len, _OTHER_SCRIPT.findall(text))) >= max(5, 3 * (latin + len(han))):
            return True
        if len(han) > latin:
            return len(han) >= 5 and _is_chinese(set(han))
    return _is_foreign_latin(_WORD.findall(text))


def _is_chinese(characters: set[str]) -> bool:
    """A Japanese name may have a rare character, and a heading those that Chinese uses as particles."""
    sure = "".join(characters).encode("cp932", "replace").count(b"?") + len(characters & _CHINESE_WORDS)
    return sure > 0 and 2 * sure + len(characters & _CHINESE_HINTS) >= 4


def _is_foreign_latin(words: list[str]) -> bool:
    lower = {word for word in words if word.islower()}
    common = lower | {word.lower() for word in words[:1]}
    sure, hints = len(common & _FOREIGN_WORDS), len(common & _HINTS)
    if not sure and hints < 2:
        return False
    others = {word for word in common if not (is_syllable(word) or is_syllable(word, accents=False))}
    accented = sum(len(word) > 1 and not word.translate(_ROMAJI_ACCENTS).isascii() for word in others & lower)
    points = 2 * sure + hints + accented - len(common & _ENGLISH_HINTS)
    return sure + accented > 0 and points >= 4 and 4 * len(others) >= len(common)
