//! The events that code publishes and subscribes to by name.

use super::file::File;
use super::values::Constants;
use crate::scan::facts::{Declared, Facts};
use crate::scan::parse::tokens::Span;
use plaintext::kinds::Language;

/// Keys whose value is the name, the most telling first.
#[rustfmt::skip]
const KEYS: [&[&str]; 2] = [
    &["topic", "topics", "Topic", "subject", "Subject", "routing_key", "routingKey", "DetailType"],
    &["queue", "queues", "destination"],
];
/// A receiver with one of these in its name talks to a broker.
const BROKERS: [&str; 9] =
    ["kafka", "producer", "consumer", "bus", "broker", "rabbit", "nats", "bridge", "jms"];

pub(super) struct Event {
    is_emitted: bool,
    /// Templates, of which the first dotted name is the event, or else the first name.
    candidates: Vec<String>,
    /// Whether the call is so common that only a dotted name, such as `order.created`, is believed.
    needs_dot: bool,
    file: usize,
    line: usize,
}

pub(super) fn read(file: &File<'_>, events: &mut Vec<Event>) {
    let tokens = &file.tokens;
    for at in tokens.all() {
        let mut add = |is_emitted, candidates, needs_dot| {
            events.push(Event {
                is_emitted,
                candidates,
                needs_dot,
                file: file.index,
                line: tokens.line(at),
            });
        };
        if file.language == Language::CSharp
            && let Some((is_emitted, name)) = typed_event(file, at)
        {
            add(is_emitted, vec![name.to_owned()], false);
        } else if let Some(arguments) =
            tokens.group(at + 1, "(").or_else(|| tokens.group(at + 1, "{"))
            && let Some((is_emitted, needs_dot)) = direction(file, at)
        {
            names(file, arguments, is_emitted)
                .into_iter()
                .for_each(|candidates| add(is_emitted, candidates, needs_dot));
        }
    }
}

/// Whether the call at `at` emits or consumes, and whether its name needs a dot.
fn direction(file: &File<'_>, at: usize) -> Option<(bool, bool)> {
    let tokens = &file.tokens;
    let is_on_broker = || {
        let receiver = tokens.before(at, 2).to_lowercase();
        BROKERS.iter().any(|broker| receiver.contains(broker))
    };
    let is_emitted = match tokens.word(at)? {
        _ if matches!(tokens.before(at, 1), "def" | "fn" | "func" | "function") => return None,
        "publish" | "Publish" | "PublishAsync" | "PublishWithContext" | "basic_publish"
        | "basicPublish" | "produce" | "Produce" | "ProduceAsync" | "convertAndSend"
        | "sendToQueue" | "ProducerRecord" | "ProducerMessage" | "WriterConfig" | "Outgoing"
        | "publish_event" | "publishEvent" => true,
        "subscribe" | "Subscribe" | "QueueSubscribe" | "SubscribeSync" | "consume" | "Consume"
        | "basic_consume" | "basicConsume" | "KafkaConsumer" | "ReaderConfig" | "KafkaListener"
        | "RabbitListener" | "JmsListener" | "SqsListener" | "EventPattern" | "Incoming" => false,
        "emit" | "Emit" => return Some((true, !is_on_broker())),
        "bindQueue" | "queue_bind" | "QueueBind" | "queueBind" | "OnEvent" => {
            return Some((false, true));
        }
        "send" | "send_and_wait" if is_on_broker() => true,
        "on" | "On" if is_on_broker() || tokens.before(at, 2).to_lowercase().contains("event") => {
            return Some((false, true));
        }
        _ => return None,
    };
    Some((is_emitted, false))
}

/// The candidates for each event that the arguments name.
fn names(file: &File<'_>, arguments: Span, is_emitted: bool) -> Vec<Vec<String>> {
    let tokens = &file.tokens;
    let named = KEYS.iter().find_map(|keys| tokens.named(arguments.clone(), keys));
    let is_list =
        |first: &Span| !is_emitted && tokens.level(first.clone()).any(|at| tokens.is(at, "["));
    let first = tokens.positional(arguments.clone()).next();
    // Java wraps its list in a call, as in `List.of("a", "b")`.
    let wrapped = first
        .clone()
        .filter(|_| !is_emitted)
        .and_then(|first| tokens.level(first).find_map(|at| tokens.group(at, "(")));
    match (named.or(first.filter(is_list)), wrapped) {
        (Some(list), _) => tokens.values(list).into_iter().map(|name| vec![name]).collect(),
        (_, Some(list)) if matches!(file.language, Language::Java | Language::Kotlin) => {
            tokens.list(list).filter_map(|item| tokens.value(item)).map(|name| vec![name]).collect()
        }
        _ => vec![
            tokens.positional(arguments).take(3).filter_map(|span| tokens.value(span)).collect(),
        ],
    }
}

/// In .NET an event is a type.
fn typed_event<'a>(file: &File<'a>, at: usize) -> Option<(bool, &'a str)> {
    let tokens = &file.tokens;
    match (tokens.word(at)?, tokens.code(at + 1), tokens.code(at + 2)) {
        ("new", name, "(" | "{") if name.ends_with("IntegrationEvent") => Some((true, name)),
        ("Publish" | "PublishAsync", "(", "new") => Some((true, tokens.word(at + 3)?)),
        ("Publish" | "PublishAsync", "<", name) => Some((true, name)),
        (
            "AddSubscription"
            | "Subscribe"
            | "IConsumer"
            | "IIntegrationEventHandler"
            | "IHandleMessages",
            "<",
            name,
        ) => Some((false, name)),
        _ => None,
    }
    // `TEvent` is a parameter, and Kafka's `IConsumer` names the type of a key.
    .filter(|(_, name)| {
        let mut capitals = name.chars().map(char::is_uppercase);
        (capitals.next(), capitals.next()) == (Some(true), Some(false))
            && !matches!(*name, "IntegrationEvent" | "Ignore" | "Null")
    })
}

impl Event {
    pub(super) fn add_to(self, facts: &mut Facts, constants: &Constants, files: &[String]) {
        let resolved = self.candidates.iter().filter_map(|name| constants.resolve(name, self.file));
        let names: Vec<_> = resolved.filter(|name| is_event_name(name)).collect();
        let dotted = names.iter().find(|name| name.contains('.'));
        let Some(name) = dotted.or(names.first().filter(|_| !self.needs_dot)) else { return };
        let list = if self.is_emitted { &mut facts.emits } else { &mut facts.consumes };
        list.push(Declared::new(name, &files[self.file], Some(self.line)));
    }
}

fn is_event_name(name: &str) -> bool {
    (3..=128).contains(&name.len())
        && name.starts_with(char::is_alphabetic)
        && !name.ends_with('.')
        && !name.contains("://")
        && name.chars().all(|c| c.is_alphanumeric() || "._-:/*#>".contains(c))
}
