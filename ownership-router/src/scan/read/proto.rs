//! The services in a `.proto` file.

use plaintext::{Damage, FileError, Text};

use super::reader::Reader;
use crate::scan::endpoint;
use crate::scan::facts::Declared;
use crate::scan::parse::tokens::{Span, Tokens};
use crate::scan::profile::DocumentKind;
use plaintext::kinds::Language;

pub(super) fn read(reader: &mut Reader<'_>, file: &Text) -> Result<(), FileError> {
    file.refuse_conflict_markers()?;
    let tokens = Tokens::new(file.as_str(), Language::C);
    if !tokens.is_balanced() {
        return Err(FileError::damaged(file.path(), Damage::CutShort));
    }
    let mut package = String::new();
    for at in tokens.level(tokens.all()) {
        if tokens.is(at, "package") && package.is_empty() {
            let name = (at + 1..tokens.all().end).take(64).take_while(|&at| !tokens.is(at, ";"));
            package = name.map(|at| tokens.text(at)).chain(["."]).collect();
        } else if package.starts_with("grpc.") {
            // Health checks and reflection are gRPC's own, and every server has them.
            return Ok(());
        } else if let (true, Some(body)) = (tokens.is(at, "service"), tokens.group(at + 2, "{")) {
            let service = tokens.text(at + 1);
            let methods = methods(&tokens, body, [&package, service], file.path());
            reader.facts.rpc_services.entry(service.to_owned()).or_default().extend(methods);
            reader.facts.key_files.insert(file.path().to_owned(), "gRPC definition".into());
        }
    }
    let is_prose = |line: &&str| {
        !["syntax", "import", "option", "package"].iter().any(|word| line.starts_with(word))
    };
    // What comes before the syntax line is a licence.
    let body = file.as_str().find("\nsyntax").map_or(file.as_str(), |at| &file.as_str()[at..]);
    let prose: Vec<_> = body.lines().filter(is_prose).collect();
    reader.document(DocumentKind::Api, prose.join("\n"));
    Ok(())
}

/// Each method by the path that it has on the wire, and by those that `google.api.http` gives it.
fn methods(tokens: &Tokens<'_>, body: Span, service: [&str; 2], file: &str) -> Vec<Declared> {
    let mut methods = Vec::new();
    let mut add = |method, parts: &[&str], at| {
        let name = endpoint::new(method, parts.iter().copied());
        methods.extend(name.map(|name| Declared::new(name, file, Some(tokens.line(at)))));
    };
    let service = service.concat();
    for at in body {
        if tokens.is(at, "rpc") && tokens.is(at + 2, "(") {
            add("POST", &[&service, tokens.text(at + 1)], at);
        } else if let (Some(method), Some(path)) =
            (tokens.word(at).and_then(endpoint::method), tokens.string(at + 2))
            && path.starts_with('/')
        {
            add(method, &[path], at);
        }
    }
    methods
}
