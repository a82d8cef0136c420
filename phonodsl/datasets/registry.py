"""Every data set that has a name: what it is, whom to cite, and where its files are."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from phonodsl.datasets import derived


class Shipped(NamedTuple):
    """A data set in the `corpora` folder."""

    kind: str
    description: str
    citation: str
    file: str


class Original(NamedTuple):
    """A file in a public repository, at a pinned commit.

    With no commit, it is a table that was prepared from public files, and has no address.
    """

    commit: str
    path: str
    sha256: str


class Published(NamedTuple):
    """A data set that may not be redistributed. `build` makes a table from the originals' text."""

    kind: str
    description: str
    citation: str
    originals: Sequence[Original]
    build: Callable[..., str] | None = None


_METRICS = "aryarksub/phonotactic_metrics/e772463d78e38d54bd165c1a57b866cec6db86bb"
_MAYER_NELSON = "MaxAndrewNelson/Phonotactic_LM/4ec0257513135181b6dc3f9ddceeec8857fc9090"
_OTPYTHON = "grquigg/OTPython/92bb9e181eafc68c3168e3ba3eea42d3d68a0b51"
_GOUSKOVA = "gouskova/inductive_projection_learner/2db678fb21fda8960c52df967937782468e8f532"
_UCLA_DEMO = "hutengdai/vector_bilinear/8183055053dfa4819dae8d5afda4455cae9e2da1"
_UCI = "connormayer/uci_phonotactic_calculator/0ed98db4c2431490a5570282fbb170640edc63a5"
_DAI = "hutengdai/exception-filtering-phonotactic-learner/966fa13e67b0215f5a13c033a7adf989213b0f2e"

_CMU = "The CMU Pronouncing Dictionary, Carnegie Mellon University."
_DAI_2025 = "Dai (2025), Phonology 42."
_DALAND = "Daland, Hayes, White, Garellek, Davis & Norrmann (2011), Phonology 28."
_GG = "Gouskova & Gallagher (2020), Natural Language & Linguistic Theory 38."
_HW = "Hayes & Wilson (2008), Linguistic Inquiry 39: 379-440."
_MN = "Mayer & Nelson (2020), Proceedings of the Society for Computation in Linguistics 3."
_GALLAGHER = f"Gallagher (2019), from {_MN}"
_MN_FEATURES = f"After Hayes (2009), from {_MN}"
_SHONA = f"Hannan (1959) by way of CBOLD, from {_HW}"

SHIPPED = {
    "cmu": Shipped("words", "English words in ARPAbet, with stress", _CMU, "cmudict.dict.gz"),
    "cmu-onsets": Shipped(
        "words",
        "The word onsets that cmu has 35 times or more, with counts",
        _CMU,
        "cmu-onsets.tsv",
    ),
    "scholes1966": Shipped(
        "ratings",
        "English onsets, each judged by 33 listeners",
        "Scholes (1966), Phonotactic Grammaticality, experiment 5, as tabulated by Gorman (2013).",
        "scholes1966.tsv",
    ),
}

