//! Settings files, read line by line because they come in every syntax.

use plaintext::{Text, path};

use super::reader::Reader;
use crate::scan::facts::Link;
use crate::scan::frameworks::{self, Role};
use crate::scan::hosts;
use crate::scan::parse::{self, entries};

pub(super) fn read(reader: &mut Reader<'_>, file: &Text) {
    let name = path::file_name(file.path());
    for line in file.as_str().lines().map(str::trim) {
        if line.starts_with(['#', ';']) || line.starts_with("//") {
            continue;
        }
        let setting = line.strip_prefix("ENV ").or(line.strip_prefix("export ")).unwrap_or(line);
        let (key, value) = setting.split_once(['=', ':', ' ']).unwrap_or_default();
        let unquoted = |text| str::trim_matches(text, [' ', '"', '\'', ',', ';', '=']);
        for host in hosts::in_setting(unquoted(key), unquoted(value)) {
            reader.facts.need(Link::Host(host), file.path());
        }
        let placeholders =
            line.split("${").skip(1).filter_map(|rest| rest.split([':', '}']).next());
        let variables = placeholders.chain(name.contains(".env").then_some(key));
        // A Dockerfile's placeholders are mostly arguments of the build.
        for variable in variables
            .filter(|variable| name != "Dockerfile" || hosts::in_variable(variable).is_some())
        {
            reader.facts.add_variable(variable, file.path());
        }
    }
    if matches!(path::stem(name), "application" | "bootstrap") {
        read_spring(reader, file);
    }
}

fn read_spring(reader: &mut Reader<'_>, file: &Text) {
    let mut settings = Vec::new();
    if file.path().ends_with(".properties") {
        let pairs = file.as_str().lines().filter_map(|line| line.split_once('='));
        settings.extend(pairs.map(|(key, value)| (key.trim().into(), value.trim().into())));
    } else if let Some(first) = parse::documents(file, reader.limits).unwrap_or_default().first() {
        flatten("", first, 3, &mut settings);
    }
    for (key, value) in settings.into_iter().filter(|(_, value)| !value.contains("${")) {
        if key == "spring.application.name" {
            reader.facts.offers.insert(Link::Host(value));
        } else if frameworks::has(Role::PrefixSetting, &key) {
            reader.context_path = value;
        }
    }
}

fn flatten(prefix: &str, map: &serde_json::Value, levels: u8, out: &mut Vec<(String, String)>) {
    for (key, value) in entries(map).filter(|(key, _)| levels > 0 && key.len() < 64) {
        match value.as_str() {
            Some(text) => out.push((format!("{prefix}{key}"), text.to_owned())),
            None => flatten(&format!("{prefix}{key}."), value, levels - 1, out),
        }
    }
}
