//! What all commands accept beyond clap's rules: flags before the command, `-` for a text, and a
//! text that starts with a dash.

use std::ffi::OsString;

use clap::{Arg, ArgMatches, Command};

/// The command that `matches` is of, with its arguments, once `command` has parsed them.
pub(crate) fn innermost<'a>(
    command: &'a mut Command,
    matches: &'a ArgMatches,
) -> Option<(&'a mut Command, &'a ArgMatches)> {
    match matches.subcommand() {
        Some((name, below)) => innermost(command.find_subcommand_mut(name)?, below),
        None => Some((command, matches)),
    }
}

/// The texts that were given as `-`. Among other words, that is only a dash.
pub(crate) fn dashes(command: &Command, matches: &ArgMatches) -> Vec<clap::Id> {
    let texts = |arg: &Arg| {
        let values = matches.try_get_many::<String>(arg.get_id().as_str());
        Vec::from_iter(values.into_iter().flatten().flatten())
    };
    // A hidden argument takes the further words of the one before it.
    let has_more_words =
        command.get_positionals().any(|arg| arg.is_hide_set() && !texts(arg).is_empty());
    let words = command
        .get_arguments()
        .filter(|arg| !arg.is_positional() || (texts(arg).len() == 1 && !has_more_words));
    let dashes = words.flat_map(|arg| {
        texts(arg).into_iter().filter(|text| *text == "-").map(|_| arg.get_id().clone())
    });
    dashes.collect()
}

/// Makes `command` read the argument `id` as it was meant: `-` as `input`, and without a shield.
pub(crate) fn read_as_meant(
    command: &mut Command,
    id: &clap::Id,
    input: Option<&str>,
    shielded: &[String],
) {
    let input = input.map(|text| text.trim_end_matches(['\r', '\n']).to_owned());
    let shielded = shielded.to_vec();
    let parser = move |value: &str| {
        Ok::<_, std::convert::Infallible>(match &input {
            Some(text) if value == "-" => text.clone(),
            _ if shielded.iter().any(|text| text == value) => value[SHIELD.len()..].to_owned(),
            _ => value.to_owned(),
        })
    };
    *command = std::mem::take(command)
        .mut_args(|arg| if arg.get_id() == id { arg.value_parser(parser.clone()) } else { arg });
}

/// Keeps clap from taking a text for a flag. Its `allow_hyphen_values` would let mistyped flags in too.
const SHIELD: &str = " ";

/// Shields each of `args` that starts with a dash but has white space, and returns those.
pub(crate) fn shield_texts(command: fn() -> Command, args: &mut [OsString]) -> Vec<String> {
    let is_text = |arg: &&str| arg.starts_with('-') && arg.contains(char::is_whitespace);
    if !args.iter().any(|arg| arg.to_str().filter(is_text).is_some()) {
        return Vec::new();
    }
    let mut command = command();
    command.build();
    let words = command_first(&command, args).unwrap_or_default();
    let inner =
        words.iter().skip(1).fold(&command, |at, word| at.find_subcommand(word).unwrap_or(at));
    let is_flag = |arg: &str| {
        let name = arg.strip_prefix("--").and_then(|rest| Some(rest.split_once('=')?.0));
        name.is_some() && inner.get_arguments().any(|flag| flag.get_long() == name)
    };
    let mut shielded = Vec::new();
    for arg in args.iter_mut().skip(1).take_while(|arg| **arg != "--") {
        if let Some(text) = arg.to_str().filter(is_text).filter(|text| !is_flag(text)) {
            let text = format!("{SHIELD}{text}");
            *arg = OsString::from(&text);
            shielded.push(text);
        }
    }
    shielded
}

/// The arguments that got one of the `shielded` texts, or the first of them that takes no text.
pub(crate) fn holders(
    command: &Command,
    matches: &ArgMatches,
    shielded: &[String],
) -> Result<Vec<clap::Id>, String> {
    let holds = |arg: &&Arg| {
        let values = matches.try_get_raw(arg.get_id().as_str()).into_iter().flatten();
        values.flatten().any(|value| shielded.iter().any(|text| value == text.as_str()))
    };
    let id = |arg: &Arg| match matches.try_get_many::<String>(arg.get_id().as_str()) {
        Ok(_) => Ok(arg.get_id().clone()),
        Err(_) => {
            Err(format!("{arg} takes no text; write a path that starts with a dash as ./PATH"))
        }
    };
    command.get_arguments().filter(holds).map(id).collect()
}

/// `args` with the command's words first, or `None` if they name no command.
pub(crate) fn command_first(mut command: &Command, args: &[OsString]) -> Option<Vec<OsString>> {
    let mut args = args.iter();
    let (mut words, mut flags) = (vec![args.next()?], Vec::new());
    while command.has_subcommands() {
        let arg = args.next()?;
        if let Some(name) = arg.to_string_lossy().strip_prefix("--") {
            flags.push(arg);
            if needs_value(command, name) {
                flags.push(args.next()?);
            }
        } else {
            command = command.find_subcommand(arg)?;
            words.push(arg);
        }
    }
    Some(words.into_iter().chain(flags).chain(args).cloned().collect())
}

/// Whether `--name` is always followed by a value, here or in a command below.
fn needs_value(command: &Command, name: &str) -> bool {
    let mut flags = command.get_arguments().filter(|flag| flag.get_long() == Some(name));
    flags.any(|flag| flag.get_num_args().is_some_and(|count| count.min_values() > 0))
        || command.get_subcommands().any(|below| needs_value(below, name))
}
