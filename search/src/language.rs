//! Telling a question's language, and its grammar from its topic.

use std::sync::LazyLock;

use foldhash::HashMap;

use crate::words;

/// The language of a question, as far as its grammar words tell.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Language {
    /// English, or keywords in plain ASCII.
    English,
    /// One of the 14 others whose grammar words are known, by its place among them.
    Listed(usize),
    /// Any other.
    Unknown,
}

impl Language {
    /// The language with the most grammar words among these folded words.
    pub fn of<'a>(question: impl Iterator<Item = &'a str>) -> Self {
        let (mut english, mut votes, mut is_ascii) = (0, [0; GRAMMAR.len()], true);
        for word in question {
            english += usize::from(words::is_stop_word(word));
            is_ascii &= word.is_ascii();
            let languages = LANGUAGES_OF.get(word).copied().unwrap_or(0);
            for (language, votes) in votes.iter_mut().enumerate() {
                *votes += (languages >> language) as usize & 1;
            }
        }
        match votes.into_iter().enumerate().max_by_key(|(_, votes)| *votes) {
            // In plain ASCII one vote is too few: "die cast" and "com port" are English.
            Some((language, votes)) if votes > english.max(is_ascii.into()) => {
                Self::Listed(language)
            }
            _ if english > 0 || is_ascii => Self::English,
            _ => Self::Unknown,
        }
    }

    /// The ISO 639 code of the language that `question` is in.
    pub fn code_of(question: &str) -> Option<&'static str> {
        const CODES: [&str; GRAMMAR.len()] =
            ["de", "es", "fr", "pt", "it", "nl", "ro", "pl", "tr", "vi", "ru", "el", "ar", "hi"];
        let mut found = Vec::new();
        words::each(question, |word| found.push(word.text.to_owned()));
        match Self::of(found.iter().map(String::as_str)) {
            Self::English => Some("en"),
            Self::Listed(language) => Some(CODES[language]),
            Self::Unknown => None,
        }
    }

    /// Whether a folded word is a question word or grammar of this language, if that is not English.
    pub fn is_grammar(self, word: &str) -> bool {
        let Self::Listed(language) = self else { return false };
        LANGUAGES_OF.get(word).is_some_and(|languages| languages >> language & 1 == 1)
    }

    /// `question` with spaces for the question words of scripts that have none.
    pub fn without_unspaced_grammar(question: &str) -> String {
        let phrases = UNSPACED_GRAMMAR.split(' ').filter(|_| !question.is_ascii());
        phrases.fold(question.to_owned(), |question, phrase| question.replace(phrase, " "))
    }
}

static LANGUAGES_OF: LazyLock<HashMap<String, u32>> = LazyLock::new(|| {
    let mut languages = HashMap::default();
    for (language, list) in GRAMMAR.iter().enumerate() {
        for word in list.split(' ') {
            *languages.entry(words::fold(word).into_owned()).or_default() |= 1 << language;
        }
    }
    languages
});

/// Question words and the commonest grammar. Pages seldom ask, so without this list "how many"
/// would look like the rarest and most telling part of a question.
const GRAMMAR: [&str; 14] = [
    "was wer wen wem wessen wie wo wann warum weshalb wieso welche welcher welches welchen welchem \
     wofür womit wodurch worauf woraus worin wovon wozu woher wohin viel viele vielen der die das \
     den dem des ein eine einer eines einen einem ist sind war waren wird werden wurde wurden hat \
     haben hatte hatten kann können gibt gab es man ich wir sie er sich und oder nicht in im an am \
     auf aus bei für mit nach von vom zu zum zur um als dass",
    "qué quién quiénes cuál cuáles cómo dónde cuándo cuánto cuánta cuántos cuántas por para que el \
     la los las un una de del en a al con y o es son era eran fue fueron se su sus lo le ha han hay \
     está están puede no",
    "que quoi qui quel quelle quels quelles comment où quand pourquoi combien qu le la les l un une \
     de des du d en à au aux dans pour par sur avec et ou est sont était été a ont ce il elle on \
     nous je se ne pas t",
    "que quem qual quais como onde quando quanto quantos quantas por porque para o a os as um uma \
     de do da dos das em no na com e ou é são foi foram se não",
    "che chi cosa quale quali qual come dove quando perché quanto quanti quante il lo la i gli le \
     un una di del della dei in nel nella per con da e è sono era ha si non",
    "wat wie welk welke hoe waar wanneer waarom hoeveel de het een van in op voor met en is zijn \
     was werd wordt heeft er niet",
    "ce cine care cum unde când cât câte câți câtă cui de la în din pe cu pentru și sau un o este \
     sunt era a au fost al ale se nu",
    "co kto jak jaki jaka jakie który która które gdzie kiedy dlaczego ile czy w na z do i jest są \
     był była się nie",
    "ne nedir neydi neyi neye neler nelerdir kim kimdir kimdi kimin hangi hangisi hangisidir nasıl \
     nerede nereye nereden neden niçin kaç kaçtır kadar mi mı mu mü bir bu ve veya ile için de da \
     olarak olan",
    "gì nào ai đâu sao bao nhiêu là của và có được đã các những một trong cho với ở khi không này",
    "что чего чем чему чём кто кого кому кем как какой какая какое какие какого каких каком каким \
     какую какими какому каков какова каково каковы где куда откуда когда почему зачем сколько \
     скольких ли в во на с со к по о об от из за для у и или а не это был была было были является \
     который которая которые его ее их мы я",
    "τι ποιος ποια ποιο ποιοι ποιες ποιον ποιου ποιων ποιους πώς πού πότε γιατί πόσο πόσα πόσοι \
     πόσες πόσους ο η το οι τα του της των τον την τη τους τις ένα μια σε στο στη στην στον στα από \
     για με και είναι ήταν να που",
    "ما ماذا من متى أين كيف لماذا كم هل أي هو هي في على إلى عن مع أن التي الذي كان كانت تم",
    "क्या कौन कौनसा किस किसे किसने किसके किसका किसकी किन कब कहाँ कहां क्यों कैसे कितना कितने कितनी का \
     के की को में से पर ने और है हैं था थी थे एक लिए सा सी गया किया",
];

/// The same for scripts without spaces, where they are cut out before the question is split.
/// A phrase comes before any that it starts with.
const UNSPACED_GRAMMAR: &str = "为什么 為什麼 什么时候 什麼時候 是什么 是什麼 什么 什麼 怎么样 怎么 怎麼 怎样 如何 多少 \
    哪一个 哪一年 哪些 哪个 哪個 哪里 哪裡 哪种 哪一 哪 是谁 谁 誰 何时 是否 吗 嗎 呢 ですか ますか でしょうか なぜ どこ \
    どの どれ いくつ いつ 무엇 어디 언제 어떻게 누구 อะไร เมื่อไหร่ เมื่อใด ที่ไหน อย่างไร เท่าไหร่ เท่าไร เท่าใด ทำไม ใคร ไหน กี่ ใด";