PUBLISHED = {
    "daland2011": Published(
        "ratings",
        "96 English nonce words in IPA, on a Likert scale and head to head",
        f"{_DALAND} In IPA from {_MN}",
        [
            Original(
                _METRICS,
                "daland/daland-scores.csv",
                "31e529b71fb3ab5a4be45080778446d366684d82d424ee715959c59da6f6c7fe",
            ),
            Original(
                _MAYER_NELSON,
                "sample_data/test_data/Daland_et_al_IPA.txt",
                "2f306a3326d62beba527db04267eb1576f1bc55d447acf50adde1e8b0288fe5f",
            ),
        ],
        derived.join_daland,
    ),
    "hw2008-onsets": Published(
        "words",
        "English onsets in ARPAbet, with counts",
        _HW,
        [
            Original(
                _OTPYTHON,
                "EnglishLearningData.txt",
                "5e81233c19962cf4405ee575262b781aee06571f70d83ba68540033a841923e4",
            )
        ],
    ),
    "hw2008-features": Published(
        "features",
        "English consonants in ARPAbet",
        _HW,
        [
            Original(
                _OTPYTHON,
                "EnglishFeatures.txt",
                "81efa807838fec94cd60245f81b2ce80903115e5efd501bb09ae1b3b13246fe8",
            )
        ],
    ),
    "cmu-ipa": Published(
        "words",
        "The CMU Pronouncing Dictionary in IPA",
        f"{_CMU} In IPA from {_MN}",
        [
            Original(
                _MAYER_NELSON,
                "sample_data/corpora/CMU_dict_IPA.txt",
                "cb660f162a7ac53f0be36d5ee35d852aa4df1a5f84a90773e01429074f4fa059",
            )
        ],
    ),
    "cmu-ipa-features": Published(
        "features",
        "For cmu-ipa and daland2011",
        _MN_FEATURES,
        [
            Original(
                _MAYER_NELSON,
                "sample_data/features/english.csv",
                "e84fce93ed53036fb2c16259740fd034e600369c7b3ff20e061beea21b187066",
            )
        ],
    ),
    "finnish": Published(
        "words",
        "Finnish words",
        f"The Kotus word list, from {_MN}",
        [
            Original(
                _MAYER_NELSON,
                "sample_data/corpora/finnish_training.txt",
                "5676ad857767fd89ee95050a675028f044af7906fb3018613b3cbb1a32d73b5f",
            )
        ],
    ),
    "finnish-test": Published(
        "labels",
        "Nonce words, harmonic and disharmonic",
        _MN,
        [
            Original(
                _MAYER_NELSON,
                "sample_data/test_data/finnish_test.txt",
                "ff51e5ba5989dc3ec9e29c6ab84b4db218892ecf7a6251267cf0dd94f31836dc",
            )
        ],
        derived.label_finnish,
    ),
    "finnish-features": Published(
        "features",
        "For finnish and finnish-test",
        _MN_FEATURES,
        [
            Original(
                _MAYER_NELSON,
                "sample_data/features/finnish.csv",
                "40abd99a953d90f44edd761634b36d0efd843984bad015847c935abf1b3814da",
            )
        ],
    ),
    "quechua": Published(
        "words",
        "Quechua roots",
        _GALLAGHER,
        [
            Original(
                _MAYER_NELSON,
                "sample_data/corpora/quechua_training.txt",
                "dfbf9d34cd27b440e03bf123053da9dc0c52fa1bdad327035a8866e32bda237b",
            )
        ],
    ),
    "quechua-test": Published(
        "labels",
        "Nonce roots with licit and illicit ejectives",
        _GALLAGHER,
        [
            Original(
                _MAYER_NELSON,
                "sample_data/test_data/quechua_test.txt",
                "78ceada5644cc8394a84c51f05787a3b05da8fdf8a6bec9d8228f2b4e93ca2bb",
            )
        ],
        derived.label_quechua,
    ),
    "quechua-features": Published(
        "features",
        "For quechua and quechua-test",
        _MN_FEATURES,
        [
            Original(
                _MAYER_NELSON,
                "sample_data/features/quechua.csv",
                "1411efba9df027353b686cea559f67ad4da1fe9ff9ef443a6498a1a96e0f1c1b",
            )
        ],
    ),
    "quechua-roots": Published(
        "words",
        "Quechua roots, one letter to a segment",
        _GG,
        [
            Original(
                _GOUSKOVA,
                "data/quechua/roots/LearningData.txt",
                "268edb96331aefa1fcebdab3c0b2a820c6a023704322153fc144d3b57f7a334c",
            )
        ],
    ),
    "quechua-roots-test": Published(
        "labels",
        "Nonce roots, legal and illegal",
        _GG,
        [
            Original(
                _GOUSKOVA,
                "data/quechua/roots/TestingData.txt",
                "424a96e0d97a838ecd21e5a633b6d843f6fba453703b5d1ff756dfc3aa24c1de",
            )
        ],
    ),
    "quechua-roots-features": Published(
        "features",
        "For quechua-roots and quechua-roots-test",
        _GG,
        [
            Original(
                _GOUSKOVA,
                "data/quechua/roots/Features.txt",
                "7007aa0a44ec3bef5a3bb40a902d9caaf88f9d6d02ca8fccaec5f21e22636a92",
            )
        ],
    ),
    "quechua-words": Published(
        "words",
        "Quechua words in IPA",
        _GG,
        [
            Original(
                _GOUSKOVA,
                "data/quechua/words/LearningData.txt",
                "c6b2f8e7414969ae9e0277422ef798d67213b89993832c6acb5a02a4638cad1f",
            )
        ],
    ),
    "quechua-words-features": Published(
        "features",
        "For quechua-words",
        _GG,
        [
            Original(
                _GOUSKOVA,
                "data/quechua/words/Features.txt",
                "b29818f30ebaa093352034e2c4a4f15bff38d2bbd36f62cb14759310ed027635",
            )
        ],
    ),
    "shona": Published(
        "words",
        "Shona verbs",
        _SHONA,
        [
            Original(
                _UCLA_DEMO,
                "models/UCLAPhonotacticLearner/ShonaDemo/LearningData.txt",
                "e97cce444fe57781e484496b233dc1858751eb34efd0147e89e2d5687e8ad571",
            )
        ],
    ),
    "shona-test": Published(
        "labels",
        "Good, marginal and bad nonce verbs, and the real ones",
        _SHONA,
        [
            Original(
                _UCLA_DEMO,
                "models/UCLAPhonotacticLearner/ShonaDemo/TestingData.txt",
                "ded12b6ba2ff0cd64282aabbfade54632fb2b92e5ddde95f3a2cb2bb67347767",
            )
        ],
    ),
    "shona-features": Published(
        "features",
        "For shona and shona-test",
        _HW,
        [
            Original(
                _UCLA_DEMO,
                "models/UCLAPhonotacticLearner/ShonaDemo/Features.txt",
                "33b6ddd9238d57d292fdf79e53756f0e92b81ba07ba0d18b60fd08556739edd4",
            )
        ],
    ),
    "shona-verbs": Published(
        "words",
        "Shona verbs, a second list",
        _GG,
        [
            Original(
                _GOUSKOVA,
                "data/shona/verbs/LearningData.txt",
                "e96df3c45045276777a10222f4a8d0178ede6ffebc66ed5f07cca06f7d04dc3d",
            )
        ],
    ),
    "shona-verbs-features": Published(
        "features",
        "For shona-verbs",
        _GG,
        [
            Original(
                _GOUSKOVA,
                "data/shona/verbs/Features.txt",
                "c8460cdf5fb0d2a5f15aaaffa56fcb98d6a3e98848829d2fdfc61f86a1c59f05",
            )
        ],
    ),
    "wargamay": Published(
        "words",
        "Inflected Wargamay words, with stress",
        f"Dixon (1981), from {_HW}",
        [
            Original(
                _GOUSKOVA,
                "data/wargamay/LearningData.txt",
                "73beaa3f5d0e026a38810f748a62b95983f699970da154f2769b2b321369c2a4",
            )
        ],
    ),
    "wargamay-features": Published(
        "features",
        "For wargamay",
        _HW,
        [
            Original(
                _GOUSKOVA,
                "data/wargamay/Features.txt",
                "47fe7bfa842311f07763a1a8bf7558fb7af893d736ca94f1ec2f8ea8ec27f4c5",
            )
        ],
    ),
    "turkish": Published(
        "words",
        "Turkish words, with exceptions to harmony",
        f"The Turkish Electronic Living Lexicon, from {_DAI_2025}",
        [
            Original(
                _DAI,
                "data/turkish/TurkishLearningData.txt",
                "f92e468df8e9da0a9b863e2b545d31cfcbb90e4a37fb3a282490af01113a02be",
            )
        ],
    ),
    "turkish-features": Published(
        "features",
        "For turkish and zimmer1969",
        _DAI_2025,
        [
            Original(
                _DAI,
                "data/turkish/TurkishFeatures.txt",
                "f189f3a4aa8c0dd68913a749363d028379e4b574f4555cee6f94167ff53d2f0f",
            )
        ],
    ),
    "zimmer1969": Published(
        "ratings",
        "Turkish nonce words, from two experiments",
        f"Zimmer (1969), from {_DAI_2025}",
        [
            Original(
                _DAI,
                "data/turkish/TurkishTestingData.txt",
                "9eae9395d81e84d8c5a0db0eacd3f9cc204804d84089402158161d63cd218a0f",
            )
        ],
        derived.head_zimmer,
    ),
    "uci-english": Published(
        "words",
        "The UCI Phonotactic Calculator's English words, in ARPAbet",
        f"{_CMU} Selected by Mayer, Kondur & Sundara.",
        [
            Original(
                _UCI,
                "data/english.csv",
                "81cd44cb7a4649917a077a7fcbe0b22dde23b73470600bb50ba0879dc3b113bf",
            )
        ],
    ),
    "polish-features": Published(
        "features",
        "For polish-onsets",
        f"Jarosz (2017), from {_DAI_2025}",
        [
            Original(
                _DAI,
                "data/polish/PolishFeatures.txt",
                "055389b58085c69cb6f8f00538e9b8c8cd75c251a19c0fb16c2c7bd604b94068",
            )
        ],
    ),
    "turkish-mayer": Published(
        "words",
        "Turkish words in IPA",
        "TELL (Inkelas et al. 2000), by way of Connor Mayer.",
        [
            Original(
                _METRICS,
                "turkish/turkish_training_data.csv",
                "8ca8d46fcef0826ec65d0e72ffcea2f9819df75a9839e98a09044e4a5deab5cc",
            )
        ],
    ),
    "uci-english-features": Published(
        "features",
        "For uci-english",
        "A table of ARPAbet in the usual features.",
        [
            Original(
                "",
                "arpabet_features.tsv",
                "e71750d93ea46fbc7a35e61e073883413c9d76c15a2f8d52d9a13f026e70346b",
            )
        ],
    ),
    "scholes1966-hw": Published(
        "ratings",
        "The 62 onsets that Hayes & Wilson (2008) test on",
        f"Scholes (1966), Phonotactic Grammaticality, from {_HW}",
        [
            Original(
                "",
                "scholes1966_onsets.tsv",
                "481cf5fb5d3cda9e22a050fa79ae1fa5a387e060d931b85e750d9b6ef5ef5efd",
            )
        ],
    ),
    "polish-onsets": Published(
        "words",
        "Polish onsets, with counts",
        "Jarosz & Rysling (2017).",
        [
            Original(
                "", "onsets.tsv", "d6314530c0da040f29abe2df5833cb95e5c587f7a154b81025b9f6f2247fc097"
            )
        ],
    ),
    "jarosz-rysling2017": Published(
        "ratings",
        "Each participant's ratings of 53 Polish onsets",
        "Jarosz & Rysling (2017).",
        [
            Original(
                "",
                "jarosz_rysling2017.tsv",
                "c0740098ae725d46b1f8ecb84a356e0ed461ee55bc4948912a85347d4ee10444",
            )
        ],
    ),
    "hayes-white2013": Published(
        "ratings",
        "Each participant's ratings of 80 English nonce words",
        "Hayes & White (2013), Linguistic Inquiry 44.",
        [
            Original(
                "",
                "hayes_white2013.tsv",
                "5bb102abbf0951651d71cff5908021371aba01e552dc0975176eecde826fa2b3",
            )
        ],
    ),
    "albright-hayes2003": Published(
        "ratings",
        "86 English nonce words in ARPAbet, without stress",
        "Albright & Hayes (2003), as tabulated by Gorman (2013).",
        [
            Original(
                "",
                "albright_hayes2003.tsv",
                "b0467b7fc9453b26b161c4e9052e68c399aeca7329647f873ed3e7c754056875",
            )
        ],
        derived.unstressed,
    ),
    "turkish-mayer-ratings": Published(
        "ratings",
        "Each participant's ratings of 576 Turkish nonce words",
        "Connor Mayer's Turkish nonce-word study.",
        [
            Original(
                "",
                "mayer_ratings.tsv",
                "12475ca184772bcd6d85f4251f5e04c3a8c6c2d440cbdcd5c377555e0786aeb5",
            )
        ],
    ),
}
