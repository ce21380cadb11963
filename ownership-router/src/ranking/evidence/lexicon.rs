//! English words that say less than others about who owns a text.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::terms;

/// How a ticket or a question is put, whatever it is about.
const FRAMING: &str = "\
    add allow avoid belong better broken bug change clean cleanup code correct default disable \
    enable ensure error fail fix get handle implement improve instead issue live make missing \
    more move new now own owner prevent problem properly refactor remove rename replace repo \
    repository responsible service set support team test update use version work wrong";

/// Words that any text may hold, so that finding one in a README is chance.
const EVERYDAY: &str = "\
    able above after again against ago air all almost along already always among another answer \
    anyone anything around ask away back bad become before begin behind believe below best \
    between big book both bring buy call came capital care case cat cause child city close cold \
    come common company country course cut day different dog down during each early earth easy \
    eat either else end enough even ever every everything example explain face fact family far \
    favourite feel few find first five follow food four free friend full game gave give given go \
    goes going gone good got great half hand happen hard head hello help hi high hold home hot \
    hour house however idea important inside keep kind know known large last late later learn \
    least leave left less let life light like line little long look lot love made main man many \
    matter mean meet mind minute money month morning most much music name near need never next \
    nice night nothing number off often ok okay old once one only open other out outside over \
    part people per person place plan play point possible put question quite rather read real \
    really reason recommend right round run said same saw say second see seem several short show \
    side simple since small someone something sometimes soon speak stand start state stay still \
    stop story sure take taken talk tell ten thank thing think thought three through time today \
    together told tomorrow tonight took top toward try turn two type under understand until up \
    upon usually want watch water way week weekend well went whole wide win within without woman \
    won word world write year yes yesterday yet young";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    Framing,
    Everyday,
    Topical,
}

pub(super) fn class(word: &str, stem: &str) -> Class {
    static CLASSES: LazyLock<HashMap<String, Class>> = LazyLock::new(|| {
        let lists = [(EVERYDAY, Class::Everyday), (FRAMING, Class::Framing)].into_iter();
        let words = lists.flat_map(|(list, class)| list.split(' ').map(move |word| (word, class)));
        words.map(|(word, class)| (terms::stem(word).into_owned(), class)).collect()
    });
    // `settings` and `bookings` are things, though their stems are not.
    CLASSES.get(stem).copied().filter(|_| !word.ends_with("ings")).unwrap_or(Class::Topical)
}
