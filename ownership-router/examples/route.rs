//! Answers a question about a workspace:
//! `cargo run -p ownership-router --example route -- examples/pottery "who makes refunds?"`

use ownership_router::Router;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut args = std::env::args().skip(1);
    let (root, question) = args.next().zip(args.next()).ok_or("usage: route FOLDER QUESTION")?;
    let router = Router::open(root)?;
    print!("{}", router.answer(&question, router.default_scoring(), jiff::Timestamp::now())?);
    Ok(())
}
