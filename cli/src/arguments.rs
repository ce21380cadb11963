//! What all commands accept beyond clap's rules: flags before the command, and `-` for a text.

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

/// Makes `command` read a `-` in the argument `id` as `text`.
pub(crate) fn read_dash_as(command: &mut Command, id: &clap::Id, text: &str) {
    let text = text.trim_end_matches(['\r', '\n']).to_owned();
    let parser = move |value: &str| {
        Ok::<_, std::convert::Infallible>(if value == "-" { &text } else { value }.to_owned())
    };
    *command = std::mem::take(command)
        .mut_args(|arg| if arg.get_id() == id { arg.value_parser(parser.clone()) } else { arg });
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
