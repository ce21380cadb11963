//! The gRPC services that code implements and calls, by the names that the generators give them.

use super::file::File;
use crate::scan::facts::{Facts, Link};
use plaintext::kinds::Language;

pub(super) fn read(file: &File<'_>, facts: &mut Facts) {
    let mentions = |marks: &[&str]| marks.iter().any(|mark| file.text.contains(mark));
    if !mentions(&["grpc", "Grpc", "GRPC", "tonic", "pb", "proto"]) {
        return;
    }
    for at in file.tokens.all() {
        if let Some(service) = served(file, at).filter(|name| !name.is_empty()) {
            facts.offers.insert(Link::Rpc(service.to_owned()));
        } else if let Some(service) = called(file, at).filter(|name| !name.is_empty()) {
            facts.need(Link::Rpc(service.to_owned()), file.path);
        }
    }
}

fn served<'a>(file: &File<'a>, at: usize) -> Option<&'a str> {
    let (tokens, word) = (&file.tokens, file.tokens.word(at)?);
    let between = |prefix, suffix| word.strip_prefix(prefix)?.strip_suffix(suffix);
    match (file.language, tokens.code(at + 1), tokens.code(at + 2)) {
        (Language::Go, "(", _) if tokens.before(at, 1) != "func" => between("Register", "Server"),
        (Language::Python, "(", _) if tokens.before(at, 1) != "def" => {
            between("add_", "Servicer_to_server")
        }
        (Language::Java | Language::Kotlin, ..) => {
            between("", "CoroutineImplBase").or(between("", "ImplBase"))
        }
        (Language::CSharp, ".", base) => (base.strip_suffix("Base") == Some(word)).then_some(word),
        (Language::Rust, "::", "new" | "with_interceptor") => between("", "Server"),
        (Language::Cpp | Language::Ruby, "::", "Service") => Some(word),
        (language, "(", _) if language.is_javascript() && word == "addService" => {
            let definition = tokens.list(tokens.group(at + 1, "(")?).next()?;
            match tokens.before(definition.end, 1) {
                "service" => Some(tokens.before(definition.end, 3)),
                generated => generated.strip_suffix("Service"),
            }
        }
        _ => None,
    }
}

fn called<'a>(file: &File<'a>, at: usize) -> Option<&'a str> {
    let (tokens, word) = (&file.tokens, file.tokens.word(at)?);
    match (file.language, tokens.code(at + 1), tokens.code(at + 2)) {
        (Language::Go, "(", _) if tokens.before(at, 1) != "func" => {
            word.strip_prefix("New")?.strip_suffix("Client")
        }
        (Language::Python, "(", _) if tokens.before(at, 1) != "class" => word.strip_suffix("Stub"),
        (Language::Java | Language::Kotlin, ".", make) if make.ends_with("Stub") => {
            word.strip_suffix("Grpc").or(word.strip_suffix("GrpcKt"))
        }
        (Language::CSharp, ".", client) => {
            (client.strip_suffix("Client") == Some(word)).then_some(word)
        }
        (Language::Rust, "::", "connect" | "new") => word.strip_suffix("Client"),
        (Language::Cpp | Language::Ruby, "::", "NewStub" | "Stub") => Some(word),
        (language, "(", _) if language.is_javascript() => {
            let mut arguments = tokens.group(at + 1, "(")?.take(16);
            let has_credentials =
                arguments.any(|at| matches!(tokens.code(at), "createInsecure" | "createSsl"));
            has_credentials.then(|| word.strip_suffix("Client").unwrap_or(word))
        }
        _ => None,
    }
}
