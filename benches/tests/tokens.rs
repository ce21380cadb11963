//! The token estimate against two real vocabularies.

use vault_qa::TokenCounter;

const SAMPLES: &[(&str, &str)] = &[
    (
        "English",
        "Let the kiln cool until the pyrometer reads under 100 °C before you open the door. Pots that \
         meet cold air too early may dunt, and the cracks often show only days later. If a shelf has \
         warped, turn it over for the next firing, and write down which one it was.",
    ),
    ("Rust", include_str!("../src/measure.rs")),
    ("Markdown", include_str!("../../examples/pottery/wiki/architecture/checkout.md")),
    ("JSON", include_str!("../../examples/pottery/.aid/context.json")),
    (
        "identifiers",
        "id=7f3a9c1e-52bd-4e08-a6d1-0c9be4f27a53 digest=Zm9yIHRoZSBraWxuIGxvZyBvbmx5Lg== \
         GET /api/v2/orders/81734?expand=lineItems&since=2026-03-01T09:00:00Z",
    ),
    (
        "German",
        "Der Brennofen muss über Nacht abkühlen, bevor die Tür geöffnet wird. Zu schnelle \
         Temperaturwechsel verursachen Spannungsrisse, die oft erst nach mehreren Tagen sichtbar sind.",
    ),
    (
        "Russian",
        "Печь должна остыть до ста градусов, прежде чем вы откроете дверцу. Если изделия слишком \
         рано попадут на холодный воздух, глазурь растрескается, а трещины проявятся через несколько дней.",
    ),
    (
        "Chinese",
        "开窑之前，必须等温度降到一百度以下。如果陶器过早接触冷空气，釉面就会开裂，而且裂纹往往几天以后才看得出来。\
         棚板变形以后，下次烧制时要翻过来使用，并且记下它的编号。",
    ),
    (
        "Japanese",
        "窯の温度が百度を下回るまで扉を開けないでください。急に冷やすと、釉薬にひびが入ることがあります。",
    ),
    ("emoji", "Fired 🏺🔥 and shipped 📦✅"),
];

#[test]
fn the_estimate_is_never_low_and_not_wildly_high() {
    let (older, newer) = (tiktoken_rs::cl100k_base().unwrap(), tiktoken_rs::o200k_base().unwrap());
    for (name, text) in SAMPLES {
        let estimate = TokenCounter::default().count(text);
        let real = older.encode_ordinary(text).len().max(newer.encode_ordinary(text).len());
        assert!((real..=real * 2).contains(&estimate), "{name}: {estimate} for {real} tokens");
    }
}
