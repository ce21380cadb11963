//! The published JSON Schema is generated from the types.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;

#[test]
fn the_published_schema_is_current() {
    // Formats such as `uint8` are Rust's, and strict validators refuse them.
    let plain = RecursiveTransform(|schema: &mut schemars::Schema| _ = schema.remove("format"));
    let generator = SchemaSettings::draft2020_12().with_transform(plain).into_generator();
    let mut schema = generator.into_root_schema_for::<super::Context>();
    schema.insert("title".to_owned(), super::SHAPE.into());
    let generated = plaintext::json::pretty(&super::record::to_value(&schema));
    if std::env::var_os("UPDATE_SCHEMA").is_some() {
        return std::fs::write("schema/aid-context-v1.json", generated).unwrap();
    }
    assert!(generated == crate::SCHEMA, "stale: run this test with UPDATE_SCHEMA=1");
}
