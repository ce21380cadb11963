//! English words that say less than others about the subject of a text.

use std::sync::LazyLock;

use foldhash::HashMap;

use crate::Analyzer;

/// Why a word says little, if it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(clippy::exhaustive_enums, reason = "each ranker must decide what a new class counts for")]
pub enum Class {
    /// How a ticket or a request is put, whatever it is about: `fix`, `remove`, `issue`.
    Framing,
    /// It is never a subject: `already`, `thing`, `want`.
    Filler,
    /// Any text may hold it by chance, though it can be a subject: `book`, `money`, `state`.
    Everyday,
    /// Any software project says it of itself: `library`, `install`, `config`.
    Boilerplate,
    /// Any other word.
    Topical,
}

/// The class of a folded `word`, whose `stem` is that of [`Analyzer::Code`].
pub fn class(word: &str, stem: &str) -> Class {
    static CLASSES: LazyLock<HashMap<String, Class>> = LazyLock::new(|| {
        // Where words share a stem, the later class wins.
        let lists = [
            (BOILERPLATE, Class::Boilerplate),
            (EVERYDAY, Class::Everyday),
            (FILLER, Class::Filler),
            (FRAMING, Class::Framing),
        ];
        let words = lists
            .into_iter()
            .flat_map(|(list, class)| list.split(' ').map(move |word| (word, class)));
        words.map(|(word, class)| (Analyzer::Code.stem(word).into_owned(), class)).collect()
    });
    // `settings` and `bookings` are things, though their stems are not.
    CLASSES.get(stem).copied().filter(|_| !word.ends_with("ings")).unwrap_or(Class::Topical)
}

/// Whether any request may hold the term, whatever it is about.
pub(crate) fn is_common(stem: &str) -> bool {
    // These do not tell whose a ticket is, but people write notes about them.
    let is_subject = matches!(stem, "default" | "error" | "handl" | "test" | "version");
    matches!(class(stem, stem), Class::Framing | Class::Filler) && !is_subject
}

const FRAMING: &str = "\
    add allow avoid belong better broken bug change clean cleanup code correct default disable \
    enable ensure error fail feature fix get handle implement improve instead issue live make missing \
    more move new now own owner prevent problem properly refactor remove rename replace repo \
    repository responsible service set support team test update use version work wrong";

const FILLER: &str = "\
    able above after again against ago all almost along already always among another anyone \
    anything around ask away back bad become before behind believe below best between big both \
    bring call came case come common day different done down during each easy either else end \
    enough even ever every everything example explain far few find fine first follow gave give \
    given go goes going gone good got great happen hello help hi however idea important inside \
    investigate keep know last late later least leave less let like line little long look lot \
    made main many maybe mean mind most much near need never next nice nothing off often ok okay \
    old once one only other out outside over part people per place possible put quick quite \
    rather read really right run said same say see seem several show simple since small someone \
    something sometimes start still stop stuff sure take taken tell thank thing think thought \
    three through time today together told tomorrow tonight took toward try turn two under \
    understand until up upon usually want way week well went whole within without write yes \
    yesterday yet";

const EVERYDAY: &str = "\
    air answer begin book buy capital care cat cause child city close cold company country \
    course cut dog early earth eat face fact family favourite feel five food four free friend \
    full game half hand hard head high hold home hot hour house kind known large learn left life \
    light love man matter meet minute money month morning music name night number open person \
    plan play point question real reason recommend round saw second short side soon speak stand \
    state stay story talk ten top type watch water weekend wide win woman won word world year \
    young";

const BOILERPLATE: &str = "\
    admin api app application automatic available backend base based basic boolean build check \
    client com command commit component config configuration configure contain core create \
    current custom data define delete demo dependency describe description detail dev developer \
    development directory dist doc docker document documentation empower endpoint enhance \
    environment etc exist expected false file flexible folder found framework function \
    functionality general getting github guide health healthz http https implementation include \
    index info information install installation internal introduction json lib library license \
    list liveness livez local locally manage metric microservice minimal module multiple node \
    note npm offer option optional org overview package page ping plugin port post powerful \
    prerequisite project provide pull purpose readiness readme ready readyz related relevant \
    request require requirement response return running sample seamless send serve server \
    setting setup source specific src standard started status step system themselves tool \
    troubleshooting true url usage used user using utility utils value variable various via \
    welcome www yaml yarn";
