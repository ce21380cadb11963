//! Lets a command's own flags stand before it, which clap allows only for global ones.

use std::ffi::OsString;

use clap::Command;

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
